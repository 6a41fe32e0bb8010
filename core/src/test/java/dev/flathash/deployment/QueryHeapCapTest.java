package dev.flathash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.flathash.HashEntity;
import dev.flathash.HashIndex;
import dev.flathash.HashQuery;
import dev.flathash.HashRepository;
import dev.flathash.Overflow;
import dev.flathash.internal.entity.DefaultHashRepository;
import dev.flathash.testsupport.Address;
import dev.flathash.testsupport.ChildJvm;
import dev.flathash.testsupport.Matrix;
import dev.flathash.testsupport.RedisServer;
import dev.flathash.testsupport.ServerBuild;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.data.annotation.Id;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Sort;
import org.springframework.data.repository.query.ParametersSource;

/** Queries in a JVM with a small heap. */
@Matrix
class QueryHeapCapTest {

    private static final int PAGES = 76;

    @HashEntity("page")
    record Page(
            @Id long id,
            @HashIndex long book,
            long views,
            @Overflow String text) {}

    interface Pages {
        List<Page> findTop2ByBookOrderByViewsDesc(long book);

        Stream<Page> streamTop2ByBookOrderByViewsDesc(long book);
    }

    @Test
    void aQueryHoldsOnePageAndWhatItReturns() throws IOException {
        try (RedisServer server = ServerBuild.ON_PATH.start();
                ChildJvm child = ChildJvm.start(Work.class, server.port())) {
            assertThat(child.remainingLines())
                    .contains(
                            "streamed " + PAGES,
                            "most viewed [75, 74]",
                            "streamed the most viewed 2",
                            "page [72, 73]",
                            "sorted page [3, 2]");
        }
    }

    @HashEntity("vote")
    record Vote(@Id long id, @HashIndex long poll) {}

    @Test
    void aListHoldsLittleMoreThanItsResults() throws IOException {
        try (RedisServer server = ServerBuild.ON_PATH.start();
                ChildJvm child = ChildJvm.start(List.of("-Xmx96m"), Listing.class, server.port())) {
            assertThat(child.remainingLines()).contains("listed 150000");
        }
    }

    static final class Listing {

        public static void main(String[] port) {
            try (Shop shop = Shop.at(new Address("127.0.0.1", Integer.parseInt(port[0])), Shop.PATIENT)) {
                HashRepository<Vote> votes = shop.hashes.repository(Vote.class);
                for (long from = 0; from < 150_000; from += 1000) {
                    votes.saveAll(LongStream.range(from, from + 1000)
                            .mapToObj(id -> new Vote(id, 1))
                            .toList());
                }
                System.out.println(
                        "listed " + votes.where(Vote::poll).isEqualTo(1L).list().size());
            }
        }
    }

    /** Indexes and queries 76 MB of entities in 64 MB. */
    static final class Work {

        public static void main(String[] port) throws Throwable {
            try (Shop shop = Shop.at(new Address("127.0.0.1", Integer.parseInt(port[0])), Shop.PATIENT)) {
                String megabyte = "x".repeat(1024 * 1024);
                DefaultHashRepository<Page> pages = (DefaultHashRepository<Page>) shop.hashes.repository(Page.class);
                pages.saveAll(LongStream.range(0, PAGES)
                        .mapToObj(id -> new Page(id, 1, id, megabyte))
                        .toList());
                System.out.println("streamed "
                        + pages.where(Page::book).isEqualTo(1L).stream().count());

                HashQuery<Page> book = pages.where(Page::book).isEqualTo(1L);
                System.out.println(
                        "page " + book.page(PageRequest.of(36, 2)).map(Page::id).getContent());
                System.out.println("sorted page "
                        + book.page(PageRequest.of(36, 2, Sort.by("views").descending()))
                                .map(Page::id)
                                .getContent());

                Method top = Pages.class.getMethod("findTop2ByBookOrderByViewsDesc", long.class);
                List<?> found = (List<?>)
                        pages.queries().derive(ParametersSource.of(top)).apply(new Object[] {1L});
                System.out.println("most viewed "
                        + found.stream().map(page -> ((Page) page).id()).toList());

                Method lazy = Pages.class.getMethod("streamTop2ByBookOrderByViewsDesc", long.class);
                Stream<?> streamed = (Stream<?>)
                        pages.queries().derive(ParametersSource.of(lazy)).apply(new Object[] {1L});
                System.out.println("streamed the most viewed " + streamed.count());
            }
        }
    }
}
