package dev.flathash.internal.index;

import static java.util.Objects.requireNonNull;

import dev.flathash.HashIndex;
import dev.flathash.internal.entity.Address;
import dev.flathash.internal.entity.Change;
import dev.flathash.internal.entity.Edit;
import dev.flathash.internal.entity.PendingChange;
import dev.flathash.internal.entity.Step;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.text.Utf8;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataRetrievalFailureException;

/**
 * What one change does to one index, over the attempts of its write.
 *
 * <p>A member may depend on what is stored: for an increment, and for a change that writes only one of a value and its
 * group. It is then worked out from the bytes that are expected there, the "start". If the script finds other
 * bytes, it refuses the change.
 */
final class IndexEdit {

    private static final byte[] NONE = {};
    private static final byte[] MISSING = {'-'};
    private static final byte[] EQUALS = {'='};
    private static final byte[] IF_EXISTS = {'+'};
    private static final byte[] REFUSED = {'!'};
    private static final byte[] TO_KEEP = {'~'};
    private static final byte[] REQUIRED = {'!'};
    private static final byte[] UNLESS_NEW = {'?'};

    private final Index index;
    private final Address address;
    private final Mode mode;
    private final boolean claims;
    private final FieldEdit value;
    private final FieldEdit group;

    private @Nullable StoredValues start;
    private @Nullable StoredValues after;
    private byte @Nullable [] valueKey;
    private @Nullable DataRetrievalFailureException unreadable;

    /** Whether the start is what the change gives a new entity, so that it also holds if there is none yet. */
    private boolean mayBeNew;

    /** Whether the start is only a guess, as the store has not been asked. */
    private boolean guessed;

    /** Whether to add no member ahead of the change, since the entity probably keeps the one that it has. */
    private boolean optimistic;

    private @Nullable Member member;
    private @Nullable Member rival;
    private boolean secondClaim;

    private IndexEdit(Index index, Address address, Mode mode, boolean claims, FieldEdit value, FieldEdit group) {
        this.index = index;
        this.address = address;
        this.mode = mode;
        this.claims = claims;
        this.value = value;
        this.group = group;
    }

    /** Starts a build's edit, for the bytes that it has read. */
    static IndexEdit stamping(IndexedValue held) {
        Index index = held.index();
        IndexEdit edit = new IndexEdit(
                index,
                held.address(),
                Mode.STAMP,
                false,
                index.isOnId() ? FieldEdit.NO_FIELD : FieldEdit.KEPT,
                index.grouping() == null ? FieldEdit.NO_FIELD : FieldEdit.KEPT);
        edit.startFrom(held.stored());
        return edit;
    }

    /** Works out what a change does to each index of its type. */
    static List<IndexEdit> of(Change change, List<Index> indexes) {
        List<IndexEdit> edits = new ArrayList<>();
        for (Index index : indexes) {
            Grouping grouping = index.grouping();
            FieldEdit value = index.isOnId() ? FieldEdit.NO_FIELD : FieldEdit.of(change, index.property());
            FieldEdit group = grouping == null ? FieldEdit.NO_FIELD : FieldEdit.of(change, grouping.property());
            Mode mode = modeOf(change, value, group);
            if (mode == null) {
                continue;
            }
            // A copy records a value that is stored already, so it may not be refused as a duplicate.
            boolean claims = index.kind() == HashIndex.Kind.UNIQUE && change.intent() != Change.Intent.COPY;
            IndexEdit edit = new IndexEdit(index, change.address(), mode, claims, value, group);
            if (mode != Mode.DELETE && !(change.intent() == Change.Intent.UPDATE && edit.dependsOnStart())) {
                edit.startFrom(null);
                edit.guessed = true;
            }
            edit.optimistic =
                    change.intent() != Change.Intent.CREATE && (mode == Mode.SET_IF_CHANGED || mode == Mode.SET_IF_NEW);
            if (mode != Mode.SET_IF_NEW || edit.valueKey != null) {
                edits.add(edit);
            }
        }
        return edits;
    }

    private static @Nullable Mode modeOf(Change change, FieldEdit value, FieldEdit group) {
        boolean writes = value.writes() || group.writes();
        return switch (change.intent()) {
            case DELETE -> Mode.DELETE;
            case UPDATE -> writes ? Mode.SET : null;
            case CREATE, SAVE, COPY -> {
                if (!writes && (value.reads() || group.reads())) {
                    yield Mode.SET_IF_NEW;
                }
                yield change.intent() == Change.Intent.SAVE ? Mode.SET_IF_CHANGED : Mode.SET;
            }
        };
    }

    Index index() {
        return index;
    }

    Address address() {
        return address;
    }

    Mode mode() {
        return mode;
    }

    boolean claims() {
        return claims;
    }

    /** Names this entity's value in this index. */
    ByteBuffer target() {
        return ByteBuffer.wrap(Utf8.join(index.stampField(), address.key()));
    }

    boolean isIncrement() {
        return value.increment() != null || group.increment() != null;
    }

    boolean dependsOnStart() {
        return mode != Mode.DELETE && mode != Mode.SET_IF_NEW && (value.reads() || group.reads());
    }

    /** Works the member out from the bytes that the change is likely to find, or from null for no entity. */
    void startFrom(@Nullable StoredValues found) {
        mayBeNew = found == null;
        guessed = false;
        start = found != null ? found : new StoredValues(value.given(), group.given());
        after = new StoredValues(value.applyTo(start.value()), group.applyTo(start.group()));
        valueKey = null;
        unreadable = null;
        try {
            valueKey = isIncrement() && sum() == null ? null : index.readKey(after, address);
        } catch (DataRetrievalFailureException failure) {
            unreadable = failure;
        }
    }

