package dev.flathash.internal.entity;

import dev.flathash.BatchWriteException;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.ScriptCall;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** Changes that are sent together. It encodes their attempts and reads the replies, and sends nothing. */
public interface WriteSet {

    /** Tells whether the changes are independent. Otherwise they are made all or none. */
    default boolean isBatch() {
        return false;
    }

    /** The changes of the next attempt. */
    List<PendingChange> changes();

    /** Forgets the results of the last attempt, before another. */
    default void beginAttempt() {
        changes().forEach(PendingChange::beginAttempt);
    }

    /** The script calls for some of the changes of a batch, or the one call for all changes of any other set. */
    List<ScriptCall> encode(List<PendingChange> changes);

    /** Gives the changes their results from the replies to {@link #encode}. */
    void settle(List<Reply> replies);

    /** Makes a failure the result of the changes that have none yet. */
    default void fail(DataAccessException failure) {
        changes().forEach(change -> change.fail(failure, BatchWriteException.Outcome.NOT_SENT));
    }

    /** Tells whether the attempt that has ended is to be followed by another, and how soon. */
    default @Nullable Retry retry() {
        Retry latest = null;
        for (PendingChange change : changes()) {
            latest = change.retry() != null && (latest == null || !latest.afterPause()) ? change.retry() : latest;
        }
        return latest;
    }
}
