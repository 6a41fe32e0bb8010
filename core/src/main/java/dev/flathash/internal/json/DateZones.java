package dev.flathash.internal.json;

import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import java.util.Date;
import java.util.Set;
import java.util.TimeZone;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.MapperBuilder;
import tools.jackson.databind.node.LongNode;

/** Dates that are stored as text without a time zone. Jackson takes them for UTC, wherever they were written. */
final class DateZones {

    static final Set<Class<?>> DATES = Set.of(Date.class, Timestamp.class, java.sql.Date.class);

    private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
    private static final TimeZone UTC = TimeZone.getTimeZone(ZoneOffset.UTC);

    /** No place has this offset, so it differs from whatever zone a mapper falls back to. */
    static final ZoneId NOWHERE = ZoneOffset.ofHoursMinutes(1, 7);

    private DateZones() {}

    static boolean needsZone(Class<?> type) {
        return DATES.contains(type) || DateNumbers.MOMENTS.contains(type);
    }

    /** Returns a mapper that reads and writes such dates in the zone. A date with an offset of its own keeps it. */
    static ObjectMapper in(ZoneId zone, ObjectMapper mapper) {
        MapperBuilder<?, ?> builder = mapper.rebuild();
        if (!mapper.serializationConfig().hasExplicitTimeZone()) {
            builder.disable(DateTimeFeature.WRITE_DATES_WITH_CONTEXT_TIME_ZONE);
        }
        builder.defaultTimeZone(TimeZone.getTimeZone(zone.normalized()));
        return builder.build();
    }

    /** The zone that a mapper was given. Its date format is in UTC or the JVM's zone unless somebody chose another. */
    static @Nullable ZoneId statedBy(ObjectMapper mapper) {
        DeserializationConfig config = mapper.deserializationConfig();
        if (config.hasExplicitTimeZone()) {
            return config.getTimeZone().toZoneId();
        }
        TimeZone zone = config.getDateFormat().getTimeZone();
        return zone == null || zone.hasSameRules(UTC) || zone.hasSameRules(TimeZone.getDefault())
                ? null
                : zone.toZoneId();
    }

    /** A {@code java.sql.Date} is a day in the JVM's zone. Jackson would start it in UTC, a day early in the west. */
    static JsonNode asLocalDay(JsonNode given) {
        LocalDateTime start =
                given.isString() && DAY.matcher(given.asString().strip()).matches()
                        ? local(given.asString().strip() + "T00:00")
                        : null;
        return start == null
                ? given
                : LongNode.valueOf(java.sql.Date.valueOf(start.toLocalDate()).getTime());
    }

    static @Nullable LocalDateTime local(String iso) {
        try {
            return LocalDateTime.parse(iso);
        } catch (DateTimeParseException somethingElse) {
            return null;
        }
    }

    /** Converts a moment to one of the types that need a zone. */
    static Object as(Class<?> type, ZonedDateTime moment) {
        if (type == Date.class) {
            return Date.from(moment.toInstant());
        }
        if (type == Timestamp.class) {
            return Timestamp.from(moment.toInstant());
        }
        if (type == java.sql.Date.class) {
            return new java.sql.Date(moment.toInstant().toEpochMilli());
        }
        if (type == Instant.class) {
            return moment.toInstant();
        }
        return type == OffsetDateTime.class ? moment.toOffsetDateTime() : moment;
    }
}