    /** Why the value or group that the change keeps is unreadable. The entity would drop out of the index. */
    Optional<DataRetrievalFailureException> unreadable() {
        return Optional.ofNullable(unreadable).filter(failure -> index.grouping() != null && dependsOnStart());
    }

    /** Forgets a guessed start, so that it is read before the next attempt. */
    void dropGuess() {
        start = guessed && dependsOnStart() ? null : start;
    }

    boolean lacksStart() {
        return start == null && dependsOnStart();
    }

    @Nullable
    StoredValues start() {
        return start;
    }

    /** What the change makes of its start. */
    @Nullable
    StoredValues after() {
        return after;
    }

    /** The step that makes an increment of a {@code double} store exactly the sum that its member has. */
    Optional<Edit> exactSum() {
        Edit.Add add = value.increment() != null ? value.increment() : group.increment();
        byte[] sum = sum();
        return add == null || sum == null || add.property().codec().type() != Double.class
                ? Optional.empty()
                : Optional.of(new Edit.ScriptStep(Step.SUM, add.property().field(), sum, List.of()));
    }

    private byte @Nullable [] sum() {
        return after == null ? null : value.increment() != null ? after.value() : after.group();
    }

    void requireMember() {
        optimistic = false;
    }

    boolean needsMember() {
        return valueKey != null && !optimistic;
    }

    /** Starts an attempt, with a new member if it needs one. */
    void begin(long deadline) {
        member = valueKey != null && !optimistic
                ? Member.of(index, valueKey, address, Stamp.create(deadline, valueKey))
                : null;
        rival = null;
        secondClaim = false;
    }

    Optional<Member> member() {
        return Optional.ofNullable(member);
    }

    /** In a write that is made all or none, a value that one entity claims is taken for the others. */
    static void refuseSecondClaims(List<IndexEdit> edits) {
        Map<List<Object>, Address> claimed = new HashMap<>();
        for (IndexEdit edit : edits) {
            if (edit.claims && edit.member != null) {
                Address first = claimed.computeIfAbsent(
                        List.of(edit.index, ByteBuffer.wrap(edit.member.valueKey())), value -> edit.address);
                edit.secondClaim = !Arrays.equals(first.key(), edit.address.key());
            }
        }
    }

    /** Makes the script refuse the change, because this other member already had the unique value. */
    void refuseFor(byte[] other) {
        rival = new Member(index, other);
    }

    /** The member that holds the claimed value, or null if another change of this write claims it. */
    @Nullable
    Member rival(byte @Nullable [] found) {
        return secondClaim ? null : found != null ? new Member(index, found) : rival;
    }

    /** Adds this index's arguments of {@code shared/stamps.lua}, and what else it needs to the attempt. */
    void addTo(List<byte[]> arguments, PendingChange attempt, boolean apart) {
        MappedProperty.Spill spill = index.property().spill();
        boolean mayKeep = mode == Mode.SET_IF_CHANGED && valueKey != null;
        Member toAdd = apart ? null : member;
        byte[] shard = toAdd == null ? NONE : toAdd.shard();
        arguments.add(index.stampField());
        arguments.add(index.valueField());
        arguments.add(spill == null ? NONE : Utf8.encode(spill.number()));
        arguments.add(expected(value, start == null ? null : start.value(), mayKeep));
        arguments.add(index.groupField());
        arguments.add(expected(group, start == null ? null : start.group(), mayKeep));
        arguments.add(mode == Mode.SET_IF_NEW ? IF_EXISTS : mayKeep ? Stamp.suffix(requireNonNull(valueKey)) : NONE);
        arguments.add(member == null ? NONE : member.bytes());
        arguments.add(
                secondClaim || rival != null ? REFUSED : claims && toAdd != null ? Utf8.encode(toAdd.idStart()) : NONE);
        arguments.add(shard);
        if (toAdd != null) {
            attempt.declare(shard);
        }
    }

    private byte[] expected(FieldEdit field, byte @Nullable [] before, boolean mayKeep) {
        if (field.reads() && dependsOnStart()) {
            return expected(mayBeNew ? UNLESS_NEW : REQUIRED, before);
        }
        return field.writes() && mayKeep ? expected(TO_KEEP, field.given()) : NONE;
    }

    private static byte[] expected(byte[] need, byte @Nullable [] stored) {
        return stored == null ? Utf8.join(need, MISSING) : Utf8.join(need, EQUALS, stored);
    }

    /** The member that a write has made obsolete, from the stamp and the values that its script found. */
    Optional<Member> replaced(byte @Nullable [] oldStamp, StoredValues old) {
        if (oldStamp == null || !Stamp.isValid(oldStamp)) {
            return Optional.empty();
        }
        try {
            return Optional.ofNullable(index.readKey(old, address))
                    .map(key -> Member.of(index, key, address, oldStamp));
        } catch (DataRetrievalFailureException leftToTheSweeper) {
            return Optional.empty();
        }
    }

    /** What a change does to the member. */
    enum Mode {
        /** It replaces the member. */
        SET,
        /** It sets the value, and keeps member and stamp if that is stored and stamped already. */
        SET_IF_CHANGED,
        /** It sets the value only if it creates the entity. */
        SET_IF_NEW,
        /** It only stamps a value that a build has read, and is refused if that value has changed. */
        STAMP,
        /** It deletes the entity. */
        DELETE
    }
}
