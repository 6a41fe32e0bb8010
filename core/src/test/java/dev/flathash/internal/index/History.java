package dev.flathash.internal.index;

import static org.assertj.core.api.Assertions.assertThat;

import dev.flathash.BatchWriteException;
import dev.flathash.Bounds;
import dev.flathash.HashQuery;
import dev.flathash.HashRepository;
import dev.flathash.OutcomeUnknownException;
import dev.flathash.StoreUnavailableException;
import dev.flathash.contract.Application;
import dev.flathash.contract.Jobs;
import dev.flathash.contract.Parts;
import dev.flathash.contract.SkippingTicker;
import dev.flathash.contract.Store;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.job.JobRunner;
import dev.flathash.internal.job.Run;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.text.Redactor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.TransientDataAccessResourceException;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.support.WindowIterator;

/**
 * One seeded run of writers, readers, a sweeper and a build on an {@link UnreliableBackend}, with entities and fields
 * that vanish. Each answer is checked against the {@link Truth}.
 */
final class History {

    static final List<String> RELEASED_WRITES = List.of("save", "insert", "modify", "update", "increment", "delete");

    private static final int RELEASED_INDEXES = 3;
    private static final int CALLS_PER_ACTOR = 8;

    private final Store store;
    private final Random random;
    private final Interleaving actors;
    private final UnreliableBackend backend;
    private final Truth truth;
    private final boolean threeSteps;
    private final Instance main;
    private final HashRepository<Item> items;
    private final EntityIndexes indexes;
    private final List<Sweeper> sweepers;
    private final Map<String, Integer> outcomes;

    private Release release;

    /** Counts how its calls end in the given map. */
    History(
            Store store,
            boolean threeSteps,
            long seed,
            UnaryOperator<String> scriptEdit,
            Map<String, Integer> outcomes) {
        this.store = store;
        this.outcomes = outcomes;
        this.random = new Random(new SplittableRandom(seed).nextLong());
        this.actors = new Interleaving(random);
        this.truth = new Truth(store);
        Duration skew = Duration.ofMinutes(random.nextInt(4) == 0 && threeSteps ? 10 : 0);
        this.backend = new UnreliableBackend(store.backend(), actors, random, skew, scriptEdit);
        this.threeSteps = threeSteps;
        this.main = start(threeSteps);
        this.items = main.items();
        this.indexes = main.indexes().of(Item.class);
        this.sweepers = indexes.all().stream()
                .map(index -> new Sweeper(index, new IndexStore(main.store())))
                .toList();
    }

    private Instance start(boolean sharded) {
        Application application = new Application(backend).ticker(backend);
        HashContext context = (sharded ? application.sharded() : application).context();
        // Closed at once, so that only the actors sweep, clean and build.
        try (Parts.Background background = Parts.background(context)) {
            return new Instance(background.hashes().repository(Item.class), background.indexes(), context.store());
        }
    }

    /** Adds a writer and a sweeper of the release. That has no {@code within}, so no item gets a slot or a weight. */
    History besideTheRelease() {
        release = new Release(backend, backend, threeSteps);
        return this;
    }

    void run() {
        store.callEverywhere("FLUSHALL");
        store.call("HSET", "item:0", "id", 0, "code", "a", "shelf", 0, "points", 1);
        store.call("HSET", "item:1", "id", 1, "shelf", 1, "points", 3);
        truth.observe();
        List<Runnable> tasks = new ArrayList<>(List.of(repeat(this::read), repeat(this::sweep)));
        // Each writer is an instance of its own. Beside those with one script, one may take three steps.
        List<Instance> writers =
                List.of(start(threeSteps), start(threeSteps), start(threeSteps || random.nextBoolean()));
        writers.forEach(writer -> tasks.add(repeat(() -> write(writer.items()))));
        tasks.add(repeat(() -> {
            actors.stall(random.nextInt(20));
            writers.forEach(writer -> attempt("clean", writer.indexes().protocol.cleaner::removeReplaced));
        }));
        if (release != null) {
            tasks.add(repeat(this::writeAsReleased));
            tasks.add(repeat(() -> {
                actors.stall(random.nextInt(20));
                attempt("released sweep", () -> release.call("sweep", random.nextInt(RELEASED_INDEXES)));
            }));
        }
        if (random.nextInt(4) == 0) {
            tasks.add(repeat(() -> attempt("build", this::buildIfUnready)));
        } else {
            buildIfUnready();
        }

        actors.run(tasks);

        backend.deliverDelayed();
        buildIfUnready();
        findEverything();
        backend.pass(Duration.ofHours(1));
        IntStream.range(0, 5).forEach(turn -> sweepers.forEach(sweeper -> sweeper.sweep(32, 1000)));
        findEverything();
        if (release != null) {
            assertThat(release.<List<Long>>call("idsByPoints"))
                    .containsExactlyInAnyOrderElementsOf(truth.alwaysSince(truth.moment(), item -> true));
        }
        long all = truth.now().size();
        List<Long> entries = List.of(
                truth.now().stream().filter(item -> item.code() != null).count(),
                all,
                all,
                truth.now().stream().filter(item -> item.slot() != null).count(),
                all);
        int keptByAll = release == null ? entries.size() : RELEASED_INDEXES;
        assertThat(indexes.status().subList(0, keptByAll))
                .map(IndexStatus::entries)
                .as("entries for %s after a sweep", truth.now())
                .isEqualTo(entries.subList(0, keptByAll));
    }

