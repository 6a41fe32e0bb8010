package dev.flathash.internal.store;

import dev.flathash.internal.text.Redactor;
import dev.flathash.internal.text.Utf8;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.InvalidDataAccessResourceUsageException;

/**
 * What the features ask of storage. Each method is written as Redis commands once, here, so both backends get the same.
 *
 * <p>A method that takes a list makes one round trip of it. Callers keep lists to {@link #BATCH} items.
 */
public final class HashStore {

    /** The most commands in one round trip. */
    public static final int BATCH = 1000;

    private static final byte[] GET = Utf8.encode("GET");
    private static final byte[] HMGET = Utf8.encode("HMGET");
    private static final byte[] HGETALL = Utf8.encode("HGETALL");
    private static final byte[] HLEN = Utf8.encode("HLEN");
    private static final byte[] HSTRLEN = Utf8.encode("HSTRLEN");
    private static final byte[] PTTL = Utf8.encode("PTTL");
    private static final int PAGE_ITEMS = 500;

    private final Backend backend;
    private final List<KeyListener> listeners = new CopyOnWriteArrayList<>();
    private final AtomicReference<@Nullable ExtraRead> extraRead = new AtomicReference<>();
    private final boolean shardedByTag;
    private final Redactor redactor;

    /** With {@code shardedByTag}, the backend is taken to spread keys by hash tag, in a way of its own. */
    public HashStore(Backend backend, boolean shardedByTag, Redactor redactor) {
        this.backend = backend;
        this.shardedByTag = shardedByTag;
        this.redactor = redactor;
    }

    /** Describes keys for messages. */
    public Redactor redactor() {
        return redactor;
    }

    /** Reads named fields, as a list with null for each that is missing. */
    public Reply fields(byte[] key, byte[]... names) {
        return send(backend, fieldsOf(key, names));
    }

    public List<Reply> fields(List<byte[]> keys, byte[]... names) {
        return sendAll(keys.stream().map(key -> fieldsOf(key, names)).toList());
    }

    /** Reads one field of each key, each as a list of one. */
    public List<Reply> fieldOfEach(List<byte[]> keys, List<byte[]> fields) {
        return sendAll(IntStream.range(0, keys.size())
                .mapToObj(i -> read(HMGET, keys.get(i), fields.get(i)))
                .toList());
    }

    /** Reads all names and values of a hash at one moment, alternating. The caller's writes must bound its size. */
    public List<byte[]> entries(byte[] key) {
        return send(backend, read(HGETALL, key)).items();
    }

    /** Reads a string, which is null if there is none. The caller's writes must bound its size. */
    public Reply string(byte[] key) {
        return send(backend, read(GET, key));
    }

    /** Counts the fields of a hash, which is absent if it has none. */
    public long size(byte[] key) {
        return send(backend, read(HLEN, key)).number();
    }

    /** Tells the bytes in a field of each key, zero where it is missing. */
    public List<Reply> lengths(List<byte[]> keys, List<byte[]> fields) {
        return sendAll(IntStream.range(0, keys.size())
                .mapToObj(i -> read(HSTRLEN, keys.get(i), fields.get(i)))
                .toList());
    }

    public Optional<Duration> timeToLive(byte[] key) {
        long millis = send(backend, read(PTTL, key)).number();
        return millis < 0 ? Optional.empty() : Optional.of(Duration.ofMillis(millis));
    }

    /** Runs a script, and sends its source if the store does not know it. */
    public Reply run(ScriptCall call) {
        Command command = call.command();
        Object answer = sendAndReport(List.of(command)).get(0);
        ScriptCall next = call.nextAfter(answer);
        return next == null ? reply(answer, command) : run(next);
    }

    /** Runs scripts, in any order. Each reply may hold a failure of its own. */
    public List<Reply> runAll(List<ScriptCall> calls) {
        return runAll(calls, this::sendAndReport);
    }

    /**
     * Registers a listener for each key that is written through this store, and for other clients' changes to the keys
     * that are {@linkplain #readTracked read} through the returned tracker. Empty if the backend does not track keys.
     */
    public Optional<Tracker> track(KeyListener listener) {
        Optional<Tracker> tracker = backend.tracker(listener);
        tracker.ifPresent(present -> listeners.add(listener));
        return tracker;
    }

