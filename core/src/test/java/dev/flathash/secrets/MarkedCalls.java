package dev.flathash.secrets;

import dev.flathash.AtomicWrite;
import dev.flathash.Bounds;
import dev.flathash.HashCache;
import dev.flathash.HashCounters;
import dev.flathash.HashEntity;
import dev.flathash.HashIndex;
import dev.flathash.HashLocks;
import dev.flathash.HashQuery;
import dev.flathash.HashRepository;
import dev.flathash.HashStatistics;
import dev.flathash.Lease;
import dev.flathash.LiveSettings;
import dev.flathash.NearCache;
import dev.flathash.Overflow;
import dev.flathash.RateLimiter;
import dev.flathash.ShardedMap;
import dev.flathash.SingleUse;
import dev.flathash.contract.Application;
import dev.flathash.contract.Jobs;
import dev.flathash.contract.Parts;
import dev.flathash.contract.SkippingTicker;
import dev.flathash.internal.DefaultHashes;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.index.IndexTiming;
import dev.flathash.internal.migrate.Migrations;
import dev.flathash.internal.migrate.Phase;
import dev.flathash.internal.store.Backend;
import dev.flathash.internal.text.Utf8;
import dev.flathash.migrate.HashJobs;
import dev.flathash.migrate.Job;
import io.micrometer.observation.ObservationRegistry;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.core.convert.converter.Converter;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Version;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.ScrollPosition;
import tools.jackson.databind.json.JsonMapper;

/** An application that calls every operation, with a mark in each id, value and name that a user could supply. */
final class MarkedCalls implements AutoCloseable {

    static final String MARK = "s3cr3t";
    static final String ID = MARK + ":{" + MARK + "}:" + MARK;
    static final String LONG = MARK.repeat(20);

    /** The interfaces whose every method the operations must call. */
    static final List<Class<?>> API = List.of(
            HashRepository.class,
            HashQuery.class,
            AtomicWrite.class,
            HashCounters.class,
            RateLimiter.class,
            HashLocks.class,
            Lease.class,
            HashStatistics.class,
            ShardedMap.class,
            LiveSettings.class,
            HashCache.class,
            HashJobs.class);

    private static final Duration HOUR = Duration.ofHours(1);

    @HashEntity(value = "session", ttl = "1h")
    record Session(
            @Id String id,
            @Version Long version,
            String name,
            long visits,
            Double score,
            Pin pin,
            @SingleUse String code,
            @Overflow String note) {

        Session {
            if (name != null && name.startsWith("bad")) {
                throw new IllegalArgumentException("Not a name: " + name);
            }
        }

        static Session of(String id, String name) {
            return new Session(id, null, name, 0, 1.0, null, null, LONG);
        }
    }

    record Visits(long visits) {}

    record Pin(String digits) {}

    @HashEntity("member")
    record Member(
            @Id String id,
            @HashIndex(HashIndex.Kind.UNIQUE) String email,
            @HashIndex(HashIndex.Kind.ORDERED) long visits) {}

    @HashEntity(value = "row", ttl = "1h")
    record Row(@Id String id, String name, long visits) {}

    @HashEntity("near")
    @NearCache
    record Near(@Id String id, long visits) {}

    @HashEntity("moved")
    record Moved(@Id String id, String name, long visits) {}

    record Settings(long visits) {}

    final Set<Method> called = ConcurrentHashMap.newKeySet();

    /** Calls that succeed on a healthy store. */
    final Map<String, Runnable> operations = new LinkedHashMap<>();

    /** Calls that a rule, a conflict or the stored data makes fail. */
    final Map<String, Runnable> refusals = new LinkedHashMap<>();

    private final HashContext context;
    private final DefaultHashes hashes;
    private final HashJobs jobs;
    private final HashRepository<Session> sessions;
    private final HashRepository<Member> members;

    MarkedCalls(Backend backend, ObservationRegistry observations) {
        this.context = new Application(backend)
                .prefix("app:")
                .converters(new PinReader(), new PinWriter())
                .observations(observations)
                .ticker(new SkippingTicker())
                .context();
        Migrations migrations =
                new Migrations(List.of(Parts.plan(Moved.class, "old:<id>", Phase.READ_NEW, JsonMapper::shared)));
        Parts.Background background = Parts.background(context, migrations, Jobs.RATE, IndexTiming.DEFAULTS);
        this.hashes = background.hashes();
        this.jobs = recorded(background.jobs());
        this.sessions = recorded(hashes.repository(Session.class));
        this.members = hashes.repository(Member.class);
        repositories();
        queries();
        counters();
        limitersAndLocks();
        mapsAndJobs();
        cachesAndSettings();
        migration();
    }

