package dev.flathash.internal.store;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Cuts work into round trips, and joins their results again. {@link Batcher} does it for writes with outcomes. */
public final class Batches {

    /** The bytes of data in one round trip. A single item may have more, and then travels alone. */
    public static final long MAX_BYTES = 8 * 1024 * 1024;

    private Batches() {}

    /** How many items fit in a round trip if each may have so many bytes. */
    public static int sizeFor(long bytesEach) {
        return (int) Math.max(1, Math.min(HashStore.BATCH, MAX_BYTES / bytesEach));
    }

    /** Hands the items on in lists of at most {@link HashStore#BATCH}. */
    public static <E> void forEach(Iterable<? extends E> items, Consumer<List<E>> action) {
        Iterator<? extends E> remaining = items.iterator();
        while (remaining.hasNext()) {
            List<E> batch = new ArrayList<>();
            while (remaining.hasNext() && batch.size() < HashStore.BATCH) {
                batch.add(remaining.next());
            }
            action.accept(batch);
        }
    }

    /** Reads the items batch by batch, and joins the results in order. */
    public static <E, R> List<R> collect(Iterable<? extends E> items, Function<List<E>, List<R>> read) {
        List<R> results = new ArrayList<>();
        Batches.<E>forEach(items, batch -> results.addAll(read.apply(batch)));
        return results;
    }

    /** Maps each item only when {@code next} asks for it, which a stream's iterator does not promise. */
    public static <A, B> Iterator<B> map(Iterator<A> items, Function<A, B> function) {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return items.hasNext();
            }

            @Override
            public B next() {
                return function.apply(items.next());
            }
        };
    }

    /** Turns each page into several, or into an empty one. Only {@code next} fetches. */
    public static <P, E> Iterator<List<E>> flatMap(Iterator<P> pages, Function<P, Iterator<List<E>>> split) {
        return new Iterator<>() {
            private Iterator<List<E>> parts = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                return parts.hasNext() || pages.hasNext();
            }

            @Override
            public List<E> next() {
                if (!parts.hasNext()) {
                    parts = split.apply(pages.next());
                }
                return parts.hasNext() ? parts.next() : List.of();
            }
        };
    }

    /** Streams what the pages yield, and fetches a page only when the one before is used up. */
    public static <P, E> Stream<E> stream(Iterator<P> pages, Function<P, List<E>> read) {
        return stream(pages::hasNext, () -> read.apply(pages.next()));
    }

    public static <E> Stream<E> stream(BooleanSupplier hasPage, Supplier<List<E>> nextPage) {
        Spliterator<List<E>> source =
                new Spliterators.AbstractSpliterator<>(Long.MAX_VALUE, Spliterator.NONNULL | Spliterator.ORDERED) {
                    @Override
                    public boolean tryAdvance(Consumer<? super List<E>> action) {
                        boolean more = hasPage.getAsBoolean();
                        if (more) {
                            action.accept(nextPage.get());
                        }
                        return more;
                    }

                    /** A parallel stream would otherwise read a thousand pages ahead. */
                    @Override
                    public @Nullable Spliterator<List<E>> trySplit() {
                        return null;
                    }
                };
        return StreamSupport.stream(source, false).flatMap(List::stream);
    }
}
