package dev.flathash.internal.text;

import dev.flathash.HashEntity.Layout;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.Map;
import java.util.function.Function;
import org.springframework.util.Assert;

/**
 * Adapts the built-in codecs to the fields of an entity, whose class may change. Such a codec writes in the class's
 * layout. It reads both layouts, and what a related type wrote wherever that can mean only one value.
 *
 * <p>Ids, settings and old copies keep the strict codecs, since a number there was not written by a layout.
 */
public final class FieldCodecs {

    private static final String REMEDY =
            "Correct the stored value, or register a converter. If the property has changed, convert its old values"
                    + " with HashJobs.rewrite.";

    /** More than any {@code double} has. It keeps a text such as 1E999999999 from filling the heap. */
    private static final int MAX_EXPONENT = 400;

    /** The types that read epoch milliseconds. An instant's text is in UTC, so its number is too. */
    private static final Map<Class<?>, Function<Instant, ?>> FROM_INSTANT = Map.of(
            Instant.class, instant -> instant,
            Timestamp.class, Timestamp::from,
            OffsetDateTime.class, instant -> instant.atOffset(ZoneOffset.UTC),
            ZonedDateTime.class, instant -> instant.atZone(ZoneOffset.UTC));

    /** How each type reads the text of a related type, once its own reader has failed. */
    private static final Map<Class<?>, Function<String, ?>> FROM_RELATIVE = Map.of(
            Byte.class, text -> decimal(text).byteValueExact(),
            Short.class, text -> decimal(text).shortValueExact(),
            Integer.class, text -> decimal(text).intValueExact(),
            Long.class, text -> decimal(text).longValueExact(),
            BigInteger.class, text -> decimal(text).toBigIntegerExact(),
            Instant.class, text -> ZonedDateTimes.parse(text).toInstant(),
            OffsetDateTime.class, text -> ZonedDateTimes.parse(text).toOffsetDateTime(),
            LocalDate.class, FieldCodecs::day,
            ZoneOffset.class, text -> ZoneOffset.class.cast(ZoneId.of(text).normalized()));

    private FieldCodecs() {}

    /** Returns the codec of a field. An application's converter decides for itself what it writes and reads. */
    public static Codec of(Codec strict, Layout layout) {
        return new Codec(
                strict.type(),
                layout == Layout.LEAN && !strict.custom() ? leanWriter(strict) : strict.writer(),
                strict.custom() ? strict.reader() : withNumbers(strict.type(), withRelatives(strict)),
                strict.expected(),
                strict.custom(),
                REMEDY);
    }

    /** A {@link Date} is a number in both layouts. */
    private static Function<Object, byte[]> leanWriter(Codec strict) {
        if (strict.type() != Instant.class && strict.type() != Timestamp.class) {
            return strict.writer();
        }
        return value -> {
            byte[] number = EpochMillis.print(value instanceof Timestamp time ? time.toInstant() : (Instant) value);
            return number != null ? number : strict.encode(value);
        };
    }

    private static Function<byte[], ?> withNumbers(Class<?> type, Function<byte[], ?> reader) {
        Function<Instant, ?> fromInstant = FROM_INSTANT.get(type);
        if (fromInstant == null) {
            return reader;
        }
        return bytes -> {
            Instant instant = EpochMillis.parse(bytes);
            return instant != null ? fromInstant.apply(instant) : reader.apply(bytes);
        };
    }

    private static Function<byte[], ?> withRelatives(Codec strict) {
        Function<String, ?> fromRelative = FROM_RELATIVE.get(strict.type());
        if (fromRelative == null) {
            return strict.reader();
        }
        return bytes -> {
            try {
                return strict.reader().apply(bytes);
            } catch (RuntimeException notItsOwn) {
                return fromRelative.apply(Utf8.decode(bytes));
            }
        };
    }

    private static BigDecimal decimal(String text) {
        Assert.isTrue(text.length() <= MAX_EXPONENT, "too long");
        BigDecimal number = new BigDecimal(text);
        Assert.isTrue(Math.abs((long) number.scale()) <= MAX_EXPONENT, "out of range");
        return number;
    }

    private static LocalDate day(String text) {
        LocalDateTime time = LocalDateTime.parse(text);
        Assert.isTrue(time.toLocalTime().equals(LocalTime.MIDNIGHT), "more than a day");
        return time.toLocalDate();
    }
}
