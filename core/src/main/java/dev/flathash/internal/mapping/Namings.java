package dev.flathash.internal.mapping;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lists the field names that other versions of a class may give its properties, going by their aliases. A stored digest
 * of field names can only be recognised by trying each naming.
 */
public final class Namings {

    /** Enough for every mix of ten renamed properties. */
    private static final int MAX_MIXES = 1024;

    private Namings() {}

    /** Lists the class's own naming, then each in which all properties have their nth alias, and then the mixes. */
    public static Stream<Function<MappedProperty, byte[]>> of(List<MappedProperty> properties) {
        // Properties of different classes may be equal, so they are told apart by identity.
        Set<MappedProperty> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<MappedProperty> renamed = properties.stream()
                .filter(property -> !property.aliases().isEmpty() && seen.add(property))
                .toList();
        int mostNames = 1;
        int mixes = renamed.size() < 2 ? 0 : 1;
        for (MappedProperty property : renamed) {
            mostNames = Math.max(mostNames, property.names().size());
            mixes = Math.min(MAX_MIXES, mixes * property.names().size());
        }
        return Stream.concat(
                IntStream.range(0, mostNames).mapToObj(Namings::nth),
                IntStream.range(0, mixes).mapToObj(number -> mix(renamed, number)));
    }

    private static Function<MappedProperty, byte[]> nth(int n) {
        return property -> property.names().get(Math.min(n, property.aliases().size()));
    }

    /** Each digit of the number picks the name of one property. */
    private static Function<MappedProperty, byte[]> mix(List<MappedProperty> renamed, int number) {
        IdentityHashMap<MappedProperty, byte[]> names = new IdentityHashMap<>();
        int rest = number;
        for (MappedProperty property : renamed) {
            names.put(property, property.names().get(rest % property.names().size()));
            rest /= property.names().size();
        }
        return property -> names.getOrDefault(property, property.field());
    }
}
