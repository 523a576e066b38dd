package dev.tweetstorm.models.transformer;

import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import dev.tweetstorm.models.Pieces;
import dev.tweetstorm.models.text.TokenIds;
import dev.tweetstorm.tweets.faults.UserException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Runs one session's batches on every core, and knows how long a post takes. Any thread may call it, and an interrupt ends the call. */
final class Runner implements AutoCloseable {
    /** This estimate is used until a post has been timed. RoBERTa takes about this long on one core. */
    private static final double INITIAL_SECONDS = 0.03;

    /** Each post has this weight in the moving average of the time. */
    private static final double SMOOTHING = 0.01;

    final int threads = Runtime.getRuntime().availableProcessors();
    private final ExecutorService pool = Executors.newFixedThreadPool(
            threads,
            BasicThreadFactory.builder()
                    .namingPattern("tweetstorm-onnx")
                    .daemon(true)
                    .build());
    private final OrtSession session;
    private final int batchTokens;
    private final int padding;
    private final LabelMap labels;
    private double coreSeconds = INITIAL_SECONDS;

    Runner(OrtSession session, int batchTokens, int padding, LabelMap labels) {
        this.session = session;
        // A model without a mask would take padding for text.
        this.batchTokens = session.getInputNames().contains("attention_mask") ? batchTokens : 1;
        this.padding = padding;
        this.labels = labels;
    }

    synchronized double secondsPerPost() {
        return coreSeconds / threads;
    }

    private synchronized void timed(int posts, long nanos) {
        coreSeconds += (1 - Math.pow(1 - SMOOTHING, posts)) * (nanos / 1e9 / posts - coreSeconds);
    }

    /** Returns posts × classes. */
    float[] probabilities(TokenIds posts) {
        return Pieces.probabilities(
                posts, Subwords::endOfPiece, labels.classes(), pieces -> ofPieces(pieces, posts.size()));
    }

    private float[] ofPieces(TokenIds pieces, int posts) {
        int classes = labels.classes().size();
        float[] all = new float[pieces.size() * classes];
        List<Callable<Long>> jobs = Batch.of(pieces, batchTokens).stream()
                .<Callable<Long>>map(batch -> () -> run(batch, all, classes))
                .toList();
        try {
            long nanos = 0;
            for (Future<Long> job : pool.invokeAll(jobs)) {
                nanos += job.get();
            }
            if (nanos > 0) {
                timed(posts, nanos);
            }
            return all;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        } catch (ExecutionException e) {
            throw new UserException(
                    String.valueOf(ExceptionUtils.getRootCause(e).getMessage()), e);
        }
    }

    private long run(Batch batch, float[] all, int classes) throws OrtException {
        long start = System.nanoTime();
        float[] logits = batch.logits(session, padding);
        if (logits.length != batch.rows().length * labels.outputs().size()) {
            throw new UserException("it gives " + logits.length / batch.rows().length + " numbers for a text, and has "
                    + labels.outputs().size() + " labels");
        }
        for (int i = 0; i < batch.rows().length; i++) {
            labels.add(logits, i, all, batch.rows()[i] * classes);
        }
        return System.nanoTime() - start;
    }

    /** Waits for the batches that have begun, as the session must not be freed under them. */
    @Override
    public void close() {
        pool.shutdown();
        boolean interrupted = false;
        while (!pool.isTerminated()) {
            try {
                var unused = pool.awaitTermination(1, TimeUnit.DAYS);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
