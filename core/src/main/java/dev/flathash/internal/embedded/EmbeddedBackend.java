package dev.flathash.internal.embedded;

import dev.flathash.engine.CommandException;
import dev.flathash.engine.HashEngine;
import dev.flathash.internal.store.Backend;
import dev.flathash.internal.store.Command;
import dev.flathash.internal.store.Failure;
import dev.flathash.internal.store.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs commands on a {@link HashEngine}, which stays its creator's to close. */
public final class EmbeddedBackend implements Backend {

    private final HashEngine engine;

    public EmbeddedBackend(HashEngine engine) {
        this.engine = engine;
    }

    @Override
    public String name() {
        return "embedded";
    }

    /**
     * Waits for the disk once, after the last command. A durable command that changed nothing waits too, as its reply
     * may rest on another caller's write that is not on the disk yet: a receipt, say.
     */
    @Override
    public List<@Nullable Object> sendAll(List<Command> commands) {
        List<@Nullable Object> replies = new ArrayList<>(commands.size());
        boolean durable = false;
        for (int i = 0; i < commands.size(); i++) {
            Command command = commands.get(i);
            replies.add(execute(command));
            durable |= command.durable();
        }
        Failure notForced = durable ? sync() : null;
        if (notForced != null) {
            for (int i = 0; i < commands.size(); i++) {
                if (commands.get(i).durable() && !(replies.get(i) instanceof Failure)) {
                    replies.set(i, notForced);
                }
            }
        }
        return replies;
    }

    @Override
    public List<Node> masters() {
        return List.of(this);
    }

    @Override
    public String version() {
        return "flathash "
                + Objects.requireNonNullElse(HashEngine.class.getPackage().getImplementationVersion(), "unknown");
    }

    @Override
    public Optional<String> writeRefusal(byte[] absentKey) {
        return engine.writeRefusal();
    }

    @Override
    public void close() {}

    private @Nullable Object execute(Command command) {
        try {
            return engine.executeNoSync(command.words());
        } catch (CommandException ex) {
            return new Failure.Rejected(String.valueOf(ex.getMessage()));
        } catch (IllegalStateException closed) {
            return new Failure.NotSent(closed);
        }
    }

    private @Nullable Failure sync() {
        try {
            engine.sync();
            return null;
        } catch (CommandException ex) {
            return new Failure.Rejected(String.valueOf(ex.getMessage()));
        }
    }
}
