package dev.flathash.engine.internal.script;

import dev.flathash.engine.CommandException;
import dev.flathash.engine.internal.command.Command.Keys;
import dev.flathash.engine.internal.command.CommandTable;
import dev.flathash.engine.internal.command.Replies;
import dev.flathash.engine.internal.keyspace.Transaction;
import dev.flathash.engine.internal.text.Words;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** {@code EVAL}, {@code EVALSHA} and {@code SCRIPT}. LuaJ is not loaded until the first script arrives. */
public final class ScriptCommands {

    /** As in Redis, scripts that came by {@code EVAL} make room for newer ones, and loaded scripts stay. */
    private static final int MAX_EVALUATED = 500;

    private final CommandTable commands;
    private final ScriptLimits limits;
    private final Map<Digest, Script> scripts = new ConcurrentHashMap<>();
    private final Deque<Digest> evictable = new ArrayDeque<>();

    private ScriptCommands(CommandTable commands, ScriptLimits limits) {
        this.commands = commands;
        this.limits = limits;
    }

    public static void register(CommandTable table, ScriptLimits limits) {
        ScriptCommands scripts = new ScriptCommands(table, limits);
        table.add("eval", -3, Keys.DECLARED, scripts::evaluate);
        table.add("evalsha", -3, Keys.DECLARED, scripts::evaluateCached);
        table.add("script|load", 3, Keys.ENGINE, (tx, words) -> scripts.load(words[2]));
        table.add("script|exists", -3, Keys.ENGINE, (tx, words) -> scripts.exist(words));
        table.add("script|flush", -2, Keys.ENGINE, (tx, words) -> scripts.flush(words));
    }

    static String sha1(byte[] bytes) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(bytes));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has SHA-1", e);
        }
    }

    private @Nullable Object evaluate(Transaction tx, byte[][] words) {
        String sha = sha1(words[1]);
        Digest digest = new Digest(Words.bytes(sha));
        Script script = scripts.get(digest);
        if (script == null) {
            script = Script.compile(words[1], sha);
            keepForNow(digest, script);
        }
        return script.run(commands, tx, words, limits);
    }

    private @Nullable Object evaluateCached(Transaction tx, byte[][] words) {
        Script script = find(words[1]);
        if (script == null) {
            throw new CommandException("NOSCRIPT No matching script. Please use EVAL.");
        }
        return script.run(commands, tx, words, limits);
    }

    private @Nullable Script find(byte[] sha) {
        Script script = scripts.get(new Digest(sha));
        return script != null ? script : scripts.get(new Digest(Words.bytes(Words.keyword(sha))));
    }

    private List<Long> exist(byte[][] words) {
        return Arrays.stream(words, 2, words.length)
                .map(sha -> Replies.flag(find(sha) != null))
                .toList();
    }

    private synchronized void keepForNow(Digest digest, Script script) {
        if (scripts.putIfAbsent(digest, script) == null) {
            evictable.addLast(digest);
        }
        if (evictable.size() > MAX_EVALUATED) {
            scripts.remove(evictable.removeFirst());
        }
    }

    private synchronized byte[] load(byte[] source) {
        String sha = sha1(source);
        Digest digest = new Digest(Words.bytes(sha));
        scripts.computeIfAbsent(digest, absent -> Script.compile(source, sha));
        evictable.remove(digest);
        return Words.bytes(sha);
    }

    private synchronized String flush(byte[][] words) {
        if (!Replies.endsWithFlushMode(words, 2)) {
            throw new CommandException("ERR SCRIPT FLUSH only support SYNC|ASYNC option");
        }
        scripts.clear();
        evictable.clear();
        return Replies.OK;
    }

    /** A SHA-1 in hexadecimal. Its first digits are random enough for a hash code. */
    private record Digest(byte[] digits) {

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Digest that && Arrays.equals(digits, that.digits);
        }

        @Override
        public int hashCode() {
            return digits.length < 3 ? 0 : (digits[0] * 31 + digits[1]) * 31 + digits[2];
        }
    }
}
