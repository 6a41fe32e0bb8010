package dev.flathash.internal.entity;

import dev.flathash.HashQuery;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.data.core.PropertyReference;
import org.springframework.data.repository.query.ParametersSource;

/** What a repository asks of the queries of its type. */
public interface Queries<T> {

    <V> HashQuery.Where<T, V> where(PropertyReference<T, V> property);

    /**
     * Implements a method of a repository interface from its name, as a function of its arguments.
     *
     * @throws IllegalArgumentException if it cannot be implemented, in words that go on from the method's name
     */
    Function<@Nullable Object[], @Nullable Object> derive(ParametersSource method);

    /** Every entity. It uses an ordered index on the id if there is one, and else a scan. */
    HashQuery<T> all();
}