    /** As {@link #runAll}, for scripts that only read and whose replies may be cached. */
    public List<Tracker.Watched> readTracked(Tracker tracker, List<ScriptCall> calls) {
        IdentityHashMap<byte[], Watch> watches = new IdentityHashMap<>();
        List<Reply> replies = runAll(calls, commands -> tracker.sendAll(commands, watches::put));
        return IntStream.range(0, calls.size())
                .mapToObj(i -> new Tracker.Watched(
                        replies.get(i), watches.getOrDefault(calls.get(i).keys().get(0), Watch.NONE)))
                .toList();
    }

    private List<Reply> runAll(List<ScriptCall> calls, Function<List<Command>, List<@Nullable Object>> roundTrip) {
        if (calls.isEmpty()) {
            return List.of();
        }
        List<Command> commands = new ArrayList<>(calls.size());
        calls.forEach(call -> commands.add(call.command()));
        List<@Nullable Object> answers = roundTrip.apply(commands);
        List<Reply> replies = new ArrayList<>(calls.size());
        Map<Integer, ScriptCall> again = new LinkedHashMap<>();
        for (int i = 0; i < calls.size(); i++) {
            replies.add(reply(answers.get(i), commands.get(i)));
            ScriptCall next = calls.get(i).nextAfter(answers.get(i));
            if (next != null) {
                again.put(i, next);
            }
        }
        if (!again.isEmpty()) {
            Iterator<Reply> later =
                    runAll(List.copyOf(again.values()), roundTrip).iterator();
            again.keySet().forEach(position -> replies.set(position, later.next()));
        }
        return replies;
    }

    /** Has a small hash read whole, in the round trip of the next script. The action runs on that caller's thread. */
    public void readWithNextScript(byte[] key, Consumer<Reply> action) {
        extraRead.set(new ExtraRead(read(HGETALL, key), action));
    }

    /** The ids of a cluster's masters, which a failover changes. Empty for any other store. */
    public Set<String> masterIds() {
        return backend.masterIds();
    }

    /** Reads the first members of a sorted set that are not below some bytes. */
    public List<byte[]> membersFrom(byte[] key, byte[] from, int count) {
        byte[] start = Utf8.join(new byte[] {'['}, from);
        Command range = Master.command("ZRANGEBYLEX", key, start, "+", "LIMIT", 0, count);
        return send(backend, read(range.words())).items();
    }

    /** Keys may share one script call only if this is equal for all. */
    public Slot slotOf(byte[] key) {
        return shardedByTag ? Slot.ofTag(key) : backend.slot(key);
    }

    /** Whether two keys can have different slots. It turns true when a server turns out to be a cluster. */
    public boolean isSharded() {
        return !slotOf(new byte[1]).equals(Slot.ONLY);
    }

    /**
     * Checks that every master compiles the scripts and takes writes.
     *
     * @throws dev.flathash.StoreUnavailableException if one does not answer
     */
    public StoreHealth health(List<String> scripts, String keyPrefix) {
        return HealthCheck.run(this, backend, scripts, keyPrefix);
    }

    /** How long a call may wait for its reply. Zero for the embedded engine, which has no timeout. */
    public Duration timeout() {
        return backend.timeout();
    }

    /** {@code embedded} or {@code redis}. */
    public String backendName() {
        return backend.name();
    }

    /** Each node, for questions about the server and the way it holds its keys. */
    public List<Master> masters() {
        return backend.inspectionNodes().stream()
                .map(master -> new Master(master, this))
                .toList();
    }

    /** Lists the hashes that match a pattern on every node, a page at a time and only as the iterator is advanced. */
    public Iterator<List<byte[]>> scanKeys(byte[] pattern) {
        return scan(pattern, "hash");
    }

    /** As {@link #scanKeys}, for strings. */
    public Iterator<List<byte[]>> scanStrings(byte[] pattern) {
        return scan(pattern, "string");
    }

    /** As {@link #scanKeys}, for sorted sets. */
    public Iterator<List<byte[]>> scanSortedSets(byte[] pattern) {
        return scan(pattern, "zset");
    }

    /** Deletes the keys of every type that match a pattern, on every node. */
    public void deleteMatching(byte[] pattern) {
        new KeyScan(this, backend, cursor -> Master.command("SCAN", cursor, "MATCH", pattern, "COUNT", PAGE_ITEMS))
                .forEachRemaining(keys -> sendAll(keys.stream()
                                .map(key -> new Command(new byte[][] {Utf8.encode("UNLINK"), key}, key, true))
                                .toList())
                        .forEach(Reply::requireSuccess));
    }

