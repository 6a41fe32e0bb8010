package dev.flathash.internal.alias;

import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.entity.FieldResolver;
import dev.flathash.internal.entity.Markers;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.text.Utf8;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Puts {@code former-fields.lua} before the scripts of the types that have {@link FormerFields}. So no other script
 * knows of aliases, and a rename shares the atomic step of the write that meets it.
 *
 * <p>A script must declare its keys, and a cluster delays a call that names a missing key while its slot moves. So the
 * first call names no former overflow key, and has {@code former-markers.lua} look for markers. Only if that meets one
 * is the call declined, and sent again with those keys.
 */
public final class Aliases implements FieldResolver {

    private static final Script FIELDS = Bundle.script("former-fields");
    private static final Script MARKERS = Bundle.script("former-markers");
    private static final Script REMOVE = Bundle.script("former-remove");

    private final Map<Class<?>, FormerFields> byClass = new ConcurrentHashMap<>();
    private final List<FormerFields> types = new CopyOnWriteArrayList<>();
    private final List<FormerFields> aliased = new CopyOnWriteArrayList<>();

    /** Must be called before any command for the type is sent. */
    public void register(EntityType<?> type) {
        FormerFields formers = new FormerFields(type.model(), type.scope().keyspace());
        if (!formers.isEmpty() && byClass.putIfAbsent(type.model().type(), formers) == null) {
            types.add(formers);
            if (formers.hasAliases()) {
                aliased.add(formers);
            }
        }
    }

    @Override
    public ScriptCall resolve(ScriptCall call, Markers needed) {
        if (needed.isEmpty() && aliased.isEmpty()) {
            return call;
        }
        ScriptCall resolved = aliased.isEmpty() ? call : withAliases(call);
        // Each type has a prelude of its own, as its former marker may be a current one of another type.
        for (FormerFields type : types) {
            List<byte[]> markers = type.markersIn(hashesOf(type, call), needed);
            if (!markers.isEmpty()) {
                resolved = resolved.after(MARKERS, List.of(), markers).ifDeclined(() -> withStrings(call));
            }
        }
        return resolved;
    }

    @Override
    public ScriptCall removeReplaced(byte[] key) {
        return withStrings(REMOVE.call(key));
    }

    @Override
    public byte[][] fieldsToRead(EntityModel<?> model, byte[][] fields) {
        FormerFields formers = byClass.get(model.type());
        return formers == null ? fields : formers.after(fields);
    }

    @Override
    public @Nullable Reply resolve(EntityModel<?> model, byte[][] fields, Reply reply) {
        FormerFields formers = byClass.get(model.type());
        return formers == null || reply.failure() != null ? reply : formers.resolve(reply, fields.length);
    }

    private ScriptCall withAliases(ScriptCall call) {
        List<byte[]> arguments = new ArrayList<>();
        for (FormerFields type : aliased) {
            type.addAliases(hashesOf(type, call), arguments);
        }
        return arguments.isEmpty() ? call : afterFields(call, List.of(), arguments);
    }

    private ScriptCall withStrings(ScriptCall call) {
        List<byte[]> arguments = new ArrayList<>();
        List<byte[]> strings = new ArrayList<>();
        for (FormerFields type : types) {
            for (int i : hashesOf(type, call)) {
                type.addGroup(i, call.keys().get(i), arguments, strings);
            }
        }
        return afterFields(call, strings, arguments);
    }

    private static ScriptCall afterFields(ScriptCall call, List<byte[]> strings, List<byte[]> groups) {
        groups.add(Utf8.encode(strings.size()));
        return call.after(FIELDS, strings, groups);
    }

    /** Where the hashes of a type stand among the keys of a call. One that comes twice is given once. */
    private static List<Integer> hashesOf(FormerFields type, ScriptCall call) {
        List<byte[]> keys = call.keys();
        if (keys.size() == 1) {
            return type.isOf(keys.get(0)) ? List.of(0) : List.of();
        }
        List<Integer> hashes = new ArrayList<>();
        Set<ByteBuffer> seen = new HashSet<>();
        for (int i = 0; i < keys.size(); i++) {
            if (type.isOf(keys.get(i)) && seen.add(ByteBuffer.wrap(keys.get(i)))) {
                hashes.add(i);
            }
        }
        return hashes;
    }
}
