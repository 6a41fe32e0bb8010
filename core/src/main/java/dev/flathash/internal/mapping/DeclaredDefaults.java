package dev.flathash.internal.mapping;

import dev.flathash.HashEntity.Defaults;
import dev.flathash.internal.retry.Ticker;
import dev.flathash.internal.text.Codec;
import dev.flathash.internal.text.Utf8;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.data.mapping.PersistentEntity;
import org.springframework.data.util.Lazy;
import org.springframework.util.ReflectionUtils;

/**
 * Finds the defaults of one type. An initializer is code, so it is run: on two instances that are made from different
 * sample values. A default on which they differ, or that cannot be had from samples, counts as computed. Reads of a
 * whole entity rely on none of this, since they leave such a property to the class.
 */
final class DeclaredDefaults<T> {

    private static final String UPGRADE_STEP = "Choose defaults for a class that has initializers";

    /** For each instance, spellings of which most types read one. */
    private static final List<List<String>> SAMPLES = Stream.of(
                    "1 2001-01-01T01:01:01Z 2001-01-01T01:01:01 2001-01-01 01:01:01 P1D UTC en USD 127.0.0.1"
                            + " 00000000-0000-0000-0000-000000000001",
                    "20 0 2002-02-02T02:02:02Z 2002-02-02T02:02:02 2002-02-02 02:02:02 P2D CET de EUR 127.0.0.2"
                            + " 00000000-0000-0000-0000-000000000002")
            .map(line -> List.of(line.split(" ")))
            .toList();

    private final List<HashProperty> properties;
    private final @Nullable HashProperty id;
    private final Defaults choice;
    private final Instances<T> instances;
    private boolean samplesRefused;

    DeclaredDefaults(
            PersistentEntity<T, HashProperty> entity,
            @Nullable HashProperty id,
            Defaults choice,
            HashMappingContext mapping) {
        this.properties = HashMappingContext.propertiesOf(entity);
        this.id = id;
        this.choice = choice;
        this.instances = mapping.instancesOf(
                entity, property -> (choice == Defaults.DECLARED && isPlain(property)) || property.isNonNull());
    }

    Instances<T> instances() {
        return instances;
    }

    /** Returns the properties with the defaults that count, and refuses others unless the class has chosen. */
    List<MappedProperty> addTo(List<MappedProperty> mapped, Problems problems) {
        Lazy<@Nullable Object[]> first = Lazy.of(() -> samples(mapped, 0));
        Lazy<@Nullable Object[]> second = Lazy.of(() -> samples(mapped, 1));
        List<MappedProperty> result = new ArrayList<>(mapped);
        List<String> ignored = new ArrayList<>();
        for (MappedProperty property : mapped) {
            HashProperty source = properties.get(property.index());
            boolean counts = instances.keepsDefault(property.index());
            if (choice != Defaults.NONE && isPlain(source) && isHiddenByBuilder(source)) {
                problems.addWithStep(
                        source,
                        "has a @Builder.Default that its constructor does not apply. Add @NoArgsConstructor, or choose"
                                + " @HashEntity(defaults = HashEntity.Defaults.NONE).",
                        UPGRADE_STEP);
            }
            if (!instances.mayHaveDefault(source) || !isPlain(source) || (!counts && choice == Defaults.NONE)) {
                continue;
            }
            DeclaredDefault declared = find(property, first.get(), second.get());
            if (declared != null && counts) {
                result.set(property.index(), property.with(declared));
            } else if (declared != null) {
                ignored.add(property.name());
            }
        }
        if (!ignored.isEmpty()) {
            problems.addWithStep(
                    null,
                    ("%s defaults for %s, and must say what a missing field reads as. Choose with"
                                    + " @HashEntity(defaults = HashEntity.Defaults.DECLARED), which reads the"
                                    + " defaults as @RedisHash does, or with NONE, which reads null or zero.")
                            .formatted(samplesRefused ? "may have" : "has", String.join(", ", ignored)),
                    UPGRADE_STEP);
        }
        return List.copyOf(result);
    }

    /** A missing id, version, lifetime or single-use value means something else than "not written yet". */
    private boolean isPlain(HashProperty property) {
        return !property.equals(id) && !property.hasRole();
    }

    /** Lombok moves such an initializer into a method, which only its builder and its empty constructor call. */
    private boolean isHiddenByBuilder(HashProperty property) {
        return !instances.mayHaveDefault(property)
                && ReflectionUtils.findMethod(property.getOwner().getType(), "$default$" + property.getName()) != null;
    }

    private @Nullable DeclaredDefault find(
            MappedProperty property, @Nullable Object[] first, @Nullable Object[] second) {
        int index = property.index();
        try {
            Object value = instances.initialValue(index, first);
            if (value instanceof Date || value instanceof Temporal || (value instanceof Long number && number != 0)) {
                // It may be the present time, on which two instances agree within one millisecond.
                waitOneMillisecond();
            }
            if (!Objects.deepEquals(value, instances.initialValue(index, second))) {
                return new DeclaredDefault(null);
            }
            return Objects.equals(value, Instances.defaultOf(property.type()))
                    ? null
                    : new DeclaredDefault(() -> instances.initialValue(index, first));
        } catch (RuntimeException | AssertionError refused) {
            samplesRefused = true;
            return new DeclaredDefault(null);
        }
    }

    /** A park may end early, as it does when a lock has left the thread a permit. */
    private static void waitOneMillisecond() {
        long end = Ticker.SYSTEM.nanoTime() + TimeUnit.MILLISECONDS.toNanos(1);
        while (end - Ticker.SYSTEM.nanoTime() > 0) {
            Ticker.SYSTEM.park(end - Ticker.SYSTEM.nanoTime());
        }
    }

    private @Nullable Object[] samples(List<MappedProperty> mapped, int variant) {
        return mapped.stream()
                .map(property -> instances.isParameter(property.index()) ? sample(property.codec(), variant) : null)
                .toArray();
    }

    private static @Nullable Object sample(Codec codec, int variant) {
        Object[] constants = codec.type().getEnumConstants();
        if (constants != null && constants.length > 0) {
            return constants[variant * (constants.length - 1)];
        }
        for (String text : SAMPLES.get(variant)) {
            try {
                return codec.reader().apply(Utf8.encode(text));
            } catch (RuntimeException notOfThisType) {
                // The next may be.
            }
        }
        return null;
    }
}
