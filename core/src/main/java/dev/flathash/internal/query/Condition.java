package dev.flathash.internal.query;

import dev.flathash.internal.index.CaseFolding;
import dev.flathash.internal.index.Grouping;
import dev.flathash.internal.index.Index;
import dev.flathash.internal.index.KeyRange;
import dev.flathash.internal.index.ValueKeys;
import dev.flathash.internal.mapping.MappedProperty;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.data.repository.query.parser.Part;

/**
 * What one property must be, by Spring Data's keywords. Null meets only {@code IsNull} and the negations.
 *
 * @param values what the property is compared with, never null. A derived method fills them in on each call, and
 *     then turns {@code True} and {@code False} into equalities.
 */
record Condition(MappedProperty property, Part.Type type, boolean ignoreCase, List<Object> values) {

    static final Set<Part.Type> RANGES = Set.of(
            Part.Type.BETWEEN,
            Part.Type.GREATER_THAN,
            Part.Type.GREATER_THAN_EQUAL,
            Part.Type.AFTER,
            Part.Type.LESS_THAN,
            Part.Type.LESS_THAN_EQUAL,
            Part.Type.BEFORE);

    private static final Map<Part.Type, Part.Type> NEGATIONS = Map.of(
            Part.Type.NEGATING_SIMPLE_PROPERTY, Part.Type.SIMPLE_PROPERTY,
            Part.Type.NOT_IN, Part.Type.IN,
            Part.Type.NOT_LIKE, Part.Type.LIKE,
            Part.Type.NOT_CONTAINING, Part.Type.CONTAINING,
            Part.Type.IS_NOT_EMPTY, Part.Type.IS_EMPTY);

    Condition with(Part.Type other, List<Object> others) {
        return new Condition(property, other, ignoreCase, others);
    }

    /** Whether it lists the values that meet it. */
    boolean isEquality() {
        return type == Part.Type.SIMPLE_PROPERTY
                || type == Part.Type.IN
                || type == Part.Type.TRUE
                || type == Part.Type.FALSE;
    }

    /** Whether the values that meet it stand together in an ordered index. */
    boolean isRange() {
        return RANGES.contains(type) || type == Part.Type.STARTING_WITH || type == Part.Type.IS_NOT_NULL;
    }

    boolean isServedBy(Index index) {
        return index.property().equals(property)
                && index.ignoresCase() == ignoreCase
                && (isEquality() || (isRange() && index.isOrdered()));
    }

    boolean namesGroupsOf(Grouping grouping) {
        return grouping.property().equals(property) && grouping.ignoresCase() == ignoreCase && isEquality();
    }

    /** Narrows a range of keys to those that can meet this condition, which {@linkplain #isRange is a range}. */
    KeyRange narrow(KeyRange range, Function<Object, byte[]> keyOf) {
        return switch (type) {
            case BETWEEN -> range.above(keyOf.apply(values.get(0)), true).below(keyOf.apply(values.get(1)), true);
            case GREATER_THAN, GREATER_THAN_EQUAL, AFTER ->
                range.above(keyOf.apply(values.get(0)), type == Part.Type.GREATER_THAN_EQUAL);
            case LESS_THAN, LESS_THAN_EQUAL, BEFORE ->
                range.below(keyOf.apply(values.get(0)), type == Part.Type.LESS_THAN_EQUAL);
            case STARTING_WITH -> range.startingWith((String) values.get(0), ignoreCase);
            default -> range;
        };
    }

    /** Makes the test for a value of the property. */
    Predicate<@Nullable Object> test() {
        Part.Type opposite = NEGATIONS.get(type);
        if (opposite != null) {
            return with(opposite, values).test().negate();
        }
        if (type == Part.Type.IS_NULL) {
            return Objects::isNull;
        }
        Predicate<Object> present = switch (type) {
            case SIMPLE_PROPERTY, IN -> among();
            case IS_NOT_NULL -> value -> true;
            case IS_EMPTY -> ""::equals;
            case STARTING_WITH, ENDING_WITH, CONTAINING, LIKE -> text();
            default -> inRange();
        };
        return value -> value != null && present.test(value);
    }

    private Predicate<Object> among() {
        ValueKeys keys = ValueKeys.forEquality(property, false);
        Function<Object, Object> keyOf = ignoreCase ? this::folded : value -> ByteBuffer.wrap(keys.of(value));
        Set<Object> wanted = new HashSet<>();
        values.forEach(value -> wanted.add(keyOf.apply(value)));
        return value -> wanted.contains(keyOf.apply(value));
    }

    private Predicate<Object> inRange() {
        ValueKeys keys = ValueKeys.forOrder(property, ignoreCase).orElseThrow();
        KeyRange range = narrow(KeyRange.ALL, keys::of);
        return value -> range.contains(keys.of(value));
    }

    private Predicate<Object> text() {
        String given = folded(values.get(0));
        Predicate<String> test = switch (type) {
            case STARTING_WITH -> text -> text.startsWith(given);
            case ENDING_WITH -> text -> text.endsWith(given);
            case CONTAINING -> TextPattern.containing(given)::matches;
            default -> TextPattern.like(given)::matches;
        };
        return value -> test.test(folded(value));
    }

    private String folded(Object text) {
        return ignoreCase ? CaseFolding.simple((String) text) : (String) text;
    }
}
