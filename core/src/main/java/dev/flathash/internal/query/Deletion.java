package dev.flathash.internal.query;

import static java.util.Objects.requireNonNull;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.entity.Change;
import dev.flathash.internal.entity.ChangeBuilder;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.WriteResult;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.springframework.dao.OptimisticLockingFailureException;

/**
 * Deletes the matches of a query. Each delete expects the values that made the entity a match. If they have changed,
 * the entity is read and tested again.
 */
final class Deletion<T> {

    private static final int ATTEMPTS = 64;

    private final QuerySource<T> source;
    private final Query<T> query;
    private final Consumer<T> listener;
    private final List<MappedProperty> expected;

    private long deleted;

    /** The listener is called with each entity that is deleted. */
    Deletion(QuerySource<T> source, Query<T> query, Consumer<T> listener) {
        this.source = source;
        this.query = query;
        this.listener = listener;
        this.expected = query.filter() != null
                ? source.model().properties()
                : query.properties().distinct().toList();
    }

    long run() {
        for (Branch<T> branch : new Plan<>(source, query).branches()) {
            for (Iterator<Branch.Page<T>> pages = branch.pages(source); pages.hasNext(); ) {
                Batches.<Match<T>>forEach(pages.next().matches(), batch -> delete(batch, branch.test()));
            }
        }
        return deleted;
    }

    private void delete(List<Match<T>> batch, Predicate<Match<T>> test) {
        List<Match<T>> left = batch;
        for (int attempt = 0; !left.isEmpty(); attempt++) {
            if (attempt == ATTEMPTS) {
                throw new OptimisticLockingFailureException(
                        "Key %s was not deleted: it changed during each of %d attempts."
                                .formatted(left.get(0).address().quoted(), ATTEMPTS));
            }
            left = stillMatching(tryDelete(left), test);
        }
    }

    private List<Match<T>> stillMatching(List<Address> changed, Predicate<Match<T>> test) {
        List<Match<T>> matches = new ArrayList<>();
        if (!changed.isEmpty()) {
            source.readAll(changed)
                    .forEachRemaining(page -> page.stream().filter(test).forEach(matches::add));
        }
        return matches;
    }

    /** Returns the entities that had changed. */
    private List<Address> tryDelete(List<Match<T>> matches) {
        List<WriteResult<ScriptResult>> results =
                source.operations().writeAll(matches.stream().map(this::guarded).toList());
        List<Address> changed = new ArrayList<>();
        for (int i = 0; i < matches.size(); i++) {
            Address address = matches.get(i).address();
            ScriptResult result = results.get(i).orThrow();
            if (!result.isOkUnless(address.key(), Tag.CONFLICT)) {
                changed.add(address);
            } else if (result.detail(0).number() > 0) {
                deleted++;
                listener.accept(matches.get(i).entity());
            }
        }
        return changed;
    }

    private Change guarded(Match<T> match) {
        ChangeBuilder change = source.type().deletion(match.address());
        expected.forEach(property -> requireNonNull(match.seen()).expect(property, change));
        return change.build();
    }
}
