package dev.flathash.internal.cache;

import java.sql.SQLTransientConnectionException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.PessimisticLockingFailureException;
import org.springframework.transaction.CannotCreateTransactionException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Runs a load on the caller's thread, where it sees the caller's tenant, but neither its transaction nor its
 * persistence context.
 *
 * <p>Such a load needs a second connection while its caller holds one. If every caller waited for a second, none would
 * give its first back. So only a few loads of an application run so at once, and fewer than a full pool has
 * connections. A pool that others keep busy is waited for, or a cold cache under load would never fill.
 */
public final class OutsideTransaction {

    private static final int MAX_LOADS = 2;

    /** The exceptions of a load whose own caller holds the pool's last connection, or a lock on the row. */
    private static final List<Class<?>> STARVED = List.of(
            CannotCreateTransactionException.class,
            DataAccessResourceFailureException.class,
            SQLTransientConnectionException.class,
            PessimisticLockingFailureException.class);

    private final AtomicInteger loads = new AtomicInteger();

    private volatile Iterable<PlatformTransactionManager> managers = List.of();
    private volatile ConnectionPools pools = callers -> false;

    /** Names the application's transaction managers, whose transactions a load must not join. */
    public void setManagers(Iterable<PlatformTransactionManager> managers) {
        this.managers = managers;
    }

    public void setPools(ConnectionPools pools) {
        this.pools = pools;
    }

    /** Returns empty if the load cannot be made outside the caller's transaction now. */
    <R> Optional<R> run(Supplier<R> load) {
        if (isNothingBound()) {
            return Optional.of(load.get());
        }
        int callers = loads.incrementAndGet();
        try {
            if (callers > MAX_LOADS || pools.mayBeExhaustedBy(callers)) {
                return Optional.empty();
            }
            return Optional.of(withNothingBound(() -> withoutTransactionsOf(managers.iterator(), load)));
        } catch (RuntimeException failure) {
            if (!isStarved(failure)) {
                throw failure;
            }
            return Optional.empty();
        } finally {
            loads.decrementAndGet();
        }
    }

    private static boolean isNothingBound() {
        return !TransactionSynchronizationManager.isSynchronizationActive()
                && !TransactionSynchronizationManager.isActualTransactionActive()
                && TransactionSynchronizationManager.getResourceMap().isEmpty();
    }

    /**
     * Suspends all that Spring has bound to the thread. A transaction manager suspends only its own transaction, and
     * would leave the JPA session that is open for a web request.
     */
    private static <R> R withNothingBound(Supplier<R> load) {
        boolean synchronizing = TransactionSynchronizationManager.isSynchronizationActive();
        List<TransactionSynchronization> synchronizations =
                synchronizing ? TransactionSynchronizationManager.getSynchronizations() : List.of();
        // Synchronizations come first, as each unbinds the resources that are its own.
        synchronizations.forEach(TransactionSynchronization::suspend);
        Map<Object, Object> resources = Map.copyOf(TransactionSynchronizationManager.getResourceMap());
        String name = TransactionSynchronizationManager.getCurrentTransactionName();
        boolean readOnly = TransactionSynchronizationManager.isCurrentTransactionReadOnly();
        Integer isolation = TransactionSynchronizationManager.getCurrentTransactionIsolationLevel();
        boolean active = TransactionSynchronizationManager.isActualTransactionActive();
        resources.keySet().forEach(TransactionSynchronizationManager::unbindResourceIfPossible);
        TransactionSynchronizationManager.clear();
        try {
            return load.get();
        } finally {
            resources.forEach(TransactionSynchronizationManager::bindResource);
            TransactionSynchronizationManager.setCurrentTransactionName(name);
            TransactionSynchronizationManager.setCurrentTransactionReadOnly(readOnly);
            TransactionSynchronizationManager.setCurrentTransactionIsolationLevel(isolation);
            TransactionSynchronizationManager.setActualTransactionActive(active);
            if (synchronizing) {
                TransactionSynchronizationManager.initSynchronization();
            }
            for (TransactionSynchronization synchronization : synchronizations) {
                synchronization.resume();
                TransactionSynchronizationManager.registerSynchronization(synchronization);
            }
        }
    }

    /** A JTA transaction is not among Spring's resources, so only its manager can suspend it. */
    private static <R> R withoutTransactionsOf(Iterator<PlatformTransactionManager> managers, Supplier<R> load) {
        if (!managers.hasNext()) {
            return load.get();
        }
        TransactionTemplate template = new TransactionTemplate(managers.next());
        template.setPropagationBehavior(TransactionDefinition.PROPAGATION_NOT_SUPPORTED);
        return template.execute(status -> withoutTransactionsOf(managers, load));
    }

    private static boolean isStarved(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> STARVED.stream().anyMatch(type -> type.isInstance(cause)));
    }
}
