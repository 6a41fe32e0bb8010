package dev.flathash.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.json.JsonMembers;
import dev.flathash.internal.json.LocalDates;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.Instances;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.migrate.StringCommands.StoredString;
import dev.flathash.internal.text.Utf8;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.DataRetrievalFailureException;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.util.ObjectUtils;
import org.springframework.util.ReflectionUtils;

/**
 * One string for each entity, in a format that only the old application's serializer knows. A write does what that
 * application would: it reads the object, changes it and writes it whole.
 */
final class SerializedFormat<T> implements OldFormat {

    /** Such a field, as of {@code by lazy}, belongs to the instance that made it. */
    private static final String KOTLIN_DELEGATE = "$delegate";

    private final EntityModel<T> model;
    private final OldSerializer serializer;
    private final DropList drop;

    /** The fields that a hash does not hold, and the serializer may. */
    private final List<Field> unmapped = new ArrayList<>();

    SerializedFormat(EntityModel<T> model, OldSerializer serializer, DropList drop) {
        this.drop = drop;
        this.model = model;
        this.serializer = serializer;
        List<String> mapped =
                model.properties().stream().map(MappedProperty::name).toList();
        ReflectionUtils.doWithFields(
                model.type(),
                unmapped::add,
                field -> !Modifier.isStatic(field.getModifiers())
                        && !mapped.contains(field.getName())
                        && !field.getName().endsWith(KOTLIN_DELEGATE));
        unmapped.forEach(ReflectionUtils::makeAccessible);
    }

    @Override
    public Content read(Address address, List<StoredString> strings) {
        byte[] key = strings.get(0).key();
        byte[] stored = requireNonNull(strings.get(0).value());
        T entity = deserialize(key, stored);
        @Nullable Object[] values = model.instances().valuesOf(entity);
        MappedProperty id = model.id();
        if (isSet(id, values, key) && !Objects.deepEquals(values[id.index()], address.id())) {
            throw unreadable(key, "it holds another id than its key does", null);
        }
        String skipped = skipped(stored, serialize(key, entity));
        String surplus = skipped != null ? skipped : drop.objection(unmappedWithValues(entity, values, key));
        values[id.index()] = address.id();
        try {
            model.properties().forEach(property -> property.encode(values[property.index()]));
        } catch (IllegalArgumentException noText) {
            throw unreadable(key, "it has a value that no hash can hold", noText);
        }
        return new Content(values, surplus);
    }

    @Override
    public List<byte @Nullable []> write(Address address, List<StoredString> strings, @Nullable Object[] values) {
        byte[] key = strings.get(0).key();
        byte[] stored = strings.get(0).value();
        if (stored != null && Arrays.deepEquals(read(address, strings).values(), values)) {
            return List.of(stored);
        }
        T entity = stored == null ? model.instances().create(values, key) : replacing(stored, values, key);
        byte[] written = serialize(key, entity);
        checkReadsBack(key, written, values);
        return List.of(written);
    }

    private T replacing(byte[] stored, @Nullable Object[] values, byte[] key) {
        T original = deserialize(key, stored);
        String skipped = skipped(stored, serialize(key, original));
        if (skipped != null) {
            throw new DataIntegrityViolationException("The document at key %s cannot be rewritten. %s"
                    .formatted(model.redactor().quote(key), skipped));
        }
        return unmapped.isEmpty() ? model.instances().create(values, key) : withUnmappedOf(original, values, key);
    }

    /** What the class derives from its stored properties is not carried over, as it would be out of date. */
    private T withUnmappedOf(T original, @Nullable Object[] values, byte[] key) {
        Instances<T> instances = model.instances();
        if (model.type().isRecord()) {
            return instances.copy(original, values);
        }
        T entity = instances.create(values, key);
        T derived = instances.create(instances.valuesOf(original), key);
        for (Field field : unmapped) {
            Object kept = ReflectionUtils.getField(field, original);
            if (!Objects.deepEquals(kept, ReflectionUtils.getField(field, derived))) {
                ReflectionUtils.setField(field, entity, kept);
            }
        }
        return entity;
    }

    /** A serializer may round a value, as it did for the old application. It must not drop one. */
    private void checkReadsBack(byte[] key, byte[] written, @Nullable Object[] values) {
        @Nullable Object[] read = model.instances().valuesOf(deserialize(key, written));
        for (MappedProperty property : model.properties()) {
            if (!property.equals(model.id()) && isLeftOut(property, values, read, key)) {
                throw new InvalidDataAccessApiUsageException(
                        "The migration's serializer leaves out %s, so key %s would lose it. Make it visible to the"
                                .concat(" serializer, or make it @Transient.")
                                .formatted(
                                        model.describe(property),
                                        model.redactor().quote(key)));
            }
        }
    }

