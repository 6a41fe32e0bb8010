package dev.flathash.autoconfigure.internal.repository;

import dev.flathash.HashCrudRepository;
import dev.flathash.HashEntity;
import dev.flathash.HashRepository;
import dev.flathash.internal.repository.HashRepositoryFactory;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.data.keyvalue.repository.KeyValueRepository;
import org.springframework.data.repository.Repository;

/** A repository interface of the application, which may be meant for FlatHash or for another store. */
record DeclaredRepository(Class<?> type) {

    /** The types of JPA and of Spring Data's stores, as opposed to those that all stores share. */
    private static final Pattern OTHER_STORE = Pattern.compile("jakarta\\.persistence\\..*"
            + "|org\\.springframework\\.data\\.(?!(annotation|querydsl|repository|rest|web)\\.).*");

    /** The entity, or {@code Object} if the interface names none. */
    Class<?> entity() {
        return HashRepositoryFactory.entityOf(type);
    }

    boolean hasEntity() {
        return AnnotatedElementUtils.hasAnnotation(entity(), HashEntity.class);
    }

    /**
     * An interface on Spring Data's base types is ours only if nothing about it names another store. A
     * {@link KeyValueRepository} adds no method to those, and names no single store.
     */
    boolean isOurs() {
        return HashRepository.class.isAssignableFrom(type)
                || HashCrudRepository.class.isAssignableFrom(type)
                || (hasEntity() && !hasSharedEntity() && parents().noneMatch(DeclaredRepository::isOfOtherStore));
    }

    /** Tells whether another store maps the entity too. */
    boolean hasSharedEntity() {
        return MergedAnnotations.from(entity(), MergedAnnotations.SearchStrategy.TYPE_HIERARCHY).stream()
                .anyMatch(annotation -> isOfOtherStore(annotation.getType()));
    }

    /** Tells whether another module's scan defines a bean for it, even if it is ours. */
    boolean isScannedByOtherModule() {
        return KeyValueRepository.class.isAssignableFrom(type)
                || (Repository.class.isAssignableFrom(type) && hasSharedEntity());
    }

    /** Every interface that it extends, each before its own parents. */
    Stream<Class<?>> parents() {
        return Stream.of(type.getInterfaces())
                .flatMap(parent -> Stream.concat(Stream.of(parent), new DeclaredRepository(parent).parents()))
                .distinct();
    }

    private static boolean isOfOtherStore(Class<?> type) {
        return type != KeyValueRepository.class
                && OTHER_STORE.matcher(type.getName()).matches();
    }
}
