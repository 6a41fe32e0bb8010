package dev.flathash.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.flathash.HashEntity;
import dev.flathash.HashIndex;
import dev.flathash.HashRepository;
import dev.flathash.HashRuleViolationException;
import dev.flathash.internal.entity.DefaultHashRepository;
import dev.flathash.internal.mapping.MappedProperty;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.springframework.core.convert.converter.Converter;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Transient;
import org.springframework.data.convert.ReadingConverter;
import org.springframework.data.convert.WritingConverter;
import org.springframework.data.domain.KeysetScrollPosition;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Sort;

/** Ids and values whose text, order and stored form differ from each other. */
class QueryValuesTest extends IndexContract {

    @HashEntity("bill")
    record Bill(
            @Id BigInteger number,
            @HashIndex long shopId,
            @HashIndex(HashIndex.Kind.ORDERED) Date due,
            @HashIndex(HashIndex.Kind.ORDERED) BigDecimal total) {

        static Bill of(long number) {
            return new Bill(BigInteger.valueOf(number), 1, new Date(1_000 + number), BigDecimal.valueOf(number));
        }
    }

    interface Bills {
        List<Bill> findByShopIdOrderByNumber(long shopId);

        List<Bill> findByShopId(long shopId, Sort sort);
    }

    @WritingConverter
    static class ToCents implements Converter<BigDecimal, String> {
        @Override
        public String convert(BigDecimal amount) {
            return amount.movePointRight(2).toPlainString();
        }
    }

    @ReadingConverter
    static class FromCents implements Converter<String, BigDecimal> {
        @Override
        public BigDecimal convert(String cents) {
            return new BigDecimal(cents).movePointLeft(2);
        }
    }

    @Test
    void anOrderByTheIdIsThatOfItsValuesAndNotOfItsText() {
        HashRepository<Bill> bills = instance.hashes().repository(Bill.class);
        bills.saveAll(List.of(Bill.of(10), Bill.of(9), Bill.of(100)));

        assertThat(derived(Bills.class, Bill.class).findByShopIdOrderByNumber(1))
                .containsExactly(Bill.of(9), Bill.of(10), Bill.of(100));
    }

    @Test
    void aSortThatCannotBeServedIsNamedAsTheCause() {
        Bills bills = derived(Bills.class, Bill.class);

        assertThatThrownBy(() -> bills.findByShopId(1, Sort.by("colour"))).hasMessageStartingWith("The Sort names");
    }

    @Test
    void aPositionSurvivesTextWhateverTheValuePrintsAs() {
        HashRepository<Bill> bills = start(another().converters(new ToCents(), new FromCents()))
                .hashes()
                .repository(Bill.class);
        bills.saveAll(List.of(Bill.of(1), Bill.of(2), Bill.of(3)));

        assertThat(List.of(
                        bills.where(Bill::total).any(), bills.where(Bill::due).any()))
                .allSatisfy(query -> {
                    Map<String, Object> text = new HashMap<>();
                    ((KeysetScrollPosition)
                                    query.scroll(ScrollPosition.keyset(), 2).positionAt(1))
                            .getKeys()
                            .forEach((name, key) -> text.put(name, key.toString()));

                    assertThat(query.scroll(ScrollPosition.forward(text), 5).getContent())
                            .map(Bill::number)
                            .containsExactly(BigInteger.valueOf(3));
                });
    }

    @HashEntity("blob")
    record Blob(
            @Id long id, @HashIndex(HashIndex.Kind.ORDERED) byte[] digest) {}

    @Test
    void bytesInAPositionComeBackAsJsonSpellsThem() {
        HashRepository<Blob> blobs = instance.hashes().repository(Blob.class);
        blobs.saveAll(List.of(new Blob(1, new byte[] {1}), new Blob(2, new byte[] {2})));

        assertThat(blobs.where(Blob::digest)
                        .any()
                        .scroll(ScrollPosition.forward(Map.of("digest", "AQ==", "id", 1)), 5)
                        .getContent())
                .map(Blob::id)
                .containsExactly(2L);
    }

    @Test
    void aTimestampInADatePropertyIsFoundByItself() {
        HashRepository<Bill> bills = instance.hashes().repository(Bill.class);
        Date fromJdbc = Timestamp.from(Instant.parse("2026-01-01T00:00:00.123456Z"));
        bills.save(new Bill(BigInteger.ONE, 1, fromJdbc, null));

        assertThat(bills.where(Bill::due).isEqualTo(fromJdbc).count()).isOne();
    }

    record Secret(String text) {}

    @HashEntity("patient")
    record Patient(
            @Id long id, @HashIndex(HashIndex.Kind.UNIQUE) Secret email) {}

