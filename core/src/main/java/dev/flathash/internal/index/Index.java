package dev.flathash.internal.index;

import static java.util.Objects.requireNonNull;

import dev.flathash.HashIndex;
import dev.flathash.internal.entity.Address;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.entity.Markers;
import dev.flathash.internal.keys.HashTags;
import dev.flathash.internal.mapping.DeclaredDefault;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.text.Digests;
import dev.flathash.internal.text.Utf8;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataRetrievalFailureException;

/**
 * One declared index: its keys, and how a stored value becomes a member. A digest of its definition is in every name,
 * so two versions of an application that define it differently keep two indexes.
 */
public final class Index {

    /** An equality index keeps a digest in place of a longer key. */
    static final int LONGEST_PLAIN_KEY = 40;

    static final int DIGEST_BYTES = 16;

    /** In an ordered index, one of these follows the key of a group. */
    private static final byte[] NULL = {0};

    private static final byte[] PRESENT = {1};

    private final EntityType<?> type;
    private final MappedProperty property;
    private final HashIndex declared;
    private final @Nullable Grouping grouping;
    private final ValueKeys values;
    private final IdKeys ids;
    private final byte[] stampField;
    private final List<byte[]> shards;
    private final boolean oneHashTag;

    /** Takes a declaration that has passed {@link IndexRules}. */
    Index(EntityType<?> type, MappedProperty property, HashIndex declared, @Nullable Grouping grouping) {
        this.type = type;
        this.property = property;
        this.declared = declared;
        this.grouping = grouping;
        this.values = isOrdered()
                ? ValueKeys.forOrder(property, declared.ignoreCase()).orElseThrow()
                : ValueKeys.forEquality(property, declared.ignoreCase());
        this.ids = new IdKeys(type);
        String digest = HexFormat.of().formatHex(Digests.sha256(Utf8.encode(definition() + groupDefinition())), 0, 4);
        this.stampField = ShardNames.stampField(digest);
        ShardNames names = new ShardNames(type.scope().keyspace());
        this.shards = IntStream.range(0, declared.shards())
                .mapToObj(shard -> names.of(name(), grouping == null ? null : grouping.name(), digest, shard))
                .toList();
        String prefix = type.scope().keyspace().prefix();
        this.oneHashTag = HashTags.hashed(Utf8.encode(prefix + "a")).equals(HashTags.hashed(Utf8.encode(prefix + "b")));
    }

    public MappedProperty property() {
        return property;
    }

    /** The property that it is within, if any. */
    public @Nullable Grouping grouping() {
        return grouping;
    }

    /** Tells whether a property is its value or its group. */
    public boolean isMadeOf(MappedProperty other) {
        return property.equals(other)
                || (grouping != null && grouping.property().equals(other));
    }

    /**
     * Tells whether it also has members for null values, and so for every entity of a group. That is impossible if a
     * value can expire, or if its default is computed.
     */
    public boolean hasWholeGroups() {
        DeclaredDefault missing = property.declaredDefault();
        return grouping != null
                && isOrdered()
                && property.lifetime() == null
                && (missing == null || !missing.isComputed());
    }

    /** The name that it is stored under. */
    String name() {
        return declared.name().isEmpty() ? Utf8.decode(property.field()) : declared.name();
    }

    public HashIndex.Kind kind() {
        return declared.value();
    }

    public boolean isOrdered() {
        return kind() == HashIndex.Kind.ORDERED;
    }

    public boolean ignoresCase() {
        return declared.ignoreCase();
    }

    public IdKeys ids() {
        return ids;
    }

    /** The bytes that stand for a value in a member, after those of any group. */
    public byte[] keyOf(Object value) {
        byte[] key = values.of(value);
        if (isOrdered()) {
            return key;
        }
        return key.length <= LONGEST_PLAIN_KEY
                ? Utf8.join(new byte[] {0}, key)
                : Utf8.join(new byte[] {1}, digestOf(key));
    }

    /** What the keys of a group's values start with. */
    public byte[] prefixOf(Object group) {
        byte[] key = requireNonNull(grouping).keyOf(group);
        return isOrdered() ? Utf8.join(key, PRESENT) : key;
    }

    /** The key of a group's null values, which stand just before its others. */
    public byte[] nullKeyOf(Object group) {
        return Utf8.join(requireNonNull(grouping).keyOf(group), NULL);
    }

