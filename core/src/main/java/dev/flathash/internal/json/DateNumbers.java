package dev.flathash.internal.json;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Date;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.LongNode;

/** Dates that are stored as numbers. Jackson makes a date of nearly any number, whatever its writer counted. */
final class DateNumbers {

    static final Set<Class<?>> MOMENTS = Set.of(Instant.class, OffsetDateTime.class, ZonedDateTime.class);

    static final String NEEDS_ZONE = "is a number, which needs a unit and a time zone. Give them, with a deserializer";
    private static final String NEEDS_UNIT =
            "may count seconds or milliseconds. Say which, with @JsonFormat or a deserializer";
    private static final String FAR_YEAR =
            "is a number that gives a year of over four digits. Say what it counts, with a deserializer";

    /** As milliseconds, what lies between these is within months of 1970. It is more often seconds, or 20240501. */
    private static final long LEAST_DOUBTFUL = 10_000_000L;

    private static final long MOST_DOUBTFUL = 10_000_000_000L;

    private static final Instant FIRST = Instant.parse("0000-01-01T00:00:00Z");
    private static final Instant LAST = Instant.parse("+10000-01-02T00:00:00Z");
    private static final int DIGITS_OF_NANOS = 9;
    private static final Pattern DECIMAL = Pattern.compile("-?\\d{1,20}(?:\\.\\d{1,20})?");

    private DateNumbers() {}

    /** Makes an integer again of milliseconds that went through a double, which Jackson would take for seconds. */
    static JsonNode withoutPoint(Class<?> type, JsonNode given) {
        boolean millis = (Date.class.isAssignableFrom(type) || MOMENTS.contains(type))
                && given.isFloatingPointNumber()
                && given.decimalValue().scale() < DIGITS_OF_NANOS
                && given.decimalValue().abs().compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) < 0
                && given.canConvertToLong()
                && Math.abs(given.longValue()) >= MOST_DOUBTFUL;
        return millis ? LongNode.valueOf(given.longValue()) : given;
    }

    /** Tells why a value may not be what the writer of its number meant, if it is a date and there is a reason. */
    static @Nullable String doubt(JsonNode given, Object value) {
        BigDecimal number = numberIn(given);
        if (number != null && value instanceof LocalDate date) {
            return number.compareTo(BigDecimal.valueOf(date.toEpochDay())) == 0 ? NEEDS_ZONE : null;
        }
        Instant instant = number == null ? null : instantOf(value);
        if (number == null || instant == null) {
            return null;
        }
        if (instant.isBefore(FIRST) || instant.isAfter(LAST)) {
            return FAR_YEAR;
        }
        long millis = instant.toEpochMilli();
        boolean doubtful = Math.abs(millis) > LEAST_DOUBTFUL && Math.abs(millis) < MOST_DOUBTFUL;
        return doubtful && number.compareTo(BigDecimal.valueOf(millis)) == 0 ? NEEDS_UNIT : null;
    }

    /** Tells whether two nodes hold one number. What the application's mapper would write itself is no guess. */
    static boolean same(JsonNode given, JsonNode written) {
        BigDecimal a = numberIn(given);
        BigDecimal b = numberIn(written);
        return a != null && b != null && a.compareTo(b) == 0;
    }

    private static @Nullable BigDecimal numberIn(JsonNode node) {
        if (node.isNumber()) {
            return node.decimalValue();
        }
        String text = node.isString() ? node.asString().strip() : "";
        return DECIMAL.matcher(text).matches() ? new BigDecimal(text) : null;
    }

    static @Nullable Instant instantOf(@Nullable Object value) {
        if (value instanceof Date date) {
            return Instant.ofEpochMilli(date.getTime());
        }
        return value != null && MOMENTS.contains(value.getClass()) ? Instant.from((Temporal) value) : null;
    }
}