    @WritingConverter
    static class Salt implements Converter<Secret, String> {
        private final AtomicLong salts = new AtomicLong();

        @Override
        public String convert(Secret secret) {
            return salts.incrementAndGet() + ":" + secret.text();
        }
    }

    @ReadingConverter
    static class Unsalt implements Converter<String, Secret> {
        @Override
        public Secret convert(String stored) {
            return new Secret(stored.substring(stored.indexOf(':') + 1));
        }
    }

    @Test
    void aConverterThatNeverWritesTheSameTwiceIsRefused() {
        HashRepository<Patient> patients =
                start(another().converters(new Salt(), new Unsalt())).hashes().repository(Patient.class);
        Secret email = new Secret("ada@example.com");

        assertThatThrownBy(() -> patients.save(new Patient(1, email))).hasMessageContainingAll("'email'", "converter");
        assertThatThrownBy(() -> patients.where(Patient::email).isEqualTo(email).first())
                .hasMessageContainingAll("'email'", "converter");
        assertThat(patients.existsById(1)).isFalse();
    }

    @HashEntity("login")
    record Login(
            @Id long id,
            String tenant,
            String name,
            @Transient @HashIndex String draft) {

        @HashIndex(HashIndex.Kind.UNIQUE)
        String tenantAndName() {
            return tenant + "/" + name;
        }
    }

    @Test
    void anIndexOnWhatIsNotStoredIsRefusedAtStartup() {
        assertThatThrownBy(() -> instance.hashes().repository(Login.class))
                .isInstanceOf(HashRuleViolationException.class)
                .hasMessageContainingAll("@HashIndex on tenantAndName()", "@HashIndex on draft");
    }

    @HashEntity("member")
    record Member(
            @Id long id,
            @HashIndex boolean isVip,
            @HashIndex String uId,
            @HashIndex String email) {

        public String getEmail() {
            return email;
        }
    }

    @Test
    void aRecordsComponentIsIndexedWhateverItsNameAndGetter() {
        HashRepository<Member> members = instance.hashes().repository(Member.class);
        Member ada = members.save(new Member(1, true, "u", "ada@example.com"));

        assertThat(members.where(Member::isVip).isEqualTo(true).list()).containsExactly(ada);
        assertThat(members.where(Member::uId).isEqualTo("u").list()).containsExactly(ada);
        assertThat(members.where(Member::email).isEqualTo(ada.email()).list()).containsExactly(ada);
    }

    @HashEntity(value = "task", defaults = HashEntity.Defaults.DECLARED)
    static class Task {
        @Id
        long id;

        @HashIndex
        LocalDate day = LocalDate.now();

        @HashIndex(HashIndex.Kind.ORDERED)
        LocalDateTime due = LocalDate.now().plusDays(30).atStartOfDay();

        @HashIndex
        String month = YearMonth.now().toString();

        @HashIndex
        Date midnight = Date.from(Instant.now().truncatedTo(ChronoUnit.DAYS));

        @HashIndex
        LocalDate constant = LocalDate.EPOCH;

        @HashIndex
        String literal = "new";

        @HashIndex(HashIndex.Kind.ORDERED)
        Instant computed = Instant.now();
    }

    @Test
    void anIndexedDefaultThatFollowsTheCalendarIsRefusedAtStartup() {
        assertThatThrownBy(() -> instance.hashes().repository(Task.class))
                .isInstanceOf(HashRuleViolationException.class)
                .hasMessageContainingAll("Task.day", "Task.due", "Task.month", "Task.midnight", "static final")
                .hasMessageNotContainingAny("Task.constant", "Task.literal", "Task.computed");
    }

    @HashEntity(value = "visit", defaults = HashEntity.Defaults.DECLARED)
    static class Visit {
        @Id
        long id;

        @HashIndex
        Date date = new Date();

        long millis = System.currentTimeMillis();

        long afterUnpark = unparkAndReadClock();

        /** Any lock may leave its thread such a permit, which ends the next park at once. */
        static long unparkAndReadClock() {
            LockSupport.unpark(Thread.currentThread());
            return System.currentTimeMillis();
        }
    }

    @Test
    void aDefaultThatReadsTheClockInMillisecondsIsNeverTakenForAConstant() {
        DefaultHashRepository<Visit> visits =
                (DefaultHashRepository<Visit>) instance.hashes().repository(Visit.class);

        assertThat(visits.type().model().properties())
                .filteredOn(property -> property.declaredDefault() != null
                        && property.declaredDefault().isComputed())
                .map(MappedProperty::name)
                .containsExactlyInAnyOrder("date", "millis", "afterUnpark");
    }
}
