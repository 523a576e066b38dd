package dev.tweetstorm.bolts;

import dev.tweetstorm.asterixdb.client.StatementException;
import dev.tweetstorm.tweets.Excerpt;
import dev.tweetstorm.tweets.RunObserver;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import org.apache.storm.task.IErrorReporter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports a run of failed writes when it starts and when it ends, and only counts the ones between. */
final class Outages {
    private static final Logger LOG = LoggerFactory.getLogger(Outages.class);

    private final RunObserver observer;
    private final IErrorReporter stormUi;
    private int failures;

    Outages(RunObserver observer, IErrorReporter stormUi) {
        this.stormUi = stormUi;
        this.observer = observer;
    }

    synchronized void failed(IOException fault) {
        if (failures++ == 0) {
            String message =
                    "a write to AsterixDB failed, and is being tried again: " + StatementException.describe(fault);
            report(message);
            stormUi.reportError(new UserException(Excerpt.withheldFrom(message)));
        }
    }

    synchronized void succeeded() {
        if (failures > 0) {
            report("AsterixDB is taking writes again, after " + failures + " failed");
        }
        failures = 0;
    }

    void report(String message) {
        LOG.warn("{}", Excerpt.withheldFrom(message));
        observer.notice(message);
    }
}