    void buildIndexes() {
        Jobs.completed(jobs.reindex(Member.class));
    }

    /** Puts back what the operations expect. */
    void reset() {
        context.store().deleteMatching(Utf8.encode("*" + MARK + "*"));
        context.store().deleteMatching(Utf8.encode("app:map:*"));
        sessions.save(Session.of(ID, MARK));
        members.save(new Member(ID, MARK, 1));
        call("SET", "old:" + MARK, "{\"name\":\"" + MARK + "\",\"visits\":1}");
        call("HSET", "big:" + MARK, MARK, 1);
    }

    private void repositories() {
        operations.put("save", () -> sessions.save(Session.of(MARK, MARK)));
        operations.put("saveAll", () -> sessions.saveAll(List.of(Session.of(MARK, MARK))));
        operations.put("insert", () -> sessions.insert(Session.of(MARK, MARK)));
        operations.put("findById", () -> sessions.findById(ID));
        operations.put("project", () -> sessions.findById(ID, Visits.class));
        operations.put("findAllById", () -> sessions.findAllById(List.of(ID, MARK)));
        operations.put("get", () -> sessions.get(ID, Session::visits));
        operations.put("existsById", () -> sessions.existsById(ID));
        operations.put(
                "update", () -> sessions.update(ID, u -> u.set(Session::name).to(MARK)));
        operations.put("modify", () -> sessions.modify(ID, same -> same));
        operations.put("increment", () -> sessions.increment(ID, Session::visits, 1));
        operations.put("incrementWithin", () -> sessions.increment(ID, Session::visits, 1, Bounds.none()));
        operations.put(
                "incrementAnd",
                () -> sessions.increment(
                        ID,
                        Session::visits,
                        1,
                        Bounds.none(),
                        u -> u.set(Session::name).to(MARK)));
        operations.put("incrementDouble", () -> sessions.incrementDouble(ID, Session::score, 1));
        operations.put("setIfAbsent", () -> sessions.setIfAbsent(ID, Session::code, MARK));
        operations.put("consume", () -> sessions.consume(ID, Session::code, MARK));
        operations.put("deleteById", () -> sessions.deleteById(ID));
        operations.put("deleteAllById", () -> sessions.deleteAllById(List.of(ID)));
        operations.put("expire", () -> sessions.expire(ID, HOUR));
        operations.put("timeToLive", () -> sessions.timeToLive(ID));
        operations.put("scan", () -> sessions.scan().toList());

        refusals.put("long value", () -> sessions.save(Session.of(MARK, LONG)));
        refusals.put("long value in a batch", () -> sessions.saveAll(List.of(Session.of(MARK, LONG))));
        refusals.put("long id", () -> sessions.save(Session.of(LONG.repeat(10), MARK)));
        refusals.put("version", () -> sessions.save(new Session(ID, 9L, MARK, 0, null, null, null, null)));
        refusals.put(
                "writing converter",
                () -> sessions.update(ID, u -> u.set(Session::pin).to(new Pin(MARK))));
        for (String field : List.of("visits", "score", "pin", "name", "id")) {
            refusals.put("unreadable " + field, () -> {
                call("HSET", "app:session:" + ID, field, "bad" + MARK);
                sessions.findById(ID).orElseThrow();
            });
        }
    }

    private void queries() {
        HashRepository<Member> queried = recorded(members);
        operations.put("indexed save", () -> members.save(new Member(MARK, MARK + 2, 2)));
        operations.put(
                "first",
                () -> recorded(queried.where(Member::email).isEqualTo(MARK)).first());
        operations.put("list", () -> recorded(everyone().descending()).list());
        operations.put("stream", () -> everyone().stream().toList());
        operations.put("scroll", () -> everyone().scroll(ScrollPosition.keyset(), 1));
        operations.put("page", () -> recorded(everyone().filter(member -> true)).page(PageRequest.of(0, 1)));
        operations.put("slice", () -> everyone().slice(PageRequest.of(0, 1)));
        operations.put("count", () -> everyone().count());
        operations.put("delete", () -> everyone().delete());
        refusals.put("unique", () -> members.save(new Member(MARK, MARK, 1)));
    }

    private HashQuery<Member> everyone() {
        return recorded(members.where(Member::visits).any());
    }

