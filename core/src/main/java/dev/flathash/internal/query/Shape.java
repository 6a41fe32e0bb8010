package dev.flathash.internal.query;

import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.springframework.core.ResolvableType;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.Window;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;

/** The kind of result of a derived method. Its repository turns that into the declared wrapper or projection. */
enum Shape {
    ENTITY,
    LIST,
    STREAM,
    WINDOW,
    PAGE,
    SLICE,
    BOOLEAN,
    LONG,
    INT;

    private static final Map<Class<?>, Shape> CONTAINERS =
            Map.of(Stream.class, STREAM, Window.class, WINDOW, Page.class, PAGE, Slice.class, SLICE);

    private static final Map<Class<?>, Shape> NUMBERS = Map.of(Long.class, LONG, Integer.class, INT);

    static Shape of(MethodName.Action action, ResolvableType returned, Class<?> entity) {
        if (Future.class.isAssignableFrom(returned.toClass())) {
            return of(action, returned.as(Future.class).getGeneric(), entity);
        }
        Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(returned.toClass());
        boolean many = type != entity && (Iterable.class.isAssignableFrom(type) || type.isArray());
        Shape ofEntities = CONTAINERS.getOrDefault(type, many ? LIST : ENTITY);
        boolean nothing = ClassUtils.isVoidType(returned.toClass());
        Shape shape = switch (action) {
            case FIND -> nothing || ClassUtils.isPrimitiveWrapper(type) ? null : ofEntities;
            case EXISTS -> type == Boolean.class ? BOOLEAN : null;
            case COUNT -> NUMBERS.get(type);
            case DELETE -> nothing ? LONG : ofEntities == LIST ? LIST : NUMBERS.get(type);
        };
        Assert.notNull(shape, () -> "returns %s. Make it return %s.".formatted(returned, allowedFor(action, entity)));
        return shape;
    }

    private static String allowedFor(MethodName.Action action, Class<?> entity) {
        return switch (action) {
            case FIND ->
                "a %s, or an Optional, List, Stream, Page, Slice or Window of it".formatted(entity.getSimpleName());
            case EXISTS -> "a boolean";
            case COUNT -> "a long";
            case DELETE -> "a long, a List, or nothing";
        };
    }
}
