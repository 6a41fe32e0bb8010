package dev.flathash.benchmarks.speed;

import static dev.flathash.benchmarks.contender.Contender.EMBEDDED;
import static dev.flathash.benchmarks.contender.Contender.JSON;
import static dev.flathash.benchmarks.contender.Contender.LETTUCE;
import static dev.flathash.benchmarks.contender.Contender.ON_JEDIS_MOCK;
import static dev.flathash.benchmarks.contender.Contender.ON_REDIS;
import static dev.flathash.benchmarks.contender.Contender.PACKED_MAP;
import static dev.flathash.benchmarks.contender.Contender.REDISSON;
import static dev.flathash.benchmarks.contender.Contender.REDIS_HASH;

import dev.flathash.benchmarks.contender.Contender;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One operation, and the lanes that take turns at it.
 *
 * @param lanes the first is ours, and is compared with each of the others
 */
record Contest(String title, Operation operation, List<Lane> lanes) {

    private static final int ENTITIES = 10_000;

    private static final String RELEASE = "Against the release, ";

    /** The contests that the latest release has too. */
    private static final Pattern RELEASED = Pattern.compile("(Redis|Token bucket): .*|Near cache: findById"
            + "|Indexes: (save|insert|save with a changed value|find .*|a page .*)"
            + "|Embedded: (save|findById|increment|limiter)");

    static List<Contest> all() {
        List<Contest> all = new ArrayList<>();
        for (int threads : new int[] {1, 16}) {
            Stream.of(Operation.SAVE, Operation.FIND, Operation.UPDATE)
                    .forEach(operation -> all.add(onRedis(operation, threads, LETTUCE, REDIS_HASH, REDISSON, JSON)));
            Stream.of(Operation.INCREMENT, Operation.LIMIT)
                    .forEach(operation -> all.add(onRedis(operation, threads, LETTUCE)));
        }
        all.add(onRedis(Operation.TRANSFER, 1, LETTUCE));
        all.add(onRedis(Operation.TRANSFER_ONCE, 1, LETTUCE));
        all.add(onRedis(Operation.TRANSFER, 16, LETTUCE, Contender.WATCH));
        Stream.of(Operation.SAVE_ALL, Operation.FIND_ALL)
                .forEach(operation -> all.add(onRedis(operation, 1, LETTUCE, REDIS_HASH, REDISSON, JSON)));
        all.addAll(withIndexes());
        all.add(buckets("1 thread", Operation.LIMIT, 1));
        all.add(buckets("16 threads on one subject", Operation.LIMIT_ONE, 16));
        all.add(sessions("1 thread", 1));
        all.add(sessions("16 threads", 16));
        all.addAll(withNearCaches());
        all.addAll(throughInterfaces());
        for (Operation operation : List.of(Operation.SAVE, Operation.FIND)) {
            all.add(new Contest(
                    "Lean: %s on Redis".formatted(operation.label),
                    operation,
                    lanes(1, Contender.LEAN_ON_REDIS, ON_REDIS)));
            all.add(new Contest(
                    "Lean: %s, embedded".formatted(operation.label),
                    operation,
                    lanes(1, Contender.LEAN_EMBEDDED, EMBEDDED)));
            all.add(embedded(operation, ON_REDIS, ON_JEDIS_MOCK, PACKED_MAP));
            all.add(new Contest(
                    "Embedded: %s, two threads against one".formatted(operation.label),
                    operation,
                    List.of(
                            new Lane("Two threads", EMBEDDED, ENTITIES, 2),
                            new Lane("One thread", EMBEDDED, ENTITIES, 1))));
            all.add(new Contest(
                    "Embedded: %s, by the number of entities".formatted(operation.label),
                    operation,
                    List.of(new Lane("100,000", EMBEDDED, 100_000, 1), new Lane("1,000,000", EMBEDDED, 1_000_000, 1))));
        }
        Stream.of(Operation.INCREMENT, Operation.LIMIT)
                .forEach(operation -> all.add(embedded(operation, ON_REDIS, ON_JEDIS_MOCK)));
        for (Contender ours : List.of(EMBEDDED, Contender.JOURNALLED)) {
            String title =
                    "Embedded: save %s, against H2".formatted(ours == EMBEDDED ? "in memory" : "with the journal");
            all.add(new Contest(title, Operation.SAVE, lanes(1, ours, Contender.H2)));
        }
        all.addAll(onTheDisk());
        all.addAll(all.stream()
                .filter(contest -> RELEASED.matcher(contest.title).matches())
                .map(Contest::againstRelease)
                .toList());
        return all;
    }

    static Contest titled(String title) {
        return all().stream()
                .filter(contest -> contest.title.equals(title))
                .findFirst()
                .orElseThrow();
    }

    /** Each round gives every lane one iteration. Every other round runs backwards, which cancels a steady drift. */
    int laneOf(int iteration) {
        int place = iteration % lanes.size();
        return iteration / lanes.size() % 2 == 0 ? place : lanes.size() - 1 - place;
    }

    int threads() {
        return lanes.get(0).threads();
    }

    /** If this sets two {@link Build}s against each other, the title of the contest that both run. */
    @Nullable
    String titleInRelease() {
        return title.startsWith(RELEASE) ? title.substring(RELEASE.length()) : null;
    }

