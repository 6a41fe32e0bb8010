package dev.flathash.internal.query;

import dev.flathash.internal.mapping.MappedProperty;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.dao.IncorrectResultSizeDataAccessException;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Pageable;
import org.springframework.data.repository.query.DefaultParameters;
import org.springframework.data.repository.query.Parameter;
import org.springframework.data.repository.query.ParameterAccessor;
import org.springframework.data.repository.query.ParametersParameterAccessor;
import org.springframework.data.repository.query.ParametersSource;
import org.springframework.data.repository.query.parser.Part;
import org.springframework.util.Assert;

/** A method of a repository interface that is implemented from its name. Everything about it is checked at startup. */
final class DerivedMethod<T> {

    private final QuerySource<T> source;
    private final MethodName name;
    private final DefaultParameters parameters;
    private final Shape shape;

    DerivedMethod(QuerySource<T> source, ParametersSource declaration) {
        Class<?> repository = declaration.getContainingClass();
        Method method = declaration.getMethod();
        this.source = source;
        this.name = MethodName.parse(method.getName(), source);
        this.parameters = new DefaultParameters(declaration);
        this.shape = Shape.of(
                name.action(),
                ResolvableType.forMethodReturnType(method, repository),
                source.model().type());
        checkValues(repository, method);
        checkShape();
        List<Order> orders = Order.of(name.sort(), source);
        if (!name.mayScan()) {
            name.alternatives().forEach(side -> IndexChoice.requireServed(source, side, orders));
        }
    }

    @Nullable
    @SuppressWarnings("NullAway") // Spring Data's accessor takes null arguments.
    Object invoke(@Nullable Object[] arguments) {
        ParameterAccessor given = new ParametersParameterAccessor(parameters, arguments);
        Pageable page = parameters.hasPageableParameter() ? given.getPageable() : Pageable.unpaged();
        Limit top = parameters.hasLimitParameter() ? given.getLimit() : name.limit();
        int limit = top.isLimited() ? top.max() : DefaultHashQuery.UNLIMITED;
        DefaultHashQuery<T> query = new DefaultHashQuery<>(source, query(given), limit);
        Assert.isTrue(limit >= 0, "A limit must not be negative");
        return switch (shape) {
            case ENTITY -> atMostOne(query);
            case LIST -> name.action() == MethodName.Action.DELETE ? deleteAndList(query) : query.list(page);
            case STREAM -> page.isPaged() ? query.list(page).stream() : query.stream();
            case WINDOW -> query.scroll(given.getScrollPosition(), Math.min(limit, Integer.MAX_VALUE - 1));
            case PAGE -> query.page(page);
            case SLICE -> query.slice(page);
            case BOOLEAN -> query.exists();
            case LONG -> (Object) countOrDelete(query);
            case INT -> (Object) Math.toIntExact(countOrDelete(query));
        };
    }

    private Query<T> query(ParameterAccessor given) {
        Iterator<Object> values = given.iterator();
        List<List<Condition>> alternatives = name.alternatives().stream()
                .map(side -> side.stream().map(each -> bind(each, values)).toList())
                .toList();
        return Query.<T>of(alternatives).orderedBy(Order.ofArgument(name.sort().and(given.getSort()), source));
    }

    /** Takes as many values as the condition needs. */
    private Condition bind(Condition condition, Iterator<Object> values) {
        Part.Type type = condition.type();
        List<@Nullable Object> own = new ArrayList<>();
        while (own.size() < type.getNumberOfArguments()) {
            own.add(values.next());
        }
        if ((type == Part.Type.SIMPLE_PROPERTY || type == Part.Type.NEGATING_SIMPLE_PROPERTY) && own.get(0) == null) {
            return condition.with(
                    type == Part.Type.SIMPLE_PROPERTY ? Part.Type.IS_NULL : Part.Type.IS_NOT_NULL, List.of());
        }
        if (type == Part.Type.TRUE || type == Part.Type.FALSE) {
            return condition.with(Part.Type.SIMPLE_PROPERTY, List.of(type == Part.Type.TRUE));
        }
        return condition.with(
                type, Arguments.checkAll(takesMany(type) ? own.get(0) : own, condition.property(), source.model()));
    }

    private long countOrDelete(DefaultHashQuery<T> query) {
        return name.action() == MethodName.Action.COUNT ? query.count() : query.delete();
    }

    private List<T> deleteAndList(DefaultHashQuery<T> query) {
        List<T> deleted = new ArrayList<>();
        query.delete(deleted::add);
        return deleted;
    }

    private @Nullable T atMostOne(DefaultHashQuery<T> query) {
        List<T> found = query.list(Pageable.ofSize(2));
        if (found.size() > 1) {
            throw new IncorrectResultSizeDataAccessException(
                    "A query on %s was to find one entity, and found several. Return a List, or name it findFirstBy."
                            .formatted(source.model().type().getSimpleName()),
                    1);
        }
        return found.isEmpty() ? null : found.get(0);
    }

    private void checkValues(Class<?> repository, Method method) {
        List<Condition> wanted = name.alternatives().stream()
                .flatMap(List::stream)
                .flatMap(each -> Collections.nCopies(each.type().getNumberOfArguments(), each).stream())
                .toList();
        List<Parameter> declared = parameters.getBindableParameters().toList();
        Assert.isTrue(
                declared.size() == wanted.size(),
                () -> "must have %d parameters for the values in its name.".formatted(wanted.size()));
        for (int i = 0; i < wanted.size(); i++) {
            MappedProperty property = wanted.get(i).property();
            boolean many = takesMany(wanted.get(i).type());
            Class<?> type = declared.get(i).getType();
            ResolvableType generic =
                    ResolvableType.forMethodParameter(method, declared.get(i).getIndex(), repository);
            Assert.isTrue(
                    many ? Arguments.holdsFitting(generic, property) : Arguments.fits(type, property),
                    () -> "takes a %s for %s, which %s %s."
                            .formatted(
                                    many ? generic : type.getSimpleName(),
                                    property.name(),
                                    many ? "needs a collection of" : "is a",
                                    property.type().getSimpleName()));
        }
    }

    private void checkShape() {
        boolean paged = parameters.hasPageableParameter();
        Assert.isTrue(
                name.action() == MethodName.Action.FIND
                        || (parameters.stream().allMatch(Parameter::isBindable)
                                && name.sort().isUnsorted()
                                && name.limit().isUnlimited()),
                "has an order, a limit or a position, which only a method that finds can have.");
        Assert.isTrue(
                (shape == Shape.WINDOW) == parameters.hasScrollPositionParameter(),
                "must both return a Window and take a ScrollPosition, or do neither.");
        Assert.isTrue(
                shape == Shape.LIST || shape == Shape.STREAM || paged == (shape == Shape.PAGE || shape == Shape.SLICE),
                "must take a Pageable to return a Page or a Slice, and can otherwise take one only for a List or a"
                        + " Stream.");
        Assert.isTrue(
                !paged || !(parameters.hasSortParameter() || parameters.hasLimitParameter()),
                "takes a Pageable, which has its own order and size, beside a Sort or a Limit. Keep one.");
        Assert.isTrue(
                name.limit().isUnlimited() || !parameters.hasLimitParameter(),
                "has a limit in its name and a Limit parameter. Keep one.");
    }

    private static boolean takesMany(Part.Type type) {
        return type == Part.Type.IN || type == Part.Type.NOT_IN;
    }
}
