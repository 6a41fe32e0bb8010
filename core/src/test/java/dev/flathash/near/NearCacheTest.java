package dev.flathash.near;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.flathash.Expiry;
import dev.flathash.HashEntity;
import dev.flathash.HashField;
import dev.flathash.HashRepository;
import dev.flathash.NearCache;
import dev.flathash.Overflow;
import dev.flathash.contract.OnEveryRelease;
import dev.flathash.contract.Parts;
import dev.flathash.internal.DefaultHashes;
import dev.flathash.internal.migrate.Migrations;
import dev.flathash.internal.migrate.Phase;
import dev.flathash.internal.migrate.Plan;
import java.time.Duration;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.data.annotation.Id;
import tools.jackson.databind.json.JsonMapper;

/** What is read from a near cache, and how the writes of others end that. */
@OnEveryRelease
class NearCacheTest extends NearCacheContract {

    private static final Product TEA = new Product(1, "Tea", 5);
    private static final String LONG_TEXT = "t".repeat(200);

    @HashEntity("article")
    @NearCache
    record Article(@Id String id, String title, @Overflow String text, String author) {}

    record Teaser(String text, String title) {}

    @HashEntity("picture")
    @NearCache
    record Picture(@Id long id, byte[] pixels) {}

    @HashEntity("draft")
    @NearCache
    static class Draft {
        @Id
        long id;

        String title;
    }

    @HashEntity("page")
    @NearCache(maxEntries = 20)
    record Page(@Id long id, @Overflow String text) {}

    @HashEntity(value = "visit", ttl = "1h", expiry = Expiry.AFTER_ACCESS)
    @NearCache
    record Visit(@Id long id) {}

    @HashEntity("nothing")
    @NearCache(maxEntries = 0)
    record Nothing(@Id long id) {}

    @Test
    void theManualsExampleRuns() {
        HashRepository<Product> products = hashes.repository(Product.class);
        products.save(TEA);

        products.findById(1L); // asks Redis, and keeps a copy
        products.findById(1L); // reads the copy
        products.increment(1, Product::stock, -1); // drops the copy, in every instance

        assertThat(products.findById(1L)).contains(new Product(1, "Tea", 4));
    }

    @Test
    void everyReadByIdComesFromTheCopy() {
        HashRepository<Article> articles = withoutReports().repository(Article.class);
        Article article = articles.save(new Article("a", "Tea", LONG_TEXT, null));
        hold(articles, "article", "a");
        if (keepsCopies()) {
            store.call("DEL", "article:a", "{article:a}:text");
        }

        assertThat(articles.findById("a")).contains(article);
        assertThat(articles.findById("a", Teaser.class)).contains(new Teaser(LONG_TEXT, "Tea"));
        assertThat(articles.findAllById(List.of("a"))).containsExactly(article);
        assertThat(articles.get("a", Article::text)).contains(LONG_TEXT);
        assertThat(articles.get("a", Article::author)).isEmpty();
        assertThat(articles.existsById("a")).isTrue();
    }

    @Test
    void aBatchOfHeldMissedAndAbsentEntitiesKeepsItsOrder() {
        HashRepository<Product> products = hashes.repository(Product.class);
        List<Product> all = products.saveAll(List.of(TEA, new Product(2, "Rice", 1), new Product(3, "Salt", 2)));
        hold(products, "product", 2L);

        assertThat(products.findAllById(List.of(3, 9, 2, 1, 3)))
                .containsExactly(all.get(2), all.get(1), TEA, all.get(2));
        if (keepsCopies()) {
            assertThat(application.nearCache("product").size()).isEqualTo(3);
        }
    }