    private void counters() {
        HashCounters<String> plain = hashes.counters("cart", String.class, options -> options.maxFields(1));
        HashCounters<String> carts = recorded(plain);
        operations.put("counter increment", () -> carts.increment(ID, MARK, 1));
        operations.put("counter set", () -> carts.set(ID, MARK, 1));
        operations.put("counter remove", () -> carts.remove(ID, MARK));
        operations.put("counter get", () -> carts.get(ID, MARK));
        operations.put("counter getAll", () -> carts.getAll(ID));
        operations.put("counter drain", () -> carts.drain(ID));
        operations.put("counter subtract", () -> carts.subtract(ID, Map.of(MARK, 1L)));
        refusals.put("long counter", () -> carts.increment(ID, LONG, 1));
        refusals.put("many counters", () -> List.of(1, 2).forEach(i -> carts.increment(ID, MARK + i, 1)));
        refusals.put("counter's name", () -> {
            call("HSET", "app:counter:typed:" + ID, MARK, 1);
            call("HSET", "app:typed:" + ID, MARK, 1);
            hashes.counters("typed", UUID.class).getAll(ID);
        });

        operations.put(
                "atomically",
                () -> hashes.atomically(write -> {
                    AtomicWrite steps = recorded(write);
                    steps.once(MARK);
                    steps.increment(Session.class, ID, Session::visits, 1);
                    steps.increment(plain, ID, MARK, 1);
                    steps.insert(new Row(ID + 1, MARK, 1));
                    steps.save(new Row(ID + 2, MARK, 1));
                    steps.delete(Row.class, ID + 3);
                    steps.update(Row.class, ID + 4, u -> u.set(Row::name).to(MARK));
                }));
        operations.put("atomically once", () -> addOnce(1));
        refusals.put("reused request", () -> List.of(1, 2).forEach(this::addOnce));

        HashStatistics statistics =
                recorded(hashes.statistics("views", ChronoUnit.DAYS, ZoneOffset.UTC, Duration.ofDays(2)));
        LocalDate today = LocalDate.now(ZoneOffset.UTC);
        operations.put("statistics increment", () -> statistics.increment(ID, MARK, 1));
        operations.put("statistics get", () -> statistics.get(ID, Instant.now()));
        operations.put("statistics sum", () -> statistics.sum(ID, Instant.now().minus(HOUR), Instant.now()));
        operations.put("statistics sumDays", () -> statistics.sumDays(ID, today, today));
        refusals.put("long statistic", () -> statistics.increment(ID, LONG, 1));
    }

    private void addOnce(long delta) {
        hashes.atomically(write -> {
            recorded(write).once(MARK, HOUR);
            recorded(write).increment(Session.class, ID, Session::visits, delta, Bounds.none());
        });
    }

    private void limitersAndLocks() {
        Map.of(
                        "window",
                                hashes.fixedWindow("window", 9, HOUR, o -> o.onOutage(RateLimiter.OutagePolicy.THROW)),
                        "bucket",
                                hashes.tokenBucket(
                                        "bucket",
                                        List.of(RateLimiter.Rate.of(9, HOUR)),
                                        o -> o.onOutage(RateLimiter.OutagePolicy.THROW)))
                .forEach((name, plain) -> {
                    RateLimiter limiter = recorded(plain);
                    operations.put(name, () -> limiter.tryAcquire(ID));
                    operations.put(name + " action", () -> limiter.tryAcquire(ID, MARK));
                    operations.put(name + " cost", () -> limiter.tryAcquire(ID, MARK, 2));
                    operations.put(name + " reset", () -> limiter.reset(ID));
                });
        recorded(hashes.locks("door"));
        HashLocks locks = recorded(hashes.locks("door", HOUR));
        operations.put("acquire", () -> {
            try (Lease lease = recorded(locks.acquire(ID + UUID.randomUUID(), Duration.ZERO))) {
                lease.extend(HOUR);
            }
        });
        operations.put(
                "tryAcquire",
                () -> recorded(locks.tryAcquire(ID + UUID.randomUUID()).orElseThrow())
                        .release());
        refusals.put("lost lease", () -> {
            Lease lease = locks.acquire(ID, Duration.ZERO);
            reset();
            lease.close();
        });
    }