    private Iterator<List<byte[]>> scan(byte[] pattern, String type) {
        return new KeyScan(
                this,
                backend,
                cursor -> Master.command("SCAN", cursor, "MATCH", pattern, "COUNT", PAGE_ITEMS, "TYPE", type));
    }

    /** Lists the names and values of a hash, alternating, a page at a time. A field may come twice. */
    public Iterator<List<byte[]>> scanFields(byte[] key) {
        return fieldCursor(key);
    }

    /** As {@link #scanFields}, for a hash that no size rule has bounded. Its pages are bounded in bytes too. */
    public Iterator<List<byte[]>> scanLargeFields(byte[] key) {
        PageSize size = new PageSize(PAGE_ITEMS);
        return Batches.map(new Cursor(this, backend, cursor -> fieldPage(key, cursor, size.count())), size::observe);
    }

    private Cursor fieldCursor(byte[] key) {
        return new Cursor(this, backend, cursor -> fieldPage(key, cursor, PAGE_ITEMS));
    }

    private static Command fieldPage(byte[] key, byte[] cursor, int count) {
        return read(Master.command("HSCAN", key, cursor, "COUNT", count).words());
    }

    /**
     * Passes each key to the action with all its names and values, alternating, and no field twice. The first pages
     * share a round trip, and a compact hash has only one page.
     *
     * @throws InvalidDataAccessResourceUsageException if a hash is far larger than any that the rules allow
     */
    public void scanEach(List<byte[]> keys, BiConsumer<byte[], List<byte[]>> action) {
        List<Cursor> cursors = keys.stream().map(this::fieldCursor).toList();
        List<Reply> firstPages = sendAll(cursors.stream().map(Cursor::request).toList());
        for (int i = 0; i < keys.size(); i++) {
            action.accept(keys.get(i), WholeHash.read(keys.get(i), firstPages.get(i), cursors.get(i)));
        }
    }

    private static Command fieldsOf(byte[] key, byte[][] names) {
        byte[][] words = new byte[names.length + 2][];
        words[0] = HMGET;
        words[1] = key;
        System.arraycopy(names, 0, words, 2, names.length);
        return new Command(words, key, false);
    }

    private static Command read(byte[]... words) {
        return new Command(words, words[1], false);
    }

    Reply send(Node node, Command command) {
        return reply(node.send(command), command);
    }

    List<Reply> sendAll(List<Command> commands) {
        return sendAll(commands, this::sendAndReport);
    }

    List<Reply> sendAll(List<Command> commands, Function<List<Command>, List<@Nullable Object>> roundTrip) {
        if (commands.isEmpty()) {
            return List.of();
        }
        List<@Nullable Object> answers = roundTrip.apply(commands);
        return IntStream.range(0, commands.size())
                .mapToObj(i -> reply(answers.get(i), commands.get(i)))
                .toList();
    }

    /**
     * Tells the listeners the keys of each write before the write returns, whatever its outcome. Redis sends
     * invalidations too, but they may arrive after the writer's next read.
     */
    private List<@Nullable Object> sendAndReport(List<Command> commands) {
        try {
            ExtraRead extra = extraRead.get() == null ? null : extraRead.getAndSet(null);
            return extra == null ? backend.sendAll(commands) : sendWith(extra, commands);
        } finally {
            for (KeyListener listener : listeners) {
                for (Command command : commands) {
                    if (command.writes()) {
                        command.keys().forEach(listener::changed);
                    }
                }
            }
        }
    }

    /** If the store answers none of the commands, the extra read waits for the next round trip. */
    private List<@Nullable Object> sendWith(ExtraRead extra, List<Command> commands) {
        List<@Nullable Object> answers = backend.sendAll(
                Stream.concat(commands.stream(), Stream.of(extra.command())).toList());
        if (answers.stream().allMatch(answer -> answer instanceof Failure && !(answer instanceof Failure.Rejected))) {
            extraRead.set(extra);
        } else {
            extra.action().accept(reply(answers.get(commands.size()), extra.command()));
        }
        return answers.subList(0, commands.size());
    }

    Reply reply(@Nullable Object answer, Command command) {
        return new Reply(
                answer instanceof Failure failure ? Failures.translate(failure, command, redactor) : answer, redactor);
    }

    private record ExtraRead(Command command, Consumer<Reply> action) {}
}
