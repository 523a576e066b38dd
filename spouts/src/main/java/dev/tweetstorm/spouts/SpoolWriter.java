package dev.tweetstorm.spouts;

import dev.tweetstorm.overload.Spool;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;

/** Puts deferred tweets into the spool. Their source's position moves on only when they are on the disk. */
record SpoolWriter(Spool spool, BlockingQueue<ClassedIntake.Deferral> deferrals) implements Source {
    /** All that is deferred in this time shares one sync of the disk. */
    private static final Duration PERIOD = Duration.ofMillis(50);

    @Override
    public void read(Intake intake) {
        for (boolean last = false; !last; ) {
            intake.rest(PERIOD);
            last = intake.isStopped();
            List<ClassedIntake.Deferral> batch = new ArrayList<>();
            deferrals.drainTo(batch);
            write(batch, intake);
        }
    }

    /** Where the disk refuses them, they are not deferred after all, and their class holds its sources back. */
    private void write(List<ClassedIntake.Deferral> batch, Intake intake) {
        try {
            spool.append(batch.stream().map(ClassedIntake.Deferral::chunk).toList());
            batch.forEach(deferral -> deferral.whenSpooled().run());
        } catch (IOException e) {
            intake.alarmOnce("cannot write to the spool in " + spool.folder()
                    + ", so deferred tweets wait in memory and streams are held back: " + e.getMessage());
            for (ClassedIntake.Deferral deferral : batch) {
                intake.admit(deferral.chunk(), () -> {
                    intake.observer.recalled(deferral.chunk().size());
                    deferral.whenSpooled().run();
                });
            }
        }
    }

    @Override
    public void finish() throws IOException {
        spool.seal();
    }
}
