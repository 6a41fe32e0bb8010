package dev.flathash.internal.repository;

import dev.flathash.HashRepository;
import dev.flathash.internal.entity.Queries;
import java.util.List;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;

/** The methods of Spring Data's base interfaces that pass over all entities. */
public final class ListingMethods<T> {

    private final HashRepository<T> repository;

    ListingMethods(HashRepository<T> repository) {
        this.repository = repository;
    }

    public List<T> findAll() {
        return findAll(Sort.unsorted());
    }

    public List<T> findAll(Sort sort) {
        return queries().findAll(sort);
    }

    public Page<T> findAll(Pageable pageable) {
        return queries().findAll(pageable);
    }

    public long count() {
        return queries().count();
    }

    public long deleteAll() {
        return queries().deleteAll();
    }

    private Queries<T> queries() {
        return HashRepositoryFactory.internal(repository).queries();
    }
}
