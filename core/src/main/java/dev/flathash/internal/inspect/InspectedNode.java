package dev.flathash.internal.inspect;

import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.Command;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Master;
import dev.flathash.internal.store.Reply;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.springframework.dao.PermissionDeniedDataAccessException;

/**
 * One node as a sample found it.
 *
 * @param keys how many keys of any kind it holds, or zero if it would not tell
 * @param packsFieldTtl whether a hash stays compact when a field gets a lifetime
 */
record InspectedNode(
        Master master, ServerThresholds thresholds, long keys, boolean packsFieldTtl, ListpackSize listpackSize) {

    private static final Pattern KEY_IS_GONE = Pattern.compile("'(WRONGTYPE|MOVED|ASK) ");
    private static final Pattern LACKS_NO_TOUCH = Pattern.compile("(6|7\\.0)\\..*");

    static List<InspectedNode> allOf(HashStore store, boolean askThresholds) {
        ListpackSize size = store.backendName().equals("embedded") ? ListpackSize.ENGINE : ListpackSize.REDIS;
        return store.masters().stream()
                .map(master -> of(master, askThresholds, size))
                .toList();
    }

    private static InspectedNode of(Master master, boolean askThresholds, ListpackSize listpackSize) {
        // HELLO names the product, and unlike INFO it is open to every user.
        List<Reply> replies = master.askAll(List.of(Master.command("DBSIZE"), Master.command("HELLO")));
        Reply size = replies.get(0);
        Reply hello = replies.get(1);
        // This keeps our reads from resetting idle times. It is sent for each sample, as the connection may be a new
        // one.
        if (Master.declined(hello)
                || !LACKS_NO_TOUCH.matcher(hello.at(3).text()).matches()) {
            master.ask("CLIENT", "NO-TOUCH", "ON");
        }
        boolean valkey = !Master.declined(hello) && hello.at(1).text().equals("valkey");
        ServerThresholds thresholds = askThresholds ? ServerThresholds.of(master) : ServerThresholds.ASSUMED;
        return new InspectedNode(master, thresholds, Master.declined(size) ? 0 : size.number(), !valkey, listpackSize);
    }

    static ServerThresholds lowestThresholds(List<InspectedNode> servers) {
        return ServerThresholds.lowest(servers.stream().map(InspectedNode::thresholds));
    }

    /** Sends the commands at the budget's cost. */
    List<Reply> askAll(List<Command> commands, Budget budget) {
        budget.spend(commands.size());
        return Batches.collect(commands, master::askAll);
    }

    /**
     * Tells whether a command that inspection depends on has an answer. It has none if its key was deleted, replaced or
     * moved to another node after it was listed.
     *
     * @throws PermissionDeniedDataAccessException if it was refused; without the server's words, which may hold the key
     */
    static boolean answered(Reply reply, String command) {
        if (isKeyGone(reply)) {
            return false;
        }
        if (Master.declined(reply)) {
            throw refusalOf(command);
        }
        return true;
    }

    static boolean isKeyGone(Reply reply) {
        if (!Master.declined(reply)) {
            return reply.isNull();
        }
        return KEY_IS_GONE
                .matcher(String.valueOf(Objects.requireNonNull(reply.failure()).getMessage()))
                .find();
    }

    static PermissionDeniedDataAccessException refusalOf(String command) {
        return new PermissionDeniedDataAccessException(
                "The server refused %s. Allow the Redis user that command on the keys of this keyspace."
                        .formatted(command),
                new IllegalStateException("The server's own words are left out, as they may hold a key"));
    }
}
