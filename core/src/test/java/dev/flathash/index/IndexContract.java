package dev.flathash.index;

import dev.flathash.HashEntity;
import dev.flathash.HashIndex;
import dev.flathash.HashRepository;
import dev.flathash.contract.Application;
import dev.flathash.contract.Contract;
import dev.flathash.contract.CountingBackend;
import dev.flathash.contract.Parts;
import dev.flathash.internal.DefaultHashJobs;
import dev.flathash.internal.DefaultHashes;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.entity.DefaultHashRepository;
import dev.flathash.internal.entity.Queries;
import dev.flathash.internal.index.IndexTiming;
import dev.flathash.internal.index.Indexes;
import dev.flathash.internal.migrate.Migrations;
import dev.flathash.internal.migrate.Plan;
import dev.flathash.testsupport.Cleanup;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.data.annotation.Id;
import org.springframework.data.repository.query.ParametersSource;

/** The contract of indexes. */
abstract class IndexContract extends Contract {

    static final Duration PATIENT = Duration.ofSeconds(60);
    static final Duration MOMENT = Duration.ofMillis(10);

    @HashEntity("user")
    record Customer(
            @Id @HashIndex(HashIndex.Kind.ORDERED) long id,

            @HashIndex(value = HashIndex.Kind.UNIQUE, ignoreCase = true)
            String email,

            @HashIndex long shopId,
            @HashIndex(HashIndex.Kind.ORDERED) long points,
            String name) {

        static Customer of(long id, long shopId, long points) {
            return new Customer(id, id + "@example.com", shopId, points, null);
        }

        static Customer withEmail(long id, String email) {
            return new Customer(id, email, 0, 0, null);
        }
    }

    /** The same data, as a version without indexes sees it. */
    @HashEntity("user")
    record Plain(@Id long id, String email, long shopId, long points, String name) {}

    private IndexTiming timing = IndexTiming.DEFAULTS;

    private final List<Instance> started = new ArrayList<>();

    Instance instance;
    CountingBackend backend;

    @BeforeEach
    void startAnInstance() {
        backend = new CountingBackend(store.backend()).onThisThread();
        instance = start(new Application(backend));
    }

    /** Has every instance send members and changes apart, as it does on a cluster. */
    boolean forcesThreeSteps() {
        return false;
    }

    boolean takesThreeSteps() {
        return forcesThreeSteps() || Parts.store(store.backend()).isSharded();
    }

    /** Starts again on an empty store, with stamps that expire soon and this pause between sweeps. */
    void hurry(Duration sweepPause) {
        hurry(new IndexTiming(Duration.ofMillis(300), sweepPause, Duration.ofMillis(20)));
    }

    void hurry(IndexTiming hurried) {
        instance.close();
        store.callEverywhere("FLUSHALL");
        timing = hurried;
        startAnInstance();
    }

    Instance start(Application application, Plan... plans) {
        HashContext context = (forcesThreeSteps() ? application.sharded() : application).context();
        Parts.Background background = Parts.background(context, new Migrations(List.of(plans)), 1_000_000, timing);
        Instance another = new Instance(background.hashes(), background.jobs(), background);
        started.add(another);
        return Cleanup.AFTER_TEST.add(another);
    }

    HashRepository<Customer> customers() {
        return instance.hashes().repository(Customer.class);
    }

    /** For a type with no entities yet. A build beside the test's writes would add round trips and dead members. */
    <T> HashRepository<T> built(Class<T> entity) {
        HashRepository<T> repository = instance.hashes().repository(entity);
        instance.indexes().reset();
        return repository;
    }

    <T> Queries<T> queries(Class<T> entity) {
        return ((DefaultHashRepository<T>) instance.hashes().repository(entity)).queries();
    }

    /** Implements each method of an interface from its name. */
    <R> R derived(Class<R> methods, Class<?> entity) {
        Queries<?> queries = queries(entity);
        return methods.cast(Proxy.newProxyInstance(
                methods.getClassLoader(), new Class<?>[] {methods}, (proxy, method, arguments) -> {
                    Object result = queries.derive(ParametersSource.of(method))
                            .apply(arguments != null ? arguments : new Object[0]);
                    return method.getReturnType() == Optional.class ? Optional.ofNullable(result) : result;
                }));
    }

    /** The members of the index on a field, without its markers, once the replaced ones are removed. */
    long members(String field) {
        started.forEach(each -> each.indexes().status(keyspace -> false));
        return store.keys().stream()
                .filter(key -> key.matches("\\{index:\\w+:" + field + ":.*"))
                .mapToLong(key -> (Long) store.call("ZLEXCOUNT", key, "[\u0001", "+"))
                .sum();
    }

    static List<Long> ids(Iterable<Customer> customers) {
        return StreamSupport.stream(customers.spliterator(), false)
                .map(Customer::id)
                .toList();
    }

    /** Redis's clock cannot be moved, so there a write that meets the stamp waits for it. */
    void expireStamps() {
        store.pass(Duration.ofSeconds(6));
    }

    record Instance(DefaultHashes hashes, DefaultHashJobs jobs, Parts.Background background) implements AutoCloseable {

        Indexes indexes() {
            return background.indexes();
        }

        @Override
        public void close() {
            background.close();
            hashes.close();
        }
    }
}