    private boolean isLeftOut(MappedProperty property, @Nullable Object[] values, @Nullable Object[] read, byte[] key) {
        int index = property.index();
        boolean given = isSet(property, values, key);
        if (!isSet(property, read, key)) {
            return given;
        }
        if (Arrays.equals(property.encode(values[index]), property.encode(read[index]))) {
            return false;
        }
        // The value that came back is either rounded or an initializer's. Writing another value tells which: the bytes
        // stay the same if the serializer drops the property.
        @Nullable Object[] other = values.clone();
        other[index] = given ? null : read[index];
        try {
            return Arrays.equals(serialize(key, values), serialize(key, other));
        } catch (DataAccessException needsTheValue) {
            return false;
        }
    }

    private static boolean isSet(MappedProperty property, @Nullable Object[] values, byte[] key) {
        Object value = values[property.index()];
        return !ObjectUtils.isEmpty(value) && !Objects.equals(value, property.decode(null, key));
    }

    /** Tells what the serializer did not read into the entity, by comparing with what it writes for that entity. */
    private @Nullable String skipped(byte[] stored, byte[] again) {
        if (drop.hasAll() || Arrays.equals(stored, again)) {
            return null;
        }
        Map<String, String> before = JsonMembers.of(stored);
        Map<String, String> after = JsonMembers.of(again);
        if (before == null || after == null) {
            return "The serializer writes it back differently, so it may hold values that the class lacks. If those"
                    + " may go, set the migration's 'drop' to *." + DropList.UPGRADE_STEP;
        }
        if (isWrapper(before) && isWrapper(after) && before.keySet().equals(after.keySet())) {
            return skipped(Utf8.encode(onlyValue(before)), Utf8.encode(onlyValue(after)));
        }
        for (MappedProperty property : model.properties()) {
            String name = property.name();
            if (LocalDates.isLocal(property.type())
                    && !drop.names().contains(name)
                    && isMoment(before.get(name))
                    && !isMoment(after.get(name))) {
                return "Its property %s is a moment, and the serializer drops its time zone. Read it with a 'mapper'"
                                .formatted(Utf8.quote(name))
                        + " and a 'zone', or list it in the migration's 'drop'." + DropList.UPGRADE_STEP;
            }
        }
        return drop.objection(before.keySet().stream()
                .filter(name -> !after.containsKey(name))
                .toList());
    }

    /** Some serializers put the entity under its class's name, as in <code>{"User":{...}}</code>. */
    private static boolean isWrapper(Map<String, String> members) {
        return members.size() == 1 && onlyValue(members).startsWith("{");
    }

    private static String onlyValue(Map<String, String> members) {
        return members.values().iterator().next();
    }

    private static boolean isMoment(@Nullable String text) {
        return text != null && LocalDates.moment(text) != null;
    }

    /** The fields that the serializer stores, and that an entity from a hash would lack. */
    private List<String> unmappedWithValues(T entity, @Nullable Object[] values, byte[] key) {
        if (unmapped.isEmpty() || Arrays.equals(serialize(key, entity), serialize(key, values))) {
            return List.of();
        }
        T fromHash = model.instances().create(values, key);
        return unmapped.stream()
                .filter(field -> {
                    Object value = ReflectionUtils.getField(field, entity);
                    return !ObjectUtils.isEmpty(value)
                            && !Objects.deepEquals(value, ReflectionUtils.getField(field, fromHash));
                })
                .map(Field::getName)
                .toList();
    }

    private byte[] serialize(byte[] key, @Nullable Object[] values) {
        return serialize(key, model.instances().create(values, key));
    }

    private byte[] serialize(byte[] key, T entity) {
        try {
            return requireNonNull(serializer.serialize(requireNonNull(entity)));
        } catch (RuntimeException failure) {
            throw new InvalidDataAccessApiUsageException(
                    "The migration's serializer cannot write the %s for key %s"
                            .formatted(
                                    model.type().getSimpleName(),
                                    model.redactor().quote(key)),
                    model.redactor().redactCause(failure));
        }
    }

    private T deserialize(byte[] key, byte[] stored) {
        Object read;
        try {
            read = serializer.deserialize(stored);
        } catch (RuntimeException failure) {
            // The serializer's exception may quote the document, so it is not attached as the cause.
            throw unreadable(
                    key,
                    "the serializer throws %s, from %s"
                            .formatted(
                                    failure.getClass().getSimpleName(),
                                    NestedExceptionUtils.getMostSpecificCause(failure)
                                            .getClass()
                                            .getSimpleName()),
                    null);
        }
        if (read == null || read.getClass() != model.type()) {
            String found = read == null ? "null" : read.getClass().getName();
            throw unreadable(
                    key,
                    "the serializer gives %s, and not %s"
                            .formatted(found, model.type().getName()),
                    null);
        }
        return model.type().cast(read);
    }

    private DataRetrievalFailureException unreadable(byte[] key, String reason, @Nullable Throwable cause) {
        return new DataRetrievalFailureException(
                ("The document at key %s cannot be read: %s."
                                + " Check the migration's 'serializer', or correct or delete it.")
                        .formatted(model.redactor().quote(key), reason),
                cause);
    }
}