    @Test
    void aWriteByAnyoneEndsTheCopy() {
        HashRepository<Product> products = hashes.repository(Product.class);
        products.save(TEA);

        hold(products, "product", 1L);
        open(another()).repository(Product.class).increment(1, Product::stock, 1);
        await().until(() -> products.findById(1L).orElseThrow().stock() == 6);

        hold(products, "product", 1L);
        store.call("HSET", "product:1", "name", "Green tea");
        await().until(() -> products.findById(1L).orElseThrow().name().equals("Green tea"));

        hold(products, "product", 1L);
        store.call("DEL", "product:1");
        await().until(() -> !products.existsById(1));
    }

    @ParameterizedTest
    @CsvSource({"'', a", "shop:, 茶", "{shop}:, a}:b", "shop:, {tag}:text:4"})
    void aWriteToAnOverflowStringAloneEndsTheCopy(String prefix, String id) {
        HashRepository<Article> articles = open(application.prefix(prefix)).repository(Article.class);
        articles.save(new Article(id, "Tea", LONG_TEXT, null));
        hold(articles, "article", id);

        List<String> strings = store.keys().stream()
                .filter(key -> store.call("TYPE", key).equals("string"))
                .toList();
        assertThat(strings).hasSize(1);
        store.call("SET", strings.get(0), "New");

        await().until(() -> articles.findById(id).orElseThrow().text().equals("New"));
    }

    @Test
    void absenceIsNotKept() {
        HashRepository<Product> products = withoutReports().repository(Product.class);
        assertThat(products.findById(1L)).isEmpty();
        assertThat(products.existsById(1)).isFalse();

        open(another()).repository(Product.class).save(TEA);

        assertThat(products.findById(1L)).contains(TEA);
    }

    @Test
    void aCallerThatChangesAnEntityChangesNobodyElses() {
        HashRepository<Picture> pictures = hashes.repository(Picture.class);
        HashRepository<Draft> drafts = hashes.repository(Draft.class);
        pictures.save(new Picture(1, new byte[] {1, 2}));
        store.call("HSET", "draft:1", "id", "1", "title", "First");

        for (int read = 0; read < 3; read++) {
            pictures.findAllById(List.of(1)).get(0).pixels()[0] = 9;
            pictures.findById(1L).orElseThrow().pixels()[0] = 9;
            pictures.get(1, Picture::pixels).orElseThrow()[1] = 9;
            drafts.findById(1L).orElseThrow().title = "Changed";
        }

        assertThat(pictures.findById(1L).orElseThrow().pixels()).containsExactly(1, 2);
        assertThat(drafts.findById(1L).orElseThrow().title).isEqualTo("First");
    }

    @Test
    void badDataIsReportedOnEveryReadUntilItIsCorrected() {
        HashRepository<Product> products = hashes.repository(Product.class);
        store.call("HSET", "product:1", "id", "1", "name", "Tea", "stock", "five");

        for (int read = 0; read < 2; read++) {
            assertThatThrownBy(() -> products.findById(1L)).hasMessageContaining("'stock'");
            assertThat(products.get(1, Product::name)).contains("Tea");
        }
        products.update(1, u -> u.set(Product::stock).to(5L));

        assertThat(products.findById(1L)).contains(TEA);
    }

    @ParameterizedTest
    @CsvSource({"10, 20", "40000, 4"})
    void theSizeIsBoundedAndALargeEntityCountsMore(int bytes, int kept) {
        HashRepository<Page> pages = hashes.repository(Page.class);
        List<Long> ids = LongStream.range(0, 60).boxed().toList();
        pages.saveAll(ids.stream().map(id -> new Page(id, "p".repeat(bytes))).toList());
        hold(pages, "page", 0L);

        assertThat(pages.findAllById(ids)).extracting(Page::id).isEqualTo(ids);

        if (keepsCopies()) {
            assertThat(application.nearCache("page").size()).isEqualTo(kept);
            assertThat(application.nearCache("page").evictions.sum()).isEqualTo(60 - kept);
        }
    }

