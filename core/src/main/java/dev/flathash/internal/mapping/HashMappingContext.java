package dev.flathash.internal.mapping;

import dev.flathash.internal.text.Redactor;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;
import org.springframework.data.core.TypeInformation;
import org.springframework.data.mapping.PersistentEntity;
import org.springframework.data.mapping.context.AbstractMappingContext;
import org.springframework.data.mapping.model.BasicPersistentEntity;
import org.springframework.data.mapping.model.EntityInstantiators;
import org.springframework.data.mapping.model.Property;
import org.springframework.data.mapping.model.SimpleTypeHolder;

/** Spring Data's view of entities and projections, and its means to create them. */
final class HashMappingContext extends AbstractMappingContext<BasicPersistentEntity<?, HashProperty>, HashProperty> {

    private final EntityInstantiators instantiators = new EntityInstantiators();
    private final Redactor redactor;

    HashMappingContext(Redactor redactor) {
        this.redactor = redactor;
    }

    /** Lists the stored properties, with references among them. */
    static List<HashProperty> propertiesOf(PersistentEntity<?, HashProperty> entity) {
        return StreamSupport.stream(entity.spliterator(), false).toList();
    }

    /** {@code keepsDefault} tells the properties for which a null stands for the value that the class gives them. */
    <T> Instances<T> instancesOf(PersistentEntity<T, HashProperty> entity, Predicate<HashProperty> keepsDefault) {
        return new Instances<>(entity, Creator.of(entity, instantiators), redactor, keepsDefault);
    }

    @SuppressWarnings("unchecked") // Each entity is filed under its own type.
    <T> BasicPersistentEntity<T, HashProperty> entity(Class<T> type) {
        return (BasicPersistentEntity<T, HashProperty>) getRequiredPersistentEntity(type);
    }

    @Override
    protected <T> BasicPersistentEntity<?, HashProperty> createPersistentEntity(TypeInformation<T> type) {
        return new BasicPersistentEntity<>(type);
    }

    @Override
    protected HashProperty createPersistentProperty(
            Property property, BasicPersistentEntity<?, HashProperty> owner, SimpleTypeHolder simpleTypes) {
        return new HashProperty(property, owner, simpleTypes);
    }
}