    private static Runnable repeat(Runnable call) {
        return () -> IntStream.range(0, CALLS_PER_ACTOR).forEach(i -> call.run());
    }

    private void write(HashRepository<Item> items) {
        long id = random.nextInt(Item.IDS);
        Item item = randomItem(id);
        switch (random.nextInt(17)) {
            case 0, 1, 2 -> write("save", item, () -> items.save(item) != null, item::equals);
            case 3 -> write("insert", item, () -> items.insert(item).isPresent(), item::equals);
            case 4, 5 ->
                write(
                        "update",
                        item,
                        () -> items.update(id, u -> u.set(Item::code).to(item.code())),
                        now -> Objects.equals(now.code(), item.code()));
            case 6 -> write("modify", item, () -> items.modify(id, old -> item).isPresent(), item::equals);
            case 7 ->
                write(
                        "increment",
                        item,
                        () -> items.increment(id, Item::points, item.shelf() == 0 ? -1 : 1, Bounds.between(0, 4))
                                .applied(),
                        now -> true);
            case 8 ->
                write(
                        "update",
                        item,
                        () -> items.update(id, u -> u.set(Item::shelf).to(item.shelf())),
                        now -> now.shelf() == item.shelf());
            case 9 -> write("delete", item, () -> items.deleteById(id), now -> true);
            case 10 -> {
                backend.afterEachWrite(truth::observe);
                attempt("saveAll", () -> items.saveAll(List.of(item, randomItem((id + 1) % Item.IDS))));
            }
            case 11 -> deleteWith(item.points());
            case 12 -> vanish("PEXPIRE", "item:" + id, 0);
            case 13 ->
                write(
                        "update",
                        item,
                        () -> items.update(id, u -> u.set(Item::slot).to(item.slot())),
                        now -> Objects.equals(now.slot(), item.slot()));
            case 14 ->
                write(
                        "increment",
                        item,
                        () -> release == null
                                && items.increment(id, Item::weight, 1).applied(),
                        now -> true);
            case 15 ->
                write(
                        "increment",
                        item,
                        () -> items.increment(id, Item::shelf, item.shelf() == 0 ? -1 : 1, Bounds.between(0, 1))
                                .applied(),
                        now -> now.shelf() == item.shelf());
            default -> vanish("HDEL", "item:" + id, "code");
        }
    }

    private void writeAsReleased() {
        Item item = randomItem(random.nextInt(Item.IDS));
        String kind = RELEASED_WRITES.get(random.nextInt(RELEASED_WRITES.size()));
        write(
                "released " + kind,
                item,
                () -> release.call("write", kind, item.id(), item.code(), item.shelf(), item.points()),
                now -> switch (kind) {
                    case "save", "insert", "modify" -> now.equals(item);
                    case "update" -> Objects.equals(now.code(), item.code());
                    default -> true;
                });
    }

    private Item randomItem(long id) {
        Item item = Item.random(id, random);
        return release == null ? item : item.withoutGroups();
    }

    /** A write that returns true has had its effect. Any other has had none, unless it says that it may. */
    private void write(String name, Item item, BooleanSupplier write, Predicate<Item> effect) {
        int start = truth.moment();
        AtomicBoolean changed = new AtomicBoolean();
        backend.afterEachWrite(() -> changed.compareAndSet(false, truth.observe()));
        attempt(name, () -> {
            try {
                if (write.getAsBoolean()) {
                    assertThat(truth.formsSince(start))
                            .as("%s of %s", name, item)
                            .anyMatch(form -> form.id() == item.id() && effect.test(form));
                } else {
                    assertThat(changed)
                            .as("%s of %s, which returned false", name, item)
                            .isFalse();
                }
            } catch (DataAccessException failure) {
                assertThat(changed.get() && !(failure instanceof OutcomeUnknownException))
                        .as("%s of %s took effect despite %s", name, item, failure)
                        .isFalse();
                if (failure instanceof DuplicateKeyException) {
                    assertThat(truth.formsSince(start))
                            .as("a rival of %s", item)
                            .anyMatch(form -> isRival(form, item, truth.formsSince(start)));
                }
                throw failure;
            }
        });
    }

    /** A write may take its slot or its shelf from the item, and the other from what the entity has held. */
    private static boolean isRival(Item other, Item item, List<Item> forms) {
        return (other.id() != item.id() && item.code() != null && item.code().equals(other.code()))
                || other.sharesSlotWith(item)
                || forms.stream()
                        .filter(own -> own.id() == item.id())
                        .anyMatch(own -> other.sharesSlotWith(
                                        new Item(own.id(), null, own.shelf(), 0, item.slot(), null))
                                || other.sharesSlotWith(new Item(own.id(), null, item.shelf(), 0, own.slot(), null)));
    }