    /** The key of an entity with these values, or null if it has no member. */
    public byte @Nullable [] keyAmong(@Nullable Object[] entity) {
        return keyOf(
                entity[property.index()],
                grouping == null ? null : entity[grouping.property().index()]);
    }

    /**
     * The key of the values that {@code findById} would read from these bytes, or null if they have no member.
     *
     * @throws DataRetrievalFailureException if they cannot be read
     */
    byte @Nullable [] readKey(StoredValues stored, Address address) {
        return keyOf(
                read(stored.value(), address),
                grouping == null ? null : grouping.property().decode(stored.group(), address.key()));
    }

    private byte @Nullable [] keyOf(@Nullable Object value, @Nullable Object group) {
        if (group == null) {
            return value == null || grouping != null ? null : keyOf(value);
        }
        if (value == null) {
            return hasWholeGroups() ? nullKeyOf(group) : null;
        }
        return Utf8.join(prefixOf(group), keyOf(value));
    }

    @Nullable
    Object read(byte @Nullable [] stored, Address address) {
        return isOnId() ? address.id() : property.decode(stored, address.key());
    }

    boolean isOnId() {
        return property.equals(type.model().id());
    }

    /** The field that scripts compare. The id is in the key, and so has none. */
    byte[] valueField() {
        return isOnId() ? new byte[0] : property.field();
    }

    /** The field of the group, or empty. */
    byte[] groupField() {
        return grouping == null ? new byte[0] : grouping.property().field();
    }

    /** Lets a script find the value, the group and the id wherever a version of the class has stored them. */
    ScriptCall resolve(ScriptCall call) {
        return type.fields()
                .resolve(
                        call,
                        grouping == null
                                ? Markers.of(property)
                                : Markers.of(property).and(grouping.property()));
    }

    EntityType<?> type() {
        return type;
    }

    byte[] stampField() {
        return stampField;
    }

    /** Tells whether the key prefix has a hash tag, which puts every entity and every shard in one slot. */
    boolean hasOneHashTag() {
        return oneHashTag;
    }

    List<byte[]> shards() {
        return shards;
    }

    /** Tells whether members are spread by their ids, so that every query reads all shards. */
    boolean spreadsById() {
        return isOrdered() && grouping == null;
    }

    /** Takes the key of an id if it {@link #spreadsById}, and else of a value. An ordered group lies in one shard. */
    byte[] shardOf(byte[] key) {
        byte[] hashed = Digests.sha256(isOrdered() && grouping != null ? Grouping.keyAtStartOf(key) : key);
        return shards.get(Integer.remainderUnsigned(ByteBuffer.wrap(hashed).getInt(), shards.size()));
    }

    /** Ends a sentence that starts with the property's name and "is". */
    String uniqueness() {
        return grouping == null
                ? "unique"
                : "unique within " + grouping.property().name();
    }

    /** Names the property for a message. */
    @Override
    public String toString() {
        return type.model().describe(property);
    }

    /**
     * What decides which members an entity has. A declared default is left out: one such as {@code LocalDate.now()}
     * would give two instances of the same application two indexes.
     */
    private String definition() {
        Class<?> boxed = property.codec().type();

        return String.join(
                "\n",
                name(),
                kind().name(),
                Boolean.toString(declared.ignoreCase()),
                Integer.toString(declared.shards()),
                family(boxed),
                family(type.model().id().codec().type()),
                isOrdered() && boxed.isEnum()
                        ? Arrays.stream(boxed.getEnumConstants())
                                .map(each -> ((Enum<?>) each).name())
                                .toList()
                                .toString()
                        : "",
                property.type().isPrimitive() && !isOnId() ? "primitive" : "",
                property.spill() != null ? "overflow" : "");
    }

    private String groupDefinition() {
        return grouping == null
                ? ""
                : String.join(
                        "\n",
                        "\nwithin",
                        grouping.name(),
                        Boolean.toString(grouping.ignoresCase()),
                        family(grouping.property().codec().type()),
                        grouping.property().type().isPrimitive() ? "primitive" : "",
                        hasWholeGroups() ? "nulls" : "");
    }

    /** The application's own types are named by their stored form, so renaming a class keeps its index. */
    private static String family(Class<?> type) {
        return type.getName().startsWith("java.") && !type.isEnum() ? type.getSimpleName() : "";
    }

    static byte[] digestOf(byte[] key) {
        return Arrays.copyOf(Digests.sha256(key), DIGEST_BYTES);
    }
}