    @Test
    void aFullCacheKeepsTheEntityThatIsReadMost() {
        HashRepository<Page> pages = withoutReports().repository(Page.class);
        pages.saveAll(LongStream.range(0, 120).mapToObj(id -> new Page(id, "p")).toList());
        hold(pages, "page", 0L);
        Set<Page> loaded = Collections.newSetFromMap(new IdentityHashMap<>());

        for (int read = 0; read < 600; read++) {
            pages.findById(1L + read % 119);
            for (int again = 0; again < (keepsCopies() ? 200 : 1); again++) {
                loaded.add(pages.findById(0L).orElseThrow());
            }
        }

        // Each load makes a new object, and with no near cache every read is one.
        assertThat(loaded).hasSizeBetween(keepsCopies() ? 1 : 600, keepsCopies() ? 3 : 600);
    }

    @Test
    void idsWithTheSameHashCodeKeepTheirOwnEntities() {
        HashRepository<Article> articles = hashes.repository(Article.class);
        List<Article> both =
                articles.saveAll(List.of(new Article("Aa", "Tea", null, null), new Article("BB", "Rice", null, null)));
        hold(articles, "article", "Aa");
        hold(articles, "article", "BB");

        for (int read = 0; read < 20; read++) {
            both.forEach(article -> assertThat(articles.findById(article.id())).contains(article));
        }
    }

    @Test
    void anEntityThatWasEvictedForRoomIsNotServedStale() {
        HashRepository<Page> pages = withoutReports().repository(Page.class);
        List<Long> ids = LongStream.range(0, 40).boxed().toList();
        pages.saveAll(ids.stream().map(id -> new Page(id, "Old")).toList());
        ids.forEach(id -> hold(pages, "page", id));

        pages.saveAll(ids.stream().map(id -> new Page(id, "New")).toList());

        assertThat(ids).allSatisfy(id -> assertThat(pages.findById(id)).contains(new Page(id, "New")));
    }

    @Test
    void aTypeInAMigrationIsReadFromItsOldCopyEachTime() {
        Plan plan = Parts.plan(Product.class, "old:<id>", Phase.WRITE_BOTH, JsonMapper::shared);
        try (DefaultHashes migrating = Parts.hashes(application.context(), new Migrations(List.of(plan)))) {
            HashRepository<Product> products = migrating.repository(Product.class);
            products.save(TEA);
            assertThat(products.findById(1L)).contains(TEA);

            store.call("SET", "old:1", "{\"id\":1,\"name\":\"Tea\",\"stock\":4}");

            assertThat(products.findById(1L)).contains(new Product(1, "Tea", 4));
            assertThat(application.nearCache("product")).isNull();
        }
    }

    @Test
    void aCacheThatCannotWorkIsRefusedOnEveryBackend() {
        assertThatThrownBy(() -> hashes.repository(Visit.class)).hasMessageContainingAll("@NearCache", "AFTER_ACCESS");
        assertThatThrownBy(() -> hashes.repository(Nothing.class)).hasMessageContaining("Allow at least one");
    }

    @HashEntity("article")
    @NearCache
    record Changed(
            @Id String id,
            @HashField(value = "t", aliases = "title") String title,
            String text) {}

    @Test
    void aCopyHasWhatIsUnderAnAliasOrInAFormerOverflowString() {
        HashRepository<Article> articles = another().hashes().repository(Article.class);
        HashRepository<Changed> changed = hashes.repository(Changed.class);
        articles.save(new Article("1", "Tea", LONG_TEXT, null));

        hold(changed, "article", "1");
        assertThat(changed.findById("1")).contains(new Changed("1", "Tea", LONG_TEXT));
        assertThat(changed.findById("1", Teaser.class)).contains(new Teaser(LONG_TEXT, "Tea"));

        articles.update("1", u -> u.set(Article::text).to(LONG_TEXT + "s"));
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .untilAsserted(() -> assertThat(changed.get("1", Changed::text)).contains(LONG_TEXT + "s"));
    }
}