    private void deleteWith(long points) {
        backend.afterEachWrite(() -> {
            List<Item> others =
                    truth.now().stream().filter(item -> item.points() != points).toList();
            truth.observe();
            assertThat(truth.now()).as("left by a delete of %d points", points).containsAll(others);
        });
        attempt("deleteBy", () -> items.where(Item::points).isEqualTo(points).delete());
    }

    /** To FlatHash, the expiry of a key or a field, eviction and an outside delete are all the same. */
    private void vanish(Object... command) {
        store.call(command);
        truth.observe();
    }

    private void read() {
        Item like = Item.random(0, random);
        switch (random.nextInt(5)) {
            case 0 -> attempt("find", () -> findCode(Objects.requireNonNullElse(like.code(), "a")));
            case 1 -> attempt("find", () -> findShelf(like.shelf()));
            case 2 -> attempt("find", () -> findPoints(like.shelf(), 3));
            case 3 -> attempt("find", () -> findWithin(like.shelf()));
            default -> attempt("scroll", () -> scroll(random.nextBoolean()));
        }
    }

    private void findEverything() {
        Item.CODES.forEach(this::findCode);
        findShelf(0);
        findShelf(1);
        findPoints(0, 4);
        findWithin(0);
        findWithin(1);
    }

    private void findWithin(long shelf) {
        find(
                items.where(Item::slot).within(shelf).in(Item.CODES),
                item -> item.shelf() == shelf && item.slot() != null);
        assertThat(find(
                        items.where(Item::weight).within(shelf).any(),
                        item -> item.shelf() == shelf && item.weight() != null))
                .isSortedAccordingTo(Comparator.comparing(Item::weight).thenComparing(Item::id));
    }

    private void findCode(String code) {
        find(items.where(Item::code).isEqualTo(code), item -> code.equals(item.code()));
    }

    private void findShelf(long shelf) {
        find(items.where(Item::shelf).isEqualTo(shelf), item -> item.shelf() == shelf);
    }

    private void findPoints(long low, long high) {
        assertThat(find(
                        items.where(Item::points).between(low, high),
                        item -> item.points() >= low && item.points() <= high))
                .isSortedAccordingTo(Comparator.comparing(Item::points).thenComparing(Item::id));
    }

    /** A result of one page has even the entities that moved within its range. */
    private List<Item> find(HashQuery<Item> query, Predicate<Item> matches) {
        int start = truth.moment();
        List<Item> found = query.list();

        assertThat(found)
                .as("%s in %s", query, truth.since(start))
                .allMatch(matches)
                .isSubsetOf(truth.formsSince(start))
                .map(Item::id)
                .doesNotHaveDuplicates()
                .containsAll(truth.alwaysSince(start, matches));
        return found;
    }

    private void scroll(boolean descending) {
        HashQuery<Item> all = items.where(Item::points).any();
        HashQuery<Item> query = descending ? all.descending() : all;
        int start = truth.moment();
        List<Item> visited = new ArrayList<>();
        WindowIterator.<Item>of(position -> query.scroll(position, 1))
                .startingAt(ScrollPosition.keyset())
                .forEachRemaining(visited::add);

        List<Long> unmoved = truth.unmovedSince(start);
        assertThat(visited)
                .as("pages of %s", truth.since(start))
                .isSubsetOf(truth.formsSince(start))
                .map(Item::id)
                .filteredOn(unmoved::contains)
                .containsExactlyInAnyOrderElementsOf(unmoved);
    }

    private void sweep() {
        actors.stall(random.nextInt(20));
        attempt("sweep", () -> sweepers.get(random.nextInt(sweepers.size())).sweep(32, 1000));
    }

    /** A job has a thread of its own, so the task borrows one's {@link Run} and is performed by the caller. */
    private void buildIfUnready() {
        if (indexes.status().stream().anyMatch(index -> index.state() != IndexStatus.State.READY)) {
            CompletableFuture<Run> run = new CompletableFuture<>();
            new JobRunner(Jobs.RATE, new SkippingTicker(), new Redactor("", false))
                    .start("model", options -> {}, run::complete);
            backend.afterEachWrite(() ->
                    assertThat(truth.observe()).as("a build changed a value").isFalse());
            indexes.reindex().perform(run.join());
        }
    }

    /** Lets a call end in the ways that the manual allows. */
    private void attempt(String name, Runnable call) {
        String outcome = name;
        try {
            call.run();
        } catch (UnreliableBackend.Crash
                | StoreUnavailableException
                | OutcomeUnknownException
                | DuplicateKeyException
                | TransientDataAccessResourceException
                | BatchWriteException allowed) {
            outcome = allowed.getClass().getSimpleName();
        }
        outcomes.merge(outcome, 1, Integer::sum);
    }

    private record Instance(HashRepository<Item> items, Indexes indexes, HashStore store) {}
}
