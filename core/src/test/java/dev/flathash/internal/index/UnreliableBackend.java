package dev.flathash.internal.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.flathash.contract.ForwardingBackend;
import dev.flathash.internal.retry.Ticker;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.store.Backend;
import dev.flathash.internal.store.Command;
import dev.flathash.internal.store.Failure;
import dev.flathash.internal.text.Utf8;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A real backend as the actors of a model see it. Before each command, the others may run, time may pass, and the
 * sender may crash. A command may be lost, lose its reply, or arrive long after its sender has given up.
 *
 * <p>No test can move the clock of Redis. So each script is given the time as one more argument, in place of {@code
 * TIME}, and is otherwise the one that is shipped.
 */
final class UnreliableBackend extends ForwardingBackend implements Ticker {

    private static final String TIME = "redis.call('TIME')";
    private static final String MARKERS = sourceWith("'DECLINED'");
    private static final String FIELDS = sourceWith("former_view");
    private static final Map<String, String> SOURCES = Bundle.sources().stream()
            .flatMap(source -> Stream.of(source, FIELDS + "\n" + source))
            .flatMap(source -> Stream.of(source, MARKERS + "\n" + source))
            .distinct()
            .collect(Collectors.toConcurrentMap(UnreliableBackend::digest, source -> source));

    private final Interleaving actors;
    private final Random random;
    private final UnaryOperator<String> scriptEdit;
    private final long skewMillis;
    private final Map<String, Edited> edited = new HashMap<>();
    private final List<Runnable> delayed = new ArrayList<>();
    private final ThreadLocal<Runnable> afterWrite = ThreadLocal.withInitial(() -> () -> {});
    private long millis = 1_700_000_000_000L;

    /** The skew is how far ahead the clock is for the keys that end with an odd digit. */
    UnreliableBackend(
            Backend backend, Interleaving actors, Random random, Duration skew, UnaryOperator<String> scriptEdit) {
        super(backend);
        this.actors = actors;
        this.random = random;
        this.skewMillis = skew.toMillis();
        this.scriptEdit = scriptEdit;
    }

    private static String sourceWith(String text) {
        return Bundle.sources().stream()
                .filter(source -> source.contains(text))
                .findFirst()
                .orElseThrow();
    }

    /** Lets the scripts of another version be sent too. */
    static void learn(List<String> sources) {
        sources.forEach(source -> SOURCES.put(digest(source), source));
    }

    /** Runs a check right after each script that this thread sends to write an entity, whenever that arrives. */
    void afterEachWrite(Runnable check) {
        afterWrite.set(check);
    }

    void pass(Duration time) {
        millis += time.toMillis();
    }

    void deliverDelayed() {
        while (!delayed.isEmpty()) {
            delayed.remove(0).run();
        }
    }

    @Override
    public long nanoTime() {
        return TimeUnit.MILLISECONDS.toNanos(millis);
    }

    @Override
    public void park(long nanos) {
        pass(Duration.ofMillis(700));
        if (actors.isActor()) {
            actors.stall(5);
        }
    }

    @Override
    public List<Object> sendAll(List<Command> commands) {
        return commands.stream().map(this::send).toList();
    }

    @Override
    public Object send(Command command) {
        Runnable check = afterWrite.get();
        if (!actors.isActor()) {
            return deliver(command, check);
        }
        actors.step();
        if (!delayed.isEmpty() && random.nextInt(25) == 0) {
            delayed.remove(0).run();
        }
        Failure noReply = new Failure.Unanswered(new IOException("reset"));
        switch (random.nextInt(120)) {
            case 0 -> throw new Crash();
            case 1 -> {
                return new Failure.NotSent(new IOException("down"));
            }
            case 2 -> {
                deliver(command, check);
                return noReply;
            }
            case 3 -> {
                delayed.add(() -> deliver(command, check));
                return noReply;
            }
            case 4, 5, 6 -> actors.stall(random.nextInt(60));
            case 7, 8, 9 -> {
                pass(IndexTiming.DEFAULTS.stampValidity().plusSeconds(1));
                actors.stall(random.nextInt(60));
            }
            default -> {}
        }
        return deliver(command, check);
    }

    private Object deliver(Command command, Runnable check) {
        Object reply = text(command.words()[0]).equals("EVALSHA") ? evaluate(command) : backend.send(command);
        if (command.writes() && !text(command.key()).startsWith("{index:")) {
            check.run();
        }
        return reply;
    }

    private Object evaluate(Command command) {
        Edited script = edited.computeIfAbsent(text(command.words()[1]), digest -> {
            String source = "local clock = ARGV[#ARGV] ARGV[#ARGV] = nil\n"
                    + scriptEdit.apply(SOURCES.get(digest)).replace(TIME, "{0, clock * 1000}");
            return new Edited(source, digest(source));
        });
        byte[] key = command.key();
        byte[][] words = Arrays.copyOf(command.words(), command.words().length + 1);
        words[1] = Utf8.encode(script.digest());
        words[words.length - 1] = Utf8.encode(millis + key[key.length - 1] % 2 * skewMillis);
        Object reply = backend.send(new Command(words, key, command.writes()));
        if (reply instanceof Failure.Rejected rejected && rejected.error().startsWith("NOSCRIPT")) {
            words[0] = Utf8.encode("EVAL");
            words[1] = Utf8.encode(script.source());
            return backend.send(new Command(words, key, command.writes()));
        }
        return reply;
    }

    private static String text(byte[] word) {
        return new String(word, UTF_8);
    }

    private static String digest(String source) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(Utf8.encode(source)));
        } catch (NoSuchAlgorithmException ex) {
            throw new IllegalStateException(ex);
        }
    }

    private record Edited(String source, String digest) {}

    /** Ends a call where it stands, as the death of its JVM would. */
    static final class Crash extends Error {
        private static final long serialVersionUID = 1;
    }
}
