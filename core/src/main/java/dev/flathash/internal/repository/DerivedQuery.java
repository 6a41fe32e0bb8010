package dev.flathash.internal.repository;

import static java.util.Objects.requireNonNull;

import dev.flathash.internal.entity.DefaultHashRepository;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.Projection;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.data.core.ReactiveWrappers;
import org.springframework.data.projection.ProjectionFactory;
import org.springframework.data.repository.core.RepositoryMetadata;
import org.springframework.data.repository.query.DefaultParameters;
import org.springframework.data.repository.query.ParametersParameterAccessor;
import org.springframework.data.repository.query.ParametersSource;
import org.springframework.data.repository.query.QueryMethod;
import org.springframework.data.repository.query.RepositoryQuery;
import org.springframework.data.repository.query.ResultProcessor;
import org.springframework.data.repository.query.ReturnedType;
import org.springframework.util.Assert;

/** Runs a query method, and turns the entities that it finds into the projections that it returns. */
final class DerivedQuery<T> implements RepositoryQuery {

    private static final Pattern NOT_A_FINDER = Pattern.compile("(count|exists|delete|remove).*");
    private static final Pattern DISTINCT = Pattern.compile("((?!By).)*Distinct.*");

    private final EntityType<T> type;
    private final Method method;
    private final Function<@Nullable Object[], @Nullable Object> query;
    private final QueryMethod queryMethod;
    private final Map<Class<?>, Projection<?>> classProjections = new ConcurrentHashMap<>();

    /** Throws if the method cannot be implemented. The message continues a sentence that starts with its name. */
    DerivedQuery(
            DefaultHashRepository<T> repository,
            Method method,
            RepositoryMetadata metadata,
            ProjectionFactory projections) {
        Assert.isTrue(
                !KotlinDetector.isSuspendingFunction(method),
                "is a suspend function, and every call of FlatHash blocks. Remove 'suspend', and call it inside"
                        + " withContext(Dispatchers.IO).");
        Assert.isTrue(
                !ReactiveWrappers.supports(method.getReturnType()),
                "returns a reactive type, and every call of FlatHash blocks. Return the result itself.");
        this.type = repository.type();
        this.method = method;
        this.query = repository.queries().derive(ParametersSource.of(metadata, method));
        this.queryMethod = new QueryMethod(method, metadata, projections, DefaultParameters::new);
        if (queryMethod.isCollectionQuery()
                || !NOT_A_FINDER.matcher(method.getName()).matches()) {
            check(queryMethod.getResultProcessor().getReturnedType());
        }
    }

    @Override
    @SuppressWarnings("NullAway") // Spring Data's accessor takes null arguments.
    public @Nullable Object execute(@Nullable Object[] arguments) {
        ResultProcessor processor = queryMethod.getResultProcessor();
        if (queryMethod.getParameters().hasDynamicProjection()) {
            processor = processor.withDynamicProjection(
                    new ParametersParameterAccessor(queryMethod.getParameters(), arguments));
            check(processor.getReturnedType());
        }
        ReturnedType returned = processor.getReturnedType();
        return processor.processResult(
                query.apply(arguments), entity -> isClassProjection(returned) ? project(entity, returned) : entity);
    }

    @Override
    public QueryMethod getQueryMethod() {
        return queryMethod;
    }

    private void check(ReturnedType returned) {
        Class<?> entity = type.model().type();
        Assert.isTrue(
                returned.isProjecting() || returned.getReturnedType().isAssignableFrom(entity),
                () -> "returns %s, which is neither a %s nor a projection of it."
                        .formatted(returned.getReturnedType().getSimpleName(), entity.getSimpleName()));
        Assert.isTrue(
                returned.getReturnedType().isAssignableFrom(entity)
                        || !DISTINCT.matcher(method.getName()).matches(),
                "asks for Distinct projections, and only entities are distinct. Return a Set of records.");
        if (isClassProjection(returned)) {
            projection(returned);
        }
    }

    /** Spring Data makes a proxy for an interface, and leaves a class to the store. */
    private boolean isClassProjection(ReturnedType returned) {
        Class<?> result = returned.getReturnedType();
        return returned.isProjecting()
                && !result.isInterface()
                && !result.isAssignableFrom(type.model().type());
    }

    private Projection<?> projection(ReturnedType returned) {
        return classProjections.computeIfAbsent(
                returned.getReturnedType(), type.model().projections()::of);
    }

    private Object project(Object entity, ReturnedType returned) {
        EntityModel<T> model = type.model();
        Projection<?> projection = projection(returned);
        @Nullable Object[] values = model.instances().valuesOf(model.type().cast(entity));
        byte[] key =
                type.addresses().of(requireNonNull(values[model.id().index()])).key();
        return projection
                .factory()
                .create(
                        projection.sources().stream()
                                .map(source -> values[source.index()])
                                .toArray(),
                        key);
    }
}
