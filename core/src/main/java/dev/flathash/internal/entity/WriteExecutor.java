package dev.flathash.internal.entity;

import dev.flathash.BatchWriteException.Outcome;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.retry.Backoff;
import dev.flathash.internal.retry.RetryPolicy;
import dev.flathash.internal.retry.Ticker;
import dev.flathash.internal.store.HashStore;
import java.time.Duration;
import java.util.List;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.TransientDataAccessResourceException;

/**
 * Writes single changes, batches and atomic writes. It has the only loop that sends a change again.
 *
 * <p>Each attempt passes once through the features, the script and the size rules. None of them loops: they give a
 * change its result, or ask for a {@link Retry}.
 */
public final class WriteExecutor {

    /** Long enough to outlast an index's claim whose writer has died. */
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** On a busy store, a few attempts can spend all that time in its queues. */
    private static final int LEAST_ATTEMPTS = 8;

    private static final RetryPolicy PAUSES = new RetryPolicy(Duration.ofNanos(200_000), Duration.ofMillis(50));

    private final HashStore store;
    private final Ticker ticker;
    private final FieldResolver fields;
    private final WriteSender scripts;
    private final Feature feature;

    public WriteExecutor(HashContext context, FieldResolver fields, Feature feature) {
        this.store = context.store();
        this.ticker = context.ticker();
        this.fields = fields;
        this.scripts = new ScriptSender(store, fields);
        this.feature = feature;
    }

    /** Gives each change its final result, which may be a failure. A batch must have passed {@link #checkSizes}. */
    public void write(WriteSet writes) {
        write(writes, feature);
    }

    /** As {@link #write(WriteSet)}, with another feature than the application's. */
    public void write(WriteSet writes, Feature instead) {
        try (WriteSender sender = instead.around(writes, scripts)) {
            if (passesSizeLimit(writes)) {
                sender.send(writes);
            }
            Retry retry = writes.retry();
            if (retry != null) {
                repeat(writes, sender, retry);
            }
        }
    }

    /** Throws if one of the changes has a value that is too long to be written. It writes none of them. */
    public void checkSizes(List<Change> changes) {
        LongValues refused = new LongValues();
        changes.forEach(change -> refused.add(change, true));
        refused.compareWithStored(store, fields);
    }

    private boolean passesSizeLimit(WriteSet writes) {
        LongValues values = new LongValues();
        List<PendingChange> changes = writes.changes();
        if (!writes.isBatch()) {
            for (PendingChange pending : changes) {
                values.add(pending.change(), true);
            }
        }
        // Warnings come last, so that a write that is refused gives none.
        for (PendingChange pending : changes) {
            if (pending.change().rules().warns()) {
                values.add(pending.change(), false);
            }
        }
        try {
            values.compareWithStored(store, fields);
            return true;
        } catch (DataAccessException failure) {
            writes.fail(failure);
            return false;
        }
    }

    private void repeat(WriteSet writes, WriteSender sender, Retry first) {
        Backoff backoff = PAUSES.within(TIMEOUT, ticker);
        int attempts = 1;
        for (Retry retry = first; retry != null; retry = writes.retry(), attempts++) {
            if (retry.reason() == null) {
                backoff.restartTimeout();
            }
            boolean inTime = retry.afterPause() ? backoff.pause() : backoff.nanosLeft() > 0;
            if (inTime || (attempts < LEAST_ATTEMPTS && !Thread.currentThread().isInterrupted())) {
                writes.beginAttempt();
                sender.send(writes);
            } else {
                giveUp(writes);
            }
        }
    }

    private static void giveUp(WriteSet writes) {
        boolean interrupted = Thread.currentThread().isInterrupted();
        for (PendingChange pending : writes.changes()) {
            Retry own = pending.retry();
            if (own != null) {
                String reason = interrupted ? "the thread was interrupted" : own.reason();
                String message = "Nothing was written to key %s: %s. Try again."
                        .formatted(pending.change().address(), reason);
                pending.fail(new TransientDataAccessResourceException(message), Outcome.NOT_SENT);
            }
        }
    }

    /** What takes part in writes, as the indexes do. */
    public interface Feature {

        /** Returns a sender that wraps the given one, or that one itself if the feature has no part in this write. */
        WriteSender around(WriteSet writes, WriteSender sender);
    }
}
