package dev.flathash.internal.repository;

import dev.flathash.HashCrudRepository;
import dev.flathash.HashRepository;
import dev.flathash.Hashes;
import dev.flathash.internal.entity.DefaultHashRepository;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.core.ResolvableType;
import org.springframework.data.projection.ProjectionFactory;
import org.springframework.data.repository.Repository;
import org.springframework.data.repository.RepositoryDefinition;
import org.springframework.data.repository.core.EntityInformation;
import org.springframework.data.repository.core.RepositoryInformation;
import org.springframework.data.repository.core.RepositoryMetadata;
import org.springframework.data.repository.core.support.PersistentEntityInformation;
import org.springframework.data.repository.core.support.RepositoryComposition.RepositoryFragments;
import org.springframework.data.repository.core.support.RepositoryFactorySupport;
import org.springframework.data.repository.core.support.RepositoryFragment;
import org.springframework.data.repository.query.DefaultParameters;
import org.springframework.data.repository.query.QueryByExampleExecutor;
import org.springframework.data.repository.query.QueryLookupStrategy;
import org.springframework.data.repository.query.QueryMethod;
import org.springframework.data.repository.query.RepositoryQuery;
import org.springframework.data.repository.query.ValueExpressionDelegate;

/** Implements an interface that extends {@link HashRepository}, {@link HashCrudRepository} or one of Spring Data's. */
public final class HashRepositoryFactory extends RepositoryFactorySupport {

    private static final String REPLACED =
            "This method needs FlatHash's own Hashes bean, which was replaced. Mock the repository too.";

    private final Hashes hashes;
    private final EntityMappingContext mapping;

    public HashRepositoryFactory(Hashes hashes) {
        this.hashes = hashes;
        this.mapping = new EntityMappingContext(hashes);
    }

    /** The entity of a repository interface, or {@code Object} if it names none. */
    public static Class<?> entityOf(Class<?> repository) {
        RepositoryDefinition definition = repository.getAnnotation(RepositoryDefinition.class);
        Class<?> parent = HashRepository.class.isAssignableFrom(repository) ? HashRepository.class : Repository.class;
        return definition != null
                ? definition.domainClass()
                : ResolvableType.forClass(repository).as(parent).getGeneric().toClass();
    }

    /**
     * Lists what is wrong with all query methods of an interface. {@link #getRepository} stops at the first fault.
     *
     * @param fragments the types whose methods the application implements itself
     */
    public List<String> faults(Class<?> repository, List<Class<?>> fragments) {
        if (QueryByExampleExecutor.class.isAssignableFrom(repository)) {
            return List.of(repository.getName()
                    + " extends QueryByExampleExecutor, which FlatHash does not offer. Use query methods or where.");
        }
        RepositoryInformation information = getRepositoryInformation(
                getRepositoryMetadata(repository),
                RepositoryFragments.from(fragments.stream()
                        .<RepositoryFragment<?>>map(RepositoryFragment::structural)
                        .toList()));
        List<String> faults = new ArrayList<>();
        for (Method method : information.getQueryMethods()) {
            try {
                query(method, information, getProjectionFactory());
            } catch (IllegalArgumentException | IllegalStateException fault) {
                faults.add("%s.%s %s".formatted(repository.getName(), method.getName(), fault.getMessage()));
            }
        }
        return faults.stream().sorted().toList();
    }

    @Override
    public <R> R getRepository(Class<R> type, RepositoryFragments fragments) {
        R repository = super.getRepository(type, fragments);
        if (hashes.repository(entityOf(type)) instanceof DefaultHashRepository<?> ours) {
            Advised proxy = (Advised) repository;
            // The last two advisors run the method. Those before them, such as null checks, must still run.
            proxy.addAdvisor(
                    proxy.getAdvisorCount() - 2,
                    new NearCacheShortcut(ours, getRepositoryInformation(getRepositoryMetadata(type), fragments)));
        }
        return repository;
    }

    @Override
    public EntityInformation<?, ?> getEntityInformation(RepositoryMetadata metadata) {
        return new PersistentEntityInformation<>(mapping.getRequiredPersistentEntity(metadata.getDomainType()));
    }

    @Override
    protected RepositoryMetadata getRepositoryMetadata(Class<?> repository) {
        if (!HashRepository.class.isAssignableFrom(repository)) {
            return super.getRepositoryMetadata(repository);
        }
        Class<?> entity = entityOf(repository);
        return new HashRepositoryMetadata(repository, entity, idType(entity));
    }

    @Override
    protected Class<?> getRepositoryBaseClass(RepositoryMetadata metadata) {
        return BaseMethods.class;
    }

    @Override
    protected Object getTargetRepository(RepositoryInformation information) {
        Class<?> declared = information.getIdType();
        Class<?> stored = idType(information.getDomainType());
        boolean idsAsText = declared != stored && (Number.class.isAssignableFrom(declared) || declared == UUID.class);
        return new BaseMethods<>(hashes.repository(information.getDomainType()), idsAsText);
    }

    /** A {@code findAll} that returns a stream or projections is derived from its name, as any query is. */
    @Override
    protected RepositoryFragments getRepositoryFragments(RepositoryMetadata metadata) {
        boolean derived = Stream.of(metadata.getRepositoryInterface().getMethods())
                .filter(method -> method.getName().equals("findAll") && !method.isDefault())
                .anyMatch(method -> method.getReturnType() == Stream.class
                        || !metadata.getReturnedDomainClass(method).isAssignableFrom(metadata.getDomainType()));
        return derived
                ? RepositoryFragments.empty()
                : RepositoryFragments.just(new ListingMethods<>(hashes.repository(metadata.getDomainType())));
    }

    @Override
    protected Optional<QueryLookupStrategy> getQueryLookupStrategy(
            QueryLookupStrategy.@Nullable Key key, ValueExpressionDelegate expressions) {
        return Optional.of((method, metadata, projections, named) -> query(method, metadata, projections));
    }

    /** FlatHash's own repository, which an application that defines or mocks the {@link Hashes} bean may not have. */
    static <T> DefaultHashRepository<T> internal(HashRepository<T> repository) {
        if (repository instanceof DefaultHashRepository<T> ours) {
            return ours;
        }
        throw new IllegalStateException(REPLACED);
    }

    private RepositoryQuery query(Method method, RepositoryMetadata metadata, ProjectionFactory projections) {
        return hashes.repository(metadata.getDomainType()) instanceof DefaultHashRepository<?> ours
                ? new DerivedQuery<>(ours, method, metadata, projections)
                : new Unserved(new QueryMethod(method, metadata, projections, DefaultParameters::new));
    }

    private Class<?> idType(Class<?> entity) {
        return hashes.repository(entity) instanceof DefaultHashRepository<?> ours
                ? ours.type().model().id().codec().type()
                : Object.class;
    }

    /** Lets a test start with a mock of {@link Hashes}. */
    private record Unserved(QueryMethod getQueryMethod) implements RepositoryQuery {

        @Override
        public Object execute(@Nullable Object[] arguments) {
            throw new IllegalStateException(REPLACED);
        }
    }
}