    private Contest againstRelease() {
        Lane ours = lanes.get(0);
        return new Contest(
                RELEASE + title,
                operation,
                Stream.of("This build", "The release")
                        .map(label -> new Lane(label, ours.contender(), ours.entities(), ours.threads()))
                        .toList());
    }

    private static List<Contest> withIndexes() {
        List<Contest> all = new ArrayList<>();
        for (Operation operation : List.of(
                Operation.SAVE,
                Operation.SAVE_NEW,
                Operation.INSERT,
                Operation.SAVE_NEW_EMAIL,
                Operation.UPDATE_EMAIL)) {
            all.add(new Contest(
                    "Indexes: " + operation.label,
                    operation,
                    lanes(1, Contender.INDEXED, Contender.UNINDEXED, Contender.REDIS_HASH_INDEXED)));
        }
        all.add(new Contest(
                "Indexes: increment of one score, 16 threads against one",
                Operation.INCREMENT_ONE,
                List.of(
                        new Lane("16 threads", Contender.LEADERBOARD, 1_000, 16),
                        new Lane("One thread", Contender.LEADERBOARD, 1_000, 1))));
        all.add(new Contest(
                "Indexes: " + Operation.FIND_ONE.label,
                Operation.FIND_ONE,
                lanes(1, Contender.INDEXED, Contender.REDIS_HASH_INDEXED)));
        all.add(new Contest(
                "Indexes: " + Operation.FIND_MANY.label,
                Operation.FIND_MANY,
                lanes(1, Contender.INDEXED, Contender.BY_IDS, Contender.REDIS_HASH_INDEXED)));
        all.add(new Contest(
                "Indexes: a page of 50, by the number of entities",
                Operation.PAGE,
                List.of(
                        new Lane("100,000", Contender.LEADERBOARD, 100_000, 1),
                        new Lane("1,000,000", Contender.LEADERBOARD, 1_000_000, 1))));
        return all;
    }

    private static List<Contest> onTheDisk() {
        Contender[] peers = {Contender.SQLITE, Contender.DURABLE_REDIS};
        return List.of(
                new Contest("Durable: save, 1 thread", Operation.SAVE, lanes(1, Contender.DURABLE, peers)),
                new Contest("Durable: save, 16 threads", Operation.SAVE, lanes(16, Contender.DURABLE, peers)),
                new Contest("Durable: limiter", Operation.LIMIT, lanes(1, Contender.DURABLE, Contender.JOURNALLED)));
    }

    private static List<Contest> withNearCaches() {
        return List.of(
                new Contest(
                        "Near cache: findById",
                        Operation.FIND,
                        lanes(1, Contender.NEAR_CACHED, Contender.LOCAL_MAP, Contender.LOCAL_MAP_BY_OBJECT, ON_REDIS)),
                new Contest("@Cacheable: a hit", Operation.FIND, lanes(1, Contender.CACHEABLE, Contender.REDIS_CACHE)),
                new Contest(
                        "@Cacheable: a near hit",
                        Operation.FIND,
                        lanes(1, Contender.CACHEABLE_NEAR, Contender.REDIS_CACHE)),
                new Contest(
                        "@Cacheable: a near hit of a mutable value",
                        Operation.FIND,
                        lanes(1, Contender.CACHEABLE_NEAR_MUTABLE, Contender.REDIS_CACHE_MUTABLE)),
                new Contest(
                        "Near cache: a save of other keys",
                        Operation.SAVE,
                        lanes(1, Contender.AMONG_NEAR_CACHES, Contender.WITHOUT_NEAR_CACHES)));
    }

    private static List<Contest> throughInterfaces() {
        return List.of(
                new Contest("Declared interfaces: save", Operation.SAVE, lanes(1, Contender.DECLARED, ON_REDIS)),
                new Contest("Declared interfaces: findById", Operation.FIND, lanes(1, Contender.DECLARED, ON_REDIS)),
                new Contest(
                        "Declared interfaces: near cache",
                        Operation.FIND,
                        lanes(1, Contender.DECLARED_NEAR_CACHED, Contender.LOCAL_MAP, Contender.LOCAL_MAP_BY_OBJECT)));
    }

    private static Contest onRedis(Operation operation, int threads, Contender... peers) {
        String title = "Redis: %s, %d thread%s".formatted(operation.label, threads, threads == 1 ? "" : "s");
        return new Contest(title, operation, lanes(threads, ON_REDIS, peers));
    }

    private static Contest buckets(String title, Operation operation, int threads) {
        return new Contest(
                "Token bucket: " + title,
                operation,
                lanes(threads, Contender.TOKEN_BUCKET, Contender.BUCKET4J, Contender.REDISSON_LIMITER));
    }

    private static Contest sessions(String title, int threads) {
        return new Contest(
                "Sessions: %s, %s".formatted(Operation.VISIT.label, title),
                Operation.VISIT,
                Stream.of(Contender.SESSIONS, Contender.SPRING_SESSION)
                        .map(contender -> new Lane(contender.label(), contender, 480, threads))
                        .toList());
    }

    private static Contest embedded(Operation operation, Contender... peers) {
        return new Contest("Embedded: " + operation.label, operation, lanes(1, EMBEDDED, peers));
    }

    private static List<Lane> lanes(int threads, Contender ours, Contender... peers) {
        return Stream.concat(Stream.of(ours), Stream.of(peers))
                .map(contender -> new Lane(contender.label(), contender, ENTITIES, threads))
                .toList();
    }

    record Lane(String label, Contender contender, int entities, int threads) {}
}
