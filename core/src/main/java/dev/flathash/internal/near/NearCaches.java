package dev.flathash.internal.near;

import dev.flathash.Expiry;
import dev.flathash.HashEntity;
import dev.flathash.NearCache;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.entity.EntityReads;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.keys.Keyspace;
import dev.flathash.internal.store.KeyListener;
import dev.flathash.internal.store.Tracker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;

/** An application's near caches. They share one {@link Tracker}, which starts when the first cache is opened. */
public final class NearCaches implements KeyListener, AutoCloseable {

    private static final Log logger = LogFactory.getLog(NearCaches.class);
    private static final String CAFFEINE = "com.github.benmanes.caffeine.cache.Caffeine";
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

    private final HashContext context;
    private final byte @Nullable [] hidden;
    private final List<Copies> caches = new CopyOnWriteArrayList<>();
    private final AtomicBoolean hasOutdatedCopies = new AtomicBoolean();
    private boolean initialized;
    private @Nullable Tracker tracker;

    /** Each copy also holds the hidden field, if one is given, for a {@code ReadFilter}. */
    public NearCaches(HashContext context, byte @Nullable [] hidden) {
        this.hidden = hidden;
        this.context = context;
    }

    /** Checks a {@link NearCache}, on every backend, so that a mistake shows before the type meets Redis. */
    public static List<String> check(Class<?> type, HashEntity entity) {
        NearCache declared = AnnotatedElementUtils.findMergedAnnotation(type, NearCache.class);
        if (declared == null) {
            return List.of();
        }
        List<String> problems = new ArrayList<>();
        if (declared.maxEntries() < 1) {
            problems.add("has a @NearCache of %d entries. Allow at least one.".formatted(declared.maxEntries()));
        }
        if (entity.expiry() == Expiry.AFTER_ACCESS) {
            problems.add("is @NearCache and expires AFTER_ACCESS, but a read from the JVM cannot renew a lifetime."
                    + " Remove one of the two.");
        }
        return problems;
    }

    /**
     * Puts a near cache before the reads of a type, if the type asks for one and the store can track keys.
     *
     * @param migrating whether the type is in a migration, whose old copies are not tracked
     */
    public <T> EntityReads<T> around(EntityType<T> entity, EntityReads<T> reads, boolean migrating) {
        Class<T> type = entity.model().type();
        NearCache declared = AnnotatedElementUtils.findMergedAnnotation(type, NearCache.class);
        if (declared == null) {
            return reads;
        }
        if (migrating) {
            logger.warn("%s is in a migration, so its @NearCache keeps nothing until the migration is removed."
                    .formatted(type.getName()));
            return reads;
        }
        Copies copies = open(entity.scope().keyspace(), declared.maxEntries(), type.getName() + " is @NearCache");
        return copies == null ? reads : new NearCachedReads<>(entity, copies, hidden, context);
    }

    /** Opens a near cache of strings. Null if the store does not track keys. */
    public @Nullable NearStrings ofStrings(Keyspace keyspace, int maxEntries) {
        Copies copies = open(keyspace, maxEntries, keyspace.name() + " has near-entries");
        return copies == null ? null : new NearStrings(copies);
    }

    private @Nullable Copies open(Keyspace keyspace, int maxEntries, String declaration) {
        Tracker shared = tracker();
        if (shared == null) {
            return null;
        }
        Assert.state(
                ClassUtils.isPresent(CAFFEINE, NearCaches.class.getClassLoader()),
                () -> declaration + ", which needs Caffeine on Redis. Add com.github.ben-manes.caffeine:caffeine.");
        Copies copies = new Copies(keyspace, maxEntries, context.store(), shared);
        caches.add(copies);
        context.events().nearCacheOpened(keyspace.name(), copies);
        return copies;
    }

    /** Drops every copy at once, without waiting for the store's invalidations. */
    public void clear() {
        caches.forEach(Copies::clear);
    }

    @Override
    public void changed(byte[] key) {
        for (Copies copies : caches) {
            copies.invalidate(key);
        }
    }

    @Override
    public void watchEnded() {
        hasOutdatedCopies.set(true);
    }

    @Override
    public synchronized void close() {
        initialized = true;
        if (tracker != null) {
            tracker.close();
        }
    }

    private synchronized @Nullable Tracker tracker() {
        if (!initialized) {
            Tracker opened = context.store().track(this).orElse(null);
            initialized = true;
            if (opened != null) {
                context.scheduler()
                        .repeat(
                                "near-cache",
                                CHECK_INTERVAL,
                                CHECK_INTERVAL,
                                () -> check(opened),
                                failure -> logger.warn("Could not check on tracking", failure));
            }
            tracker = opened;
        }
        return tracker;
    }

    private void check(Tracker opened) {
        opened.check();
        if (hasOutdatedCopies.getAndSet(false)) {
            caches.forEach(Copies::removeOutdated);
        }
    }
}