    private void mapsAndJobs() {
        operations.put("map get", () -> recorded(map()).get(MARK));
        operations.put("map getAll", () -> recorded(map()).getAll(List.of(MARK)));
        operations.put("map put", () -> recorded(map()).put(MARK, 1L));
        operations.put("map putAll", () -> recorded(map()).putAll(Map.of(MARK, 1L)));
        operations.put("map increment", () -> recorded(map()).increment(MARK, 1, Bounds.none()));
        operations.put("map remove", () -> recorded(map()).remove(MARK));
        operations.put("map removeAll", () -> recorded(map()).removeAll(List.of(MARK)));
        operations.put("map scan", () -> recorded(map()).scan().toList());
        refusals.put("long entry", () -> map().put(LONG, 1L));
        refusals.put("long entries", () -> map().putAll(Map.of(LONG, 1L)));

        operations.put("compact", () -> await(jobs.compact("session", options -> {})));
        operations.put("shard", () -> await(jobs.shard("big:" + MARK, map(), options -> {})));
        operations.put("reindex", () -> await(jobs.reindex(Member.class, options -> {})));
        operations.put("rewrite", () -> await(jobs.rewrite(Member.class, options -> {})));
        refusals.put("conversion that throws", () -> {
            call("HSET", "app:near:" + ID, "id", ID, "visits", MARK);
            hashes.repository(Near.class);
            await(jobs.rewrite(Near.class, options -> options.convert("visits", text -> "" + Long.parseLong(text))));
        });
        refusals.put("shard of a long entry", () -> {
            call("HSET", "big:" + MARK, LONG, 1);
            operations.get("shard").run();
        });
        refusals.put("compaction of a long name", () -> {
            call("HSET", "app:session:" + ID, LONG.repeat(9), 1);
            operations.get("compact").run();
        });
    }

    private ShardedMap<String, Long> map() {
        return hashes.shardedMap("likes", String.class, Long.class, 10);
    }

    private void cachesAndSettings() {
        HashCache<String, Row> cache = recorded(hashes.cache(
                String.class,
                Row.class,
                id -> Optional.of(new Row(id, id.equals(MARK) ? LONG : MARK, 1)),
                options -> options.onOutage(HashCache.OutagePolicy.THROW)));
        operations.put("cache get", () -> cache.get(ID));
        operations.put("cache getAll", () -> cache.getAll(List.of(ID, MARK)));
        operations.put("cache evict", () -> cache.evict(ID));
        operations.put("cache evictAll", () -> cache.evictAll(List.of(ID)));

        operations.put("near", () -> hashes.repository(Near.class).findById(ID + UUID.randomUUID()));
        refusals.put("unreadable near", () -> {
            call("HSET", "app:near:" + ID, "id", ID, "visits", MARK);
            hashes.repository(Near.class).findById(ID);
        });
        operations.put("settings", () -> {
            LiveSettings<Settings> settings = recorded(hashes.settings("s" + UUID.randomUUID(), new Settings(1), HOUR));
            settings.onChange((before, after) -> {});
            settings.get();
        });
    }

    private void migration() {
        HashRepository<Moved> moved = hashes.repository(Moved.class);
        operations.put("migrating find", () -> moved.findById(MARK));
        operations.put("migrating save", () -> moved.save(new Moved(MARK, MARK, 2)));
        operations.put("migrating saveAll", () -> moved.saveAll(List.of(new Moved(MARK, MARK, 2))));
        operations.put("migrating increment", () -> moved.increment(MARK, Moved::visits, 1));
        operations.put("migrating delete", () -> moved.deleteById(MARK));
        operations.put("backfill", () -> await(jobs.backfill(Moved.class, options -> {})));
        operations.put("removeOld", () -> {
            operations.get("backfill").run();
            await(jobs.removeOld(Moved.class, Job.Options::dryRun));
        });
        for (String document : List.of("{%s", "{\"visits\":\"%s\"}", "{\"name\":{\"%s\":1}}")) {
            for (String operation : List.of("migrating find", "migrating increment", "backfill")) {
                refusals.put(operation + " of " + document, () -> {
                    call("SET", "old:" + MARK, document.formatted(MARK));
                    operations.get(operation).run();
                });
            }
        }
    }

    /** Throws all that an application would log of a job that has failed or left an item. */
    private void await(Job job) {
        if (Jobs.ended(job).error().isPresent() || !job.problems().isEmpty()) {
            throw new IllegalStateException(
                    job.name() + jobs.list() + job.problems(), job.error().orElse(null));
        }
        jobs.list();
    }

    private void call(Object... words) {
        context.store().masters().get(0).ask(words).requireSuccess();
    }

    @SuppressWarnings("unchecked") // The proxy has every interface of its target.
    private <T> T recorded(T target) {
        ProxyFactory proxies = new ProxyFactory(target);
        proxies.addAdvice((MethodInterceptor) call -> {
            called.add(call.getMethod());
            return call.proceed();
        });
        return (T) proxies.getProxy();
    }

    @Override
    public void close() {
        hashes.close();
        context.scheduler().close();
    }

    static final class PinReader implements Converter<String, Pin> {
        @Override
        public Pin convert(String stored) {
            return new Pin(Integer.valueOf(stored).toString());
        }
    }

    static final class PinWriter implements Converter<Pin, String> {
        @Override
        public String convert(Pin pin) {
            return Integer.valueOf(pin.digits()).toString();
        }
    }
}
