package dev.flathash.engine;

import dev.flathash.engine.internal.journal.Storage;
import dev.flathash.engine.internal.runtime.Engine;
import dev.flathash.engine.internal.runtime.Settings;
import dev.flathash.engine.internal.script.ScriptLimits;
import dev.flathash.engine.internal.text.Words;
import dev.flathash.engine.internal.value.Thresholds;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An in-process store that answers the hash commands of Redis 8.8, and the key, string, sorted-set and script
 * commands around them.
 *
 * <pre>{@code
 * try (HashEngine engine = HashEngine.builder().build()) {
 *     engine.execute("HSET", "user:1", "name", "Ada");
 *     Object name = engine.execute("HGET", "user:1", "name");
 * }
 * }</pre>
 *
 * <p>The engine is thread-safe. Every command and script is atomic, and calls on different keys run in parallel.
 */
public final class HashEngine implements AutoCloseable {

    private final Engine engine;
    private final @Nullable Path directory;

    private HashEngine(Settings settings) {
        this.engine = new Engine(settings);
        this.directory = settings.directory();
    }

    /** Starts to configure an engine. Every option has a default. */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Runs a command whose words, and whose bulk replies, are text in UTF-8.
     *
     * @param command the command's name and arguments
     * @return a {@code String}, a {@code Long}, null, or a {@code List} of these
     * @throws CommandException if the reply is an error
     * @throws IllegalStateException if the engine is closed
     */
    public @Nullable Object execute(String... command) {
        byte[][] words = new byte[command.length][];
        Arrays.setAll(words, i -> Words.bytes(command[i]));
        return decode(engine.execute(words));
    }

    /**
     * Runs a command on raw bytes. The engine neither keeps nor changes the arrays.
     *
     * @param command the command's name and arguments
     * @return a {@code byte[]} for a bulk reply, a {@code String} for a status, a {@code Long}, null, or a {@code List}
     *     of these; an error that a script puts inside a list is a {@link CommandException} in that list
     * @throws CommandException if the reply is an error
     * @throws IllegalStateException if the engine is closed
     */
    public @Nullable Object execute(byte[]... command) {
        return engine.execute(command);
    }

    /**
     * As {@link #execute(byte[]...)}, but a write does not wait for the disk. It is forced within a second, or by
     * {@link #sync}.
     */
    public @Nullable Object executeNoSync(byte[]... command) {
        return engine.execute(command, false);
    }

    /**
     * Waits until all writes so far are as safe as the {@link Fsync} setting makes one. It may be called after closing.
     *
     * @throws CommandException if the journal could not be forced to the disk
     */
    public void sync() {
        engine.awaitDurable();
    }

    /**
     * Writes all keys, as they are at one instant, to a file that {@code redis-cli --pipe} loads into Redis. Deadlines
     * are absolute. Other commands wait while the keys are written.
     *
     * @param file the file to create or replace; it appears whole or not at all
     * @return the number of keys
     * @throws java.io.UncheckedIOException if the file cannot be written
     * @throws IllegalStateException if the engine is closed
     */
    public long exportSnapshot(Path file) {
        return engine.exportSnapshot(file);
    }

    /**
     * Tells whether writes are refused at this moment, and why: the data has reached its memory limit, or the journal
     * cannot be written. A full disk is known from the first write that it refuses, until there is room again.
     *
     * @return the error that a write which adds data would get, or nothing
     * @throws IllegalStateException if the engine is closed
     */
    public Optional<String> writeRefusal() {
        return engine.writeRefusal();
    }

    /** The directory that holds the journal, or nothing if the data is in memory only. */
    public Optional<Path> directory() {
        return Optional.ofNullable(directory);
    }

    /** Waits for running commands, ends the engine's threads and releases its directory. Closing twice does no harm. */
    @Override
    public void close() {
        engine.close();
    }

    private static @Nullable Object decode(@Nullable Object reply) {
        if (reply instanceof List<?> items) {
            List<@Nullable Object> decoded = new ArrayList<>(items.size());
            items.forEach(item -> decoded.add(decode(item)));
            return decoded;
        }
        return reply instanceof byte[] bytes ? Words.text(bytes) : reply;
    }

    /** The options of an engine. */
    public static final class Builder {

        private Clock clock = Clock.systemUTC();
        private @Nullable Path directory;
        private Fsync fsync = Fsync.ALWAYS;
        private long maxMemory = Runtime.getRuntime().maxMemory() / 4;
        private long maxListpackEntries = Thresholds.STANDARD.entries();
        private long maxListpackValue = Thresholds.STANDARD.valueBytes();

        private Builder() {}

        /** The source of time for TTLs and {@code TIME}. The default is the system's clock. */
        public Builder clock(Clock clock) {
            this.clock = Objects.requireNonNull(clock, "clock");
            return this;
        }

        /**
         * Keeps the data in a journal in this directory, which is created if need be and serves one engine at a time.
         * Only the owner can read what the engine creates. By default the data is in memory only.
         */
        public Builder directory(Path directory) {
            this.directory = Objects.requireNonNull(directory, "directory");
            return this;
        }

        /** When the journal is forced to the disk. The default is {@link Fsync#ALWAYS}. */
        public Builder fsync(Fsync fsync) {
            this.fsync = Objects.requireNonNull(fsync, "fsync");
            return this;
        }

        /**
         * The heap bytes of data from which on writes that need more are refused. The default is a quarter of the heap.
         */
        public Builder maxMemory(long bytes) {
            requireAtLeast(1, bytes, "maxMemory");
            this.maxMemory = bytes;
            return this;
        }

        /** Redis's {@code hash-max-listpack-entries}: the most fields of a compact hash. The default is 512. */
        public Builder maxListpackEntries(int entries) {
            requireAtLeast(0, entries, "maxListpackEntries");
            this.maxListpackEntries = entries;
            return this;
        }

        /** Redis's {@code hash-max-listpack-value}: the longest name or value in a compact hash. The default is 64. */
        public Builder maxListpackValue(int bytes) {
            requireAtLeast(0, bytes, "maxListpackValue");
            this.maxListpackValue = bytes;
            return this;
        }

        /**
         * Starts the engine, with the data of its directory if it has one.
         *
         * @throws IllegalStateException if the directory is in use, or its journal is damaged or of a later format
         * @throws java.io.UncheckedIOException if the directory cannot be read or written
         */
        public HashEngine build() {
            Thresholds thresholds = new Thresholds(maxListpackEntries, maxListpackValue);
            return new HashEngine(new Settings(
                    clock,
                    directory,
                    fsync,
                    maxMemory,
                    thresholds,
                    ScriptLimits.standard(),
                    Storage.STANDARD_SLACK_BYTES));
        }

        private static void requireAtLeast(long least, long value, String option) {
            if (value < least) {
                throw new IllegalArgumentException(option + " must be at least " + least + ", but is " + value);
            }
        }
    }
}
