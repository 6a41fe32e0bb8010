package dev.flathash.internal.query;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.entity.EntityOperations;
import dev.flathash.internal.entity.EntityReader;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.entity.HashOperations;
import dev.flathash.internal.index.EntityIndexes;
import dev.flathash.internal.index.Grouping;
import dev.flathash.internal.index.IdKeys;
import dev.flathash.internal.index.Index;
import dev.flathash.internal.index.IndexReader;
import dev.flathash.internal.mapping.DeclaredDefault;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.store.Batches;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the queries of one entity type read and write.
 *
 * @param operations those of the repository, so that a delete reaches a migration's old copy too
 */
public record QuerySource<T>(
        EntityType<T> type,
        EntityIndexes indexes,
        IndexReader reader,
        HashOperations<T> hashes,
        EntityOperations<T> operations) {

    EntityModel<T> model() {
        return type.model();
    }

    IdKeys ids() {
        return new IdKeys(type);
    }

    /** A property is compared as its index compares it, in a filter too. */
    boolean ignoresCase(MappedProperty property) {
        return indexes.on(property).map(Index::ignoresCase).orElse(false);
    }

    /** What the property's index is within, if anything. */
    @Nullable
    Grouping groupingOf(MappedProperty property) {
        return indexes.on(property).map(Index::grouping).orElse(null);
    }

    /** Tells whether an index on the property has every entity. */
    boolean isNeverNull(MappedProperty property) {
        DeclaredDefault declared = property.declaredDefault();
        return declared != null
                ? !declared.isComputed()
                : property.equals(model().id())
                        || property.type().isPrimitive()
                        || model().instances().needsValue(property);
    }

    /** Reads entities in order, in pages that are bounded in bytes. Each is null if it is absent. */
    Iterator<List<@Nullable Match<T>>> read(List<Address> addresses) {
        Iterator<Address> inOrder = addresses.iterator();
        return Batches.map(hashes.see(addresses), page -> {
            List<@Nullable Match<T>> read = new ArrayList<>(page.size());
            page.forEach(seen -> {
                Address address = inOrder.next();
                read.add(seen.map(found -> match(address, found)).orElse(null));
            });
            return read;
        });
    }

    /** Reads any number of entities in order, and leaves out the absent ones. */
    Iterator<List<Match<T>>> readAll(List<Address> addresses) {
        operations.requireAllInHashes();
        List<List<Address>> batches = new ArrayList<>();
        Batches.<Address>forEach(addresses, batches::add);
        return Batches.flatMap(batches.iterator(), batch -> {
            operations.refreshHashes(batch);
            return Batches.map(
                    read(batch), page -> page.stream().filter(Objects::nonNull).toList());
        });
    }

    /** Reads every entity once. The store may list a key twice, so this remembers each id. */
    Iterator<List<Match<T>>> scan() {
        Set<String> ids = new HashSet<>();
        return Batches.map(
                operations.scan(),
                page -> page.stream()
                        .map(this::match)
                        .filter(match -> ids.add(new String(match.address().encodedId(), ISO_8859_1)))
                        .toList());
    }

    private Match<T> match(Address address, EntityReader.Seen<T> seen) {
        return new Match<>(address, model().instances().valuesOf(seen.entity()), seen.entity(), seen);
    }

    private Match<T> match(T entity) {
        @Nullable Object[] values = model().instances().valuesOf(entity);
        return new Match<>(
                type.addresses().of(requireNonNull(values[model().id().index()])), values, entity, null);
    }
}
