package dev.flathash.engine.internal.runtime;

import dev.flathash.engine.internal.command.CommandTable;
import dev.flathash.engine.internal.journal.Snapshot;
import dev.flathash.engine.internal.journal.Storage;
import dev.flathash.engine.internal.keyspace.Keyspace;
import dev.flathash.engine.internal.script.ScriptCommands;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A running engine: the keyspace, its commands, its journal and its background work. */
public final class Engine implements AutoCloseable {

    private static final Duration TICK = Duration.ofMillis(100);

    /** Leaves the rest of a second for the fsync itself. */
    private static final Duration FSYNC_PAUSE = Duration.ofMillis(900);

    private final Keyspace keyspace;
    private final CommandTable commands;
    private final @Nullable Storage storage;
    private final BackgroundTasks tasks = new BackgroundTasks();

    public Engine(Settings settings) {
        keyspace = new Keyspace(settings.clock()::millis, settings.thresholds(), settings.maxMemory());
        commands = new CommandTable(keyspace);
        ScriptCommands.register(commands, settings.scriptLimits());
        Path directory = settings.directory();
        storage = directory == null
                ? null
                : Storage.open(directory, settings.fsync(), settings.journalSlackBytes(), keyspace);
        tasks.repeat("expiry", TICK, keyspace::removeExpired);
        if (storage != null) {
            tasks.repeat("compaction", TICK, storage::compactIfDue);
            tasks.repeat("fsync", FSYNC_PAUSE, storage::sync);
            tasks.repeat("lock", TICK, storage::renewLock);
        }
    }

    public @Nullable Object execute(byte[][] words) {
        return execute(words, true);
    }

    public @Nullable Object execute(byte[][] words, boolean awaitDurable) {
        if (words.length == 0) {
            throw new IllegalArgumentException("A command needs at least its name");
        }
        return commands.execute(words, awaitDurable);
    }

    /** Answers after closing too, so a caller always learns that its earlier writes are safe. */
    public void awaitDurable() {
        if (storage != null) {
            storage.awaitDurable();
        }
    }

    public Optional<String> writeRefusal() {
        Optional<String> ofMemory = keyspace.writeRefusal();
        return storage == null ? ofMemory : storage.writeRefusal().or(() -> ofMemory);
    }

    public long exportSnapshot(Path file) {
        if (storage != null) {
            storage.refuseOwnFile(file);
        }
        return Snapshot.export(keyspace, file);
    }

    @Override
    public synchronized void close() {
        if (!keyspace.isOpen()) {
            return;
        }
        keyspace.close();
        tasks.close();
        if (storage != null) {
            storage.close();
        }
    }
}
