package dev.flathash.internal.store;

import dev.flathash.internal.text.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A script with its keys, to which arguments are added in order. It belongs to one thread. */
public final class ScriptCall {

    private static final byte[] EVAL = Utf8.encode("EVAL");
    private static final byte[] EVALSHA = Utf8.encode("EVALSHA");
    private static final byte[] DECLINED = Utf8.encode("DECLINED");
    private static final byte[] EMPTY = {};

    private final Script script;
    private final List<byte[]> keys;
    private final boolean writes;
    private final Words arguments = new Words(16);

    /** All of the script's {@code KEYS}. */
    private List<byte[]> declared;

    private boolean durable;
    private boolean withSource;
    private @Nullable Supplier<ScriptCall> fallback;

    ScriptCall(Script script, List<byte[]> keys, boolean writes) {
        this.script = script;
        this.keys = keys;
        this.declared = keys;
        this.writes = writes;
        this.durable = writes && !script.isExpendable();
    }

    /** Marks a write that may be lost in a power cut, so that it need not wait for the disk. */
    public ScriptCall expendable() {
        durable = false;
        return this;
    }

    /** Marks a read that acknowledges another call's write, so that it must wait for the disk. */
    public ScriptCall durable() {
        durable = true;
        return this;
    }

    public ScriptCall with(byte[] argument) {
        arguments.add(argument);
        return this;
    }

    public ScriptCall with(long argument) {
        return with(Utf8.encode(argument));
    }

    /** Adds a number for which zero means none. Scripts take that as an empty argument. */
    public ScriptCall withOptional(long argument) {
        return argument == 0 ? with(EMPTY) : with(argument);
    }

    public ScriptCall with(List<byte[]> more) {
        arguments.addAll(more);
        return this;
    }

    public ScriptCall with(Words more) {
        arguments.addAll(more);
        return this;
    }

    /**
     * Adds keys that the script needs, and that no {@link KeyListener} is to be told of: it only reads them, or they
     * are no hashes.
     *
     * @param position how many of the other keys come before them
     */
    public ScriptCall declare(int position, Collection<byte[]> more) {
        if (!more.isEmpty()) {
            declared = new ArrayList<>(declared);
            declared.addAll(position, more);
        }
        return this;
    }

    /**
     * Returns a copy of this call that runs a prelude first. The prelude's keys follow the call's own. So do its
     * arguments, and then the number of the call's arguments.
     */
    public ScriptCall after(Script prelude, List<byte[]> moreKeys, List<byte[]> moreArguments) {
        ScriptCall call = new ScriptCall(script.after(prelude), keys, writes);
        call.durable = durable;
        call.declared = declared;
        return call.declare(declared.size(), moreKeys)
                .with(arguments)
                .with(moreArguments)
                .with(arguments.size());
    }

    /** Names the call to send in its place if the script does nothing, and answers with the status DECLINED. */
    public ScriptCall ifDeclined(Supplier<ScriptCall> other) {
        fallback = other;
        return this;
    }

    /** The keys that the call was started with. */
    public List<byte[]> keys() {
        return keys;
    }

    /**
     * Returns the call to send after an answer, or null if the answer stands. After {@code NOSCRIPT} nothing has run,
     * so it is safe to send this call once more, with its source.
     */
    @Nullable
    ScriptCall nextAfter(@Nullable Object answer) {
        withSource = !withSource
                && answer instanceof Failure.Rejected rejected
                && rejected.error().startsWith("NOSCRIPT");
        return withSource ? this : fallback != null && isDeclined(answer) ? fallback.get() : null;
    }

    /** Some connections give a status as bytes. */
    private static boolean isDeclined(@Nullable Object answer) {
        return answer instanceof byte[] bytes ? Arrays.equals(bytes, DECLINED) : "DECLINED".equals(answer);
    }

    Command command() {
        byte[][] words = new byte[3 + declared.size() + arguments.size()][];
        words[0] = withSource ? EVAL : EVALSHA;
        words[1] = withSource ? script.source() : script.digest();
        words[2] = Utf8.encode(declared.size());
        for (int i = 0; i < declared.size(); i++) {
            words[3 + i] = declared.get(i);
        }
        arguments.copyTo(words, 3 + declared.size());
        return new Command(words, keys, writes, durable, null);
    }
}
