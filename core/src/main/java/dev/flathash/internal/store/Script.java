package dev.flathash.internal.store;

import dev.flathash.internal.text.Digests;
import dev.flathash.internal.text.Utf8;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A Lua script, with the digest by which a server knows it. */
public final class Script {

    private final byte[] source;
    private final byte[] digest;
    private final boolean expendable;
    private final Map<Script, Script> byPrelude = new ConcurrentHashMap<>();

    /** With {@code expendable}, every call is {@linkplain ScriptCall#expendable() expendable}. */
    public Script(String source, boolean expendable) {
        this.expendable = expendable;
        this.source = Utf8.encode(source);
        this.digest = Utf8.encode(HexFormat.of().formatHex(Digests.of("SHA-1").digest(this.source)));
    }

    /** Starts a call that may write, on keys that share a slot. */
    public ScriptCall call(byte[]... keys) {
        return new ScriptCall(this, List.of(keys), true);
    }

    /**
     * Starts a call that changes no data, though it may renew a lifetime. It does not wait for the disk, and it
     * invalidates no copy in a near cache.
     */
    public ScriptCall read(byte[]... keys) {
        return new ScriptCall(this, List.of(keys), false);
    }

    /** Returns the script that runs a prelude and then this one. */
    Script after(Script prelude) {
        return byPrelude.computeIfAbsent(
                prelude, first -> new Script(Utf8.decode(first.source) + "\n" + Utf8.decode(source), expendable));
    }

    boolean isExpendable() {
        return expendable;
    }

    byte[] source() {
        return source;
    }

    byte[] digest() {
        return digest;
    }
}
