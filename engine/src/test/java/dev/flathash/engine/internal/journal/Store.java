package dev.flathash.engine.internal.journal;

import dev.flathash.engine.Fsync;
import dev.flathash.engine.differential.Peer;
import dev.flathash.engine.internal.command.CommandTable;
import dev.flathash.engine.internal.keyspace.Keyspace;
import dev.flathash.engine.internal.script.ScriptCommands;
import dev.flathash.engine.internal.script.ScriptLimits;
import dev.flathash.engine.internal.value.Thresholds;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Arrays;
import java.util.List;

/** An engine without background work, on a disk that a test can hold up or break. */
final class Store implements Peer, AutoCloseable {

    /** Runs before an operation on a file. */
    interface Hook {
        void run(Path file) throws IOException;
    }

    final Storage storage;
    volatile Hook beforeOpen = file -> {};
    volatile Hook beforeWrite = file -> {};
    volatile Hook beforeSync = file -> {};

    private final Keyspace keyspace;
    private final CommandTable commands;

    Store(Path directory, Fsync fsync, Clock clock) {
        keyspace = new Keyspace(clock::millis, Thresholds.STANDARD, Long.MAX_VALUE);
        commands = new CommandTable(keyspace);
        ScriptCommands.register(commands, ScriptLimits.standard());
        storage = Storage.open(directory, fsync, 0, keyspace, this::open);
    }

    @Override
    public Object send(List<String> words) {
        return Peer.exchange(words, commands::execute);
    }

    @Override
    public void close() {
        keyspace.close();
        storage.close();
    }

    private JournalFile open(Path file) throws IOException {
        beforeOpen.run(file);
        return new HookedFile(file);
    }

    private final class HookedFile extends JournalFile {

        private final Path path;

        HookedFile(Path path) throws IOException {
            super(path);
            this.path = path;
        }

        /** The hook runs when half of the bytes are written, as a disk that fills up takes what still fits. */
        @Override
        void write(byte[] bytes) throws IOException {
            super.write(Arrays.copyOf(bytes, bytes.length / 2));
            beforeWrite.run(path);
            super.write(Arrays.copyOfRange(bytes, bytes.length / 2, bytes.length));
        }

        @Override
        void sync() throws IOException {
            beforeSync.run(path);
            super.sync();
        }
    }
}
