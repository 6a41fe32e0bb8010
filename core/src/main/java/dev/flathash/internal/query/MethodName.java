package dev.flathash.internal.query;

import dev.flathash.internal.index.ValueKeys;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.text.Utf8;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.data.core.PropertyReferenceException;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Sort;
import org.springframework.data.repository.query.parser.Part;
import org.springframework.data.repository.query.parser.PartTree;
import org.springframework.util.Assert;

/**
 * What the name of a derived method asks for, as Spring Data's {@link PartTree} reads it.
 *
 * @param limit from {@code Top} or {@code First}
 * @param mayScan whether it is one of the few methods on all entities, which need no index
 */
record MethodName(Action action, List<List<Condition>> alternatives, Sort sort, Limit limit, boolean mayScan) {

    /** {@code PartTree} would take these for the names of properties. */
    private static final Map<String, Action> OF_ALL =
            Map.of("findAll", Action.FIND, "streamAll", Action.FIND, "count", Action.COUNT, "deleteAll", Action.DELETE);

    private static final Pattern SUBJECT =
            Pattern.compile("(find|read|get|query|search|stream|count|exists|delete|remove)(\\p{Lu}.*)?By.*");

    private static final Pattern LIMITED = Pattern.compile("[a-z]+(Distinct)?(Top|First)\\d*(\\p{Lu}.*)?By.*");

    static MethodName parse(String name, QuerySource<?> source) {
        Action ofAll = OF_ALL.get(name);
        if (ofAll != null) {
            return new MethodName(ofAll, List.of(List.of()), Sort.unsorted(), Limit.unlimited(), true);
        }
        Assert.isTrue(
                SUBJECT.matcher(name).matches(),
                "has no body, and its name is no query. Name it like findByEmail, or make it a default method.");
        PartTree tree;
        try {
            tree = new PartTree(name, source.model().type());
        } catch (PropertyReferenceException unknown) {
            throw new IllegalArgumentException("cannot be read as a query: " + unknown.getMessage(), unknown);
        }
        Action action = Action.of(tree);
        // PartTree ignores a limit unless the method finds, so deleteTop3By would delete every match.
        Assert.isTrue(
                action == Action.FIND || !LIMITED.matcher(name).matches(),
                "has a limit, which only a method that finds can have.");
        List<List<Condition>> sides = tree.stream()
                .map(side -> side.stream().map(part -> condition(part, source)).toList())
                .toList();
        return new MethodName(
                action, sides.isEmpty() ? List.of(List.of()) : sides, tree.getSort(), tree.getResultLimit(), false);
    }

    static MappedProperty property(String name, EntityModel<?> model) {
        MappedProperty property = model.lookup().named(name);
        Assert.notNull(
                property,
                () -> "names %s, which is no stored property of %s."
                        .formatted(Utf8.quote(name), model.type().getSimpleName()));
        return property;
    }

    private static Condition condition(Part part, QuerySource<?> source) {
        MappedProperty property = property(part.getProperty().toDotPath(), source.model());
        Part.Type type = part.getType() == Part.Type.EXISTS ? Part.Type.IS_NOT_NULL : part.getType();
        Class<?> boxed = property.codec().type();
        String fault = switch (type) {
            case NEAR, WITHIN, REGEX -> "and no query has that keyword. Use where(..).filter(..) in a default method";
            case TRUE, FALSE -> boxed == Boolean.class ? null : "which is no boolean";
            case STARTING_WITH, ENDING_WITH, CONTAINING, NOT_CONTAINING, LIKE, NOT_LIKE, IS_EMPTY, IS_NOT_EMPTY ->
                boxed == String.class ? null : "which is no String";
            default ->
                Condition.RANGES.contains(type)
                                && ValueKeys.forOrder(property, false).isEmpty()
                        ? "whose type has no order"
                        : null;
        };
        Assert.isNull(fault, () -> "asks for %s of %s, %s.".formatted(type.getKeywords(), property.name(), fault));
        Assert.isTrue(
                boxed == String.class || part.shouldIgnoreCase() != Part.IgnoreCaseType.ALWAYS,
                () -> "ignores the case of %s, which is no String.".formatted(property.name()));
        boolean asksToIgnoreCase = boxed == String.class
                && type.getNumberOfArguments() > 0
                && part.shouldIgnoreCase() != Part.IgnoreCaseType.NEVER;
        return new Condition(property, type, asksToIgnoreCase || source.ignoresCase(property), List.of());
    }

    enum Action {
        FIND,
        EXISTS,
        COUNT,
        DELETE;

        static Action of(PartTree tree) {
            if (tree.isCountProjection()) {
                return COUNT;
            }
            if (tree.isExistsProjection()) {
                return EXISTS;
            }
            return tree.isDelete() ? DELETE : FIND;
        }
    }
}
