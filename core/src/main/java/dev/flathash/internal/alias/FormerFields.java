package dev.flathash.internal.alias;

import dev.flathash.internal.entity.Markers;
import dev.flathash.internal.keys.Keyspace;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.EntitySchema;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.text.Utf8;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The fields in which other versions of one class may have kept its properties, in the order in which they count. */
final class FormerFields {

    private static final byte[] NONE = {};
    private static final byte[] MARK = {'1'};

    /** Former fields slow a read by a tenth. So after this many reads that needed none, they are left out. */
    private static final int READS_TO_LEAVE_OUT = 1000;

    private final AtomicInteger completeReads = new AtomicInteger();
    private final Keyspace keyspace;
    private final List<Former> formers = new ArrayList<>();
    private final byte[][] fields;
    private final List<Former> aliases;

    FormerFields(EntityModel<?> model, Keyspace keyspace) {
        this.keyspace = keyspace;
        EntitySchema schema = new EntitySchema(model);
        for (MappedProperty property : model.properties()) {
            boolean marked = !property.equals(model.id())
                    && property.mayBeLong(model.limits().maxValueBytes());
            for (byte[] name : property.names()) {
                boolean alias = !Arrays.equals(name, property.field());
                if (alias) {
                    formers.add(new Former(property, name, null));
                }
                byte[] marker = EntitySchema.markerOf(name);
                if (marked && (alias || property.spill() == null) && schema.propertyOf(marker) == null) {
                    formers.add(new Former(property, marker, name));
                }
            }
        }
        this.fields = formers.stream().map(Former::field).toArray(byte[][]::new);
        this.aliases = formers.stream().filter(former -> former.marks() == null).toList();
    }

    boolean isEmpty() {
        return formers.isEmpty();
    }

    boolean hasAliases() {
        return !aliases.isEmpty();
    }

    boolean isOf(byte[] key) {
        return keyspace.contains(key);
    }

    byte[][] after(byte[][] others) {
        if (completeReads.get() >= READS_TO_LEAVE_OUT) {
            return others;
        }
        byte[][] all = Arrays.copyOf(others, others.length + fields.length);
        System.arraycopy(fields, 0, all, others.length, fields.length);
        return all;
    }

    /**
     * Takes the reply to a whole read, in which the former fields start at {@code first} unless they were left out.
     * Returns null if it has a marker to follow, or needs those fields and lacks them.
     */
    @Nullable
    Reply resolve(Reply reply, int first) {
        if (isComplete(reply)) {
            if (reply.size() > first) {
                completeReads.incrementAndGet();
            }
            return reply;
        }
        completeReads.set(0);
        if (reply.size() == first) {
            return null;
        }
        List<@Nullable Object> values = null;
        for (int i = 0; i < fields.length; i++) {
            byte[] value = reply.bytesAt(first + i);
            Former former = formers.get(i);
            if (former.marks() != null && Arrays.equals(value, MARK)) {
                return null;
            }
            if (former.marks() == null && value != null) {
                values = values != null ? values : valuesOf(reply, first);
                if (values.get(former.property().index()) == null) {
                    values.set(former.property().index(), value);
                }
            }
        }
        return values == null ? reply : Reply.of(values, reply.redactor());
    }

    /** A property's own field counts first. So the former fields matter only if one of those is missing. */
    private boolean isComplete(Reply reply) {
        for (Former former : formers) {
            if (reply.bytesAt(former.property().index()) == null) {
                return false;
            }
        }
        return true;
    }

    /** The arguments of {@code former-markers.lua}, or none if it is not needed. A rename depends on all markers. */
    List<byte[]> markersIn(List<Integer> hashes, Markers needed) {
        if (hashes.isEmpty()) {
            return List.of();
        }
        List<byte[]> arguments = new ArrayList<>();
        for (Former former : formers) {
            if (former.marks() != null && (hasAliases() || needed.include(former.property()))) {
                arguments.add(former.field());
            }
        }
        int markers = arguments.size();
        hashes.forEach(i -> arguments.add(Utf8.encode(i + 1)));
        arguments.add(Utf8.encode(markers));
        return markers == 0 ? List.of() : arguments;
    }

    /** Adds a group of {@code former-fields.lua} for the aliases of some hashes, if there are any. */
    void addAliases(List<Integer> hashes, List<byte[]> arguments) {
        if (!hashes.isEmpty()) {
            beginGroup(hashes, aliases, arguments);
            aliases.forEach(
                    alias -> Collections.addAll(arguments, alias.property().field(), NONE, NONE));
        }
    }

    /** Adds a group for all former fields of one hash, and the key of each string that it may have. */
    void addGroup(int hash, byte[] key, List<byte[]> arguments, List<byte[]> strings) {
        beginGroup(List.of(hash), formers, arguments);
        for (Former former : formers) {
            byte[] name = former.property().field();
            byte[] marks = former.marks();
            arguments.add(name);
            arguments.add(marks == null ? NONE : addString(key, marks, strings));
            arguments.add(marks == null || former.property().spill() == null ? NONE : addString(key, name, strings));
        }
    }

    private static void beginGroup(List<Integer> hashes, List<Former> some, List<byte[]> arguments) {
        arguments.add(Utf8.encode(hashes.size()));
        arguments.add(Utf8.encode(some.size()));
        hashes.forEach(i -> arguments.add(Utf8.encode(i + 1)));
        some.forEach(former -> arguments.add(former.field()));
    }

    private byte[] addString(byte[] key, byte[] field, List<byte[]> strings) {
        strings.add(keyspace.companion(key, field));
        return Utf8.encode(strings.size());
    }

    private static List<@Nullable Object> valuesOf(Reply reply, int size) {
        List<@Nullable Object> values = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            values.add(reply.bytesAt(i));
        }
        return values;
    }

    /**
     * An alias, or the marker of a long value.
     *
     * @param marks for a marker, the name that its string is stored under
     */
    private record Former(MappedProperty property, byte[] field, byte @Nullable [] marks) {}
}
