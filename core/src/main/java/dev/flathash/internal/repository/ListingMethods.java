package dev.flathash.internal.repository;

import dev.flathash.HashQuery;
import dev.flathash.HashRepository;
import java.util.List;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;
import org.springframework.util.Assert;

/** The methods of Spring Data's base interfaces that pass over all entities. */
public final class ListingMethods<T> {

    private final HashRepository<T> repository;

    ListingMethods(HashRepository<T> repository) {
        this.repository = repository;
    }

    public List<T> findAll() {
        return all().list();
    }

    public List<T> findAll(Sort sort) {
        Assert.notNull(sort, "The Sort must not be null");
        return all().slice(Pageable.unpaged(sort)).getContent();
    }

    public Page<T> findAll(Pageable pageable) {
        return all().page(pageable);
    }

    public long count() {
        return all().count();
    }

    public long deleteAll() {
        return all().delete();
    }

    private HashQuery<T> all() {
        return HashRepositoryFactory.internal(repository).queries().all();
    }
}
