package dev.flathash.autoconfigure.internal.repository;

import dev.flathash.HashEntity;
import dev.flathash.HashRepository;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionBuilder;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.boot.persistence.autoconfigure.EntityScanPackages;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ResourceLoader;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.data.repository.Repository;
import org.springframework.data.repository.RepositoryDefinition;
import org.springframework.data.repository.core.support.RepositoryFactoryInformation;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;

/** Registers a repository for each entity and interface in the application's packages and those of its entity scan. */
public final class RepositoryRegistrar implements ImportBeanDefinitionRegistrar {

    private final ListableBeanFactory beans;
    private final Environment environment;
    private final ResourceLoader resources;

    RepositoryRegistrar(BeanFactory beans, Environment environment, ResourceLoader resources) {
        this.beans = (ListableBeanFactory) beans;
        this.environment = environment;
        this.resources = resources;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
        Set<String> packages = new TreeSet<>(EntityScanPackages.get(beans).getPackageNames());
        if (AutoConfigurationPackages.has(beans)) {
            packages.addAll(AutoConfigurationPackages.get(beans));
        }
        List<Class<?>> found = new TypeScanner(environment, resources)
                .classesWith(HashEntity.class)
                .interfacesExtending(HashRepository.class)
                .interfacesExtending(Repository.class)
                .interfacesWith(RepositoryDefinition.class)
                .scan(packages)
                .toList();
        Fragments fragments = new Fragments(packages, registry, environment, resources);
        List<String> definedByApplication = definedByApplication();
        Map<Class<?>, String[]> checked = new LinkedHashMap<>();
        for (Class<?> type : ours(found)) {
            boolean replaced = definedByApplication.stream()
                    .anyMatch(name -> beans.isTypeMatch(name, RepositoryBeans.typeOf(type)));
            if (!type.isInterface()) {
                checked.put(type, new String[0]);
                if (!replaced) {
                    registry.registerBeanDefinition(entityBeanName(type, registry), RepositoryBeans.ofEntity(type));
                }
            } else if (!replaced) {
                DeclaredRepository repository = new DeclaredRepository(type);
                Map<Class<?>, String> implemented = fragments.register(repository);
                checked.put(type, RepositoryBeans.namesOf(implemented.keySet()));
                registerInterface(repository, implemented, registry);
            }
        }
        registry.registerBeanDefinition(
                "flatHashTypes",
                BeanDefinitionBuilder.rootBeanDefinition(HashTypes.class)
                        .addConstructorArgValue(RepositoryBeans.namesOf(checked.keySet()))
                        .addConstructorArgValue(checked.values().toArray(String[][]::new))
                        .setRole(BeanDefinition.ROLE_INFRASTRUCTURE)
                        .getBeanDefinition());
        new RedisRepositoryScan(environment, resources).skipIfIdle(found);
    }

    private static void registerInterface(
            DeclaredRepository repository, Map<Class<?>, String> fragments, BeanDefinitionRegistry registry) {
        if (!registry.containsBeanDefinition(RepositoryBeans.MAPPING_CONTEXT)) {
            registry.registerBeanDefinition(RepositoryBeans.MAPPING_CONTEXT, RepositoryBeans.mappingContext());
            registry.registerBeanDefinition("flatHashRivalDefinitions", new RootBeanDefinition(RivalDefinitions.class));
        }
        registry.registerBeanDefinition(
                interfaceBeanName(repository, registry), RepositoryBeans.ofInterface(repository, fragments));
    }

    /** The repositories that the application defines itself, and not through a Spring Data module. */
    private List<String> definedByApplication() {
        return Stream.of(HashRepository.class, Repository.class)
                .flatMap(type -> Stream.of(beans.getBeanNamesForType(type, true, false)))
                .filter(name -> !beans.isTypeMatch("&" + name, RepositoryFactoryInformation.class))
                .toList();
    }

    /** Selects our entities and interfaces. An interface's entity counts even if its package was not scanned. */
    private static List<Class<?>> ours(List<Class<?>> found) {
        Set<Class<?>> types = new TreeSet<>(Comparator.comparing(Class::getName));
        for (Class<?> type : found) {
            DeclaredRepository repository = new DeclaredRepository(type);
            if (!type.isInterface()) {
                types.add(type);
            } else if (repository.isOurs()) {
                types.add(type);
                if (repository.hasEntity()) {
                    types.add(repository.entity());
                }
            }
        }
        return List.copyOf(types);
    }

    private static String entityBeanName(Class<?> entity, BeanDefinitionRegistry registry) {
        String name = StringUtils.uncapitalizeAsProperty(entity.getSimpleName()) + "HashRepository";
        return registry.isBeanNameInUse(name) ? entity.getName() + "HashRepository" : name;
    }

    /** If another module scans it too, that gets the short name, which {@link RivalDefinitions} makes an alias. */
    private static String interfaceBeanName(DeclaredRepository repository, BeanDefinitionRegistry registry) {
        Class<?> type = repository.type();
        Component named = AnnotatedElementUtils.getMergedAnnotation(type, Component.class);
        String name = named != null && !named.value().isEmpty()
                ? named.value()
                : StringUtils.uncapitalizeAsProperty(type.getSimpleName());
        return repository.isScannedByOtherModule() || registry.isBeanNameInUse(name) ? type.getName() : name;
    }
}
