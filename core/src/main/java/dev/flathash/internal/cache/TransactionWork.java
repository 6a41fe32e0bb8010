package dev.flathash.internal.cache;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * What a cache has left to do when a transaction ends. It is a resource of the transaction, with its owner as the key,
 * until the commit begins. A flush or a callback may add work after that, which makes a second instance with the same
 * key. So each instance unbinds and rebinds only itself.
 */
public abstract class TransactionWork implements TransactionSynchronization {

    private final Object owner;

    private boolean ended;
    private boolean suspended;

    protected TransactionWork(Object owner) {
        this.owner = owner;
    }

    /** Returns the owner's work in this thread's transaction, if there is any. */
    public static <W extends TransactionWork> @Nullable W find(Object owner, Class<W> type) {
        return type.cast(TransactionSynchronizationManager.getResource(owner));
    }

    /** As {@link #find}, and begins the work if there is none. Synchronization must be active. */
    public static <W extends TransactionWork> W join(Object owner, Class<W> type, Supplier<W> begin) {
        W work = find(owner, type);
        if (work == null) {
            work = begin.get();
            TransactionSynchronizationManager.registerSynchronization(work);
            TransactionSynchronizationManager.bindResource(owner, work);
        }
        return work;
    }

    /** Is called once, with the transaction's status. It must not throw: the caller would take that for a rollback. */
    protected abstract void end(int status);

    /** Runs before other callbacks, so that code which they notify of the commit reads nothing stale. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void suspend() {
        suspended = unbind();
    }

    @Override
    public void resume() {
        if (suspended) {
            TransactionSynchronizationManager.bindResource(owner, this);
        }
    }

    /** Unbinds now, as a manager that joined an outer transaction may complete later, or on another thread. */
    @Override
    public void beforeCompletion() {
        unbind();
    }

    @Override
    public void afterCommit() {
        afterCompletion(STATUS_COMMITTED);
    }

    @Override
    public void afterCompletion(int status) {
        unbind();
        if (!ended) {
            ended = true;
            end(status);
        }
    }

    /** Returns whether it was bound. */
    private boolean unbind() {
        boolean bound = TransactionSynchronizationManager.getResource(owner) == this;
        if (bound) {
            TransactionSynchronizationManager.unbindResource(owner);
        }
        return bound;
    }
}
