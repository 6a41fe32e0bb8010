package dev.flathash.internal.repository;

import dev.flathash.HashEntity;
import dev.flathash.Hashes;
import dev.flathash.internal.entity.DefaultHashRepository;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.data.core.TypeInformation;
import org.springframework.data.mapping.Association;
import org.springframework.data.mapping.PersistentEntity;
import org.springframework.data.mapping.context.AbstractMappingContext;
import org.springframework.data.mapping.model.AnnotationBasedPersistentProperty;
import org.springframework.data.mapping.model.BasicPersistentEntity;
import org.springframework.data.mapping.model.Property;
import org.springframework.data.mapping.model.SimpleTypeHolder;
import org.springframework.data.util.Streamable;

/**
 * Tells Spring Data's web support and Spring Data REST each entity's id, version and other properties. It knows only
 * the entities that it is asked for, so it never answers for a class whose repository belongs to another store.
 */
public final class EntityMappingContext
        extends AbstractMappingContext<
                BasicPersistentEntity<?, EntityMappingContext.FlatProperty>, EntityMappingContext.FlatProperty> {

    private final Hashes hashes;

    public EntityMappingContext(Hashes hashes) {
        this.hashes = hashes;
    }

    @Override
    protected boolean shouldCreatePersistentEntityFor(TypeInformation<?> type) {
        return AnnotatedElementUtils.hasAnnotation(type.getType(), HashEntity.class);
    }

    @Override
    protected <T> BasicPersistentEntity<?, FlatProperty> createPersistentEntity(TypeInformation<T> type) {
        return new BasicPersistentEntity<T, FlatProperty>(type) {

            /** Without this, Spring Data REST applies a PUT to a record in place, and the new values are lost. */
            @Override
            public boolean isImmutable() {
                return Streamable.of(this).stream()
                        .anyMatch(property ->
                                property.isImmutable() && !property.isIdProperty() && !property.isVersionProperty());
            }
        };
    }

    @Override
    protected FlatProperty createPersistentProperty(
            Property property, BasicPersistentEntity<?, FlatProperty> owner, SimpleTypeHolder simpleTypes) {
        boolean id = hashes.repository(owner.getType()) instanceof DefaultHashRepository<?> ours
                && ours.type().model().id().name().equals(property.getName());
        return new FlatProperty(property, owner, simpleTypes, id);
    }

    /** A property that is never an entity itself, and may be the id without Spring Data's annotation. */
    static final class FlatProperty extends AnnotationBasedPersistentProperty<FlatProperty> {

        private final boolean id;

        FlatProperty(
                Property property, PersistentEntity<?, FlatProperty> owner, SimpleTypeHolder simpleTypes, boolean id) {
            super(property, owner, simpleTypes);
            this.id = id;
        }

        @Override
        public boolean isIdProperty() {
            return id;
        }

        @Override
        public boolean isEntity() {
            return false;
        }

        @Override
        protected Association<FlatProperty> createAssociation() {
            return new Association<>(this, null);
        }
    }
}
