package dev.flathash.autoconfigure.internal.repository;

import dev.flathash.HashRepository;
import dev.flathash.Hashes;
import dev.flathash.internal.repository.EntityMappingContext;
import java.util.Collection;
import java.util.Map;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.beans.factory.support.ManagedList;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.annotation.Primary;
import org.springframework.core.ResolvableType;

/** Defines the bean of an entity or of a repository interface. */
public final class RepositoryBeans {

    /** The attribute of a definition that holds its entity or interface. */
    static final String SOURCE = RepositoryBeans.class.getName() + ".source";

    /** The attribute of an interface's definition that holds the types of its fragments. */
    static final String FRAGMENTS = RepositoryBeans.class.getName() + ".fragments";

    static final String MAPPING_CONTEXT = "flatHashMappingContext";

    private RepositoryBeans() {}

    /** The factory method of an entity's bean. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The bean's definition states its type.
    public static <R> R create(Hashes hashes, Class<?> entity) {
        return (R) hashes.repository(entity);
    }

    /** The factory method that exposes a repository whose factory bean is an inner bean. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // The bean's definition states its type.
    public static <R> R expose(Object inner) {
        return (R) inner;
    }

    static ResolvableType typeOf(Class<?> source) {
        return source.isInterface()
                ? ResolvableType.forClass(source)
                : ResolvableType.forClassWithGenerics(HashRepository.class, source);
    }

    static RootBeanDefinition ofEntity(Class<?> entity) {
        RootBeanDefinition definition = madeBy("create", entity, new RuntimeBeanReference(Hashes.class), entity);
        // A declared interface may be a HashRepository<T> too, and must not make that type ambiguous.
        definition.setPrimary(true);
        return definition;
    }

    /**
     * Spring Data knows one repository for each entity, and finds it by its factory bean. For an entity that another
     * store maps too, ours is an inner bean. So path variables and Spring Data REST stay with that store.
     */
    static RootBeanDefinition ofInterface(DeclaredRepository repository, Map<Class<?>, String> fragments) {
        Class<?> type = repository.type();
        ManagedList<RuntimeBeanReference> implementations = new ManagedList<>();
        fragments.values().forEach(name -> implementations.add(new RuntimeBeanReference(name)));
        RootBeanDefinition factory = define(HashRepositoryFactoryBean.class, type, type.getName());
        factory.getPropertyValues()
                .add("hashes", new RuntimeBeanReference(Hashes.class))
                .add("fragments", namesOf(fragments.keySet()))
                .add("implementations", implementations);
        factory.setTargetType(ResolvableType.forClassWithGenerics(
                HashRepositoryFactoryBean.class, type, repository.entity(), Object.class));
        factory.setAttribute(FRAGMENTS, fragments.keySet().toArray(Class<?>[]::new));
        if (repository.hasSharedEntity()) {
            return madeBy("expose", type, factory);
        }
        factory.getPropertyValues().add("mappingContext", new RuntimeBeanReference(MAPPING_CONTEXT));
        factory.setPrimary(type.isAnnotationPresent(Primary.class) && !HashRepository.class.isAssignableFrom(type));
        return factory;
    }

    /** It is no candidate for injection, where the application may expect the context of another store. */
    static RootBeanDefinition mappingContext() {
        RootBeanDefinition definition = new RootBeanDefinition(EntityMappingContext.class);
        definition.getConstructorArgumentValues().addIndexedArgumentValue(0, new RuntimeBeanReference(Hashes.class));
        definition.setRole(BeanDefinition.ROLE_INFRASTRUCTURE);
        definition.setAutowireCandidate(false);
        return definition;
    }

    /** Definitions hold names, as code that is generated ahead of time cannot see the classes of every package. */
    static String[] namesOf(Collection<Class<?>> types) {
        return types.stream().map(Class::getName).toArray(String[]::new);
    }

    private static RootBeanDefinition madeBy(String method, Class<?> source, Object... arguments) {
        RootBeanDefinition definition = define(RepositoryBeans.class, source, arguments);
        definition.setUniqueFactoryMethodName(method);
        definition.setTargetType(typeOf(source));
        return definition;
    }

    private static RootBeanDefinition define(Class<?> beanClass, Class<?> source, Object... arguments) {
        RootBeanDefinition definition = new RootBeanDefinition(beanClass);
        for (int i = 0; i < arguments.length; i++) {
            definition.getConstructorArgumentValues().addIndexedArgumentValue(i, arguments[i]);
        }
        definition.setAttribute(SOURCE, source);
        return definition;
    }
}
