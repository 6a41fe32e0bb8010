package dev.flathash.internal.json;

import com.fasterxml.jackson.annotation.JsonFormat.Feature;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.text.Utf8;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataRetrievalFailureException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.AnnotationIntrospector;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.cfg.MapperBuilder;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.node.ObjectNode;

/**
 * Turns the properties of a document into an entity's values. The application's mapper has the first word, so its
 * formats and deserializers count. A value that it refuses gets a second chance in the spellings that a hash allows.
 */
final class JsonValues<T> {

    private static final String LOCAL_DATES_STEP =
            " See \"State the zone of moments that a migration reads as local dates\" in FlatHash's CHANGELOG.md.";
    private static final Pattern ZERO_FRACTION = Pattern.compile("(?<=\\d)\\.0+$");

    private final EntityModel<T> model;
    private final JsonNames names;
    private final ObjectMapper mapper;
    private final @Nullable ZoneId zone;

    /** Reads another moment from a text only if that has no zone, whatever its format. Null if a zone is stated. */
    private final @Nullable ObjectMapper elsewhere;

    JsonValues(EntityModel<T> model, JsonNames names, ObjectMapper applicationMapper) {
        this.model = model;
        this.names = names;
        MapperBuilder<?, ?> builder = applicationMapper.rebuild();
        builder.deactivateDefaultTyping();
        builder.annotationIntrospector(AnnotationIntrospector.pair(new Untyped(), builder.annotationIntrospector()));
        builder.disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES, DeserializationFeature.ACCEPT_FLOAT_AS_INT);
        builder.enable(DeserializationFeature.WRAP_EXCEPTIONS);
        builder.disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE);
        builder.disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES);
        for (Class<?> moment : DateNumbers.MOMENTS) {
            builder.withConfigOverride(
                    moment,
                    override -> override.setFormat(
                            override.getFormatOrEmpty().withoutFeature(Feature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS)));
        }
        // Left lenient, Jackson reads a thirteenth month as January of the next year.
        for (Class<?> date : DateZones.DATES) {
            builder.withConfigOverride(
                    date,
                    override -> override.setFormat(override.getFormatOrEmpty().withLenient(false)));
        }
        this.mapper = builder.build();
        this.zone = DateZones.statedBy(applicationMapper);
        this.elsewhere = zone == null ? DateZones.in(DateZones.NOWHERE, mapper) : null;
    }

    @Nullable
    Object[] bind(Map<MappedProperty, JsonNode> given, Object idOfKey, JsonDocument document) {
        ObjectNode clean = mapper.createObjectNode();
        given.forEach((property, value) -> clean.set(names.of(property), tidied(property, value, document)));
        MappedProperty id = model.id();
        boolean hasId = names.has(id) && clean.hasNonNull(names.of(id));
        if (names.has(id) && !hasId) {
            clean.set(names.of(id), nodeOf(idOfKey));
        }
        @Nullable Object[] values = model.instances().valuesOf(entity(clean, document));
        if (hasId && !Arrays.equals(id.encode(values[id.index()]), id.encode(idOfKey))) {
            throw document.unreadable("it holds another id than its key does");
        }
        values[id.index()] = idOfKey;
        given.forEach((property, value) -> check(property, value, values[property.index()], document));
        checkZones(clean, values, document);
        return values;
    }

    JsonNode nodeOf(@Nullable Object value) {
        return mapper.valueToTree(value);
    }

    private @Nullable JsonNode tidied(MappedProperty property, JsonNode value, JsonDocument document) {
        if (isNull(property, value)) {
            return null;
        }
        Class<?> type = property.codec().type();
        if (LocalDates.isLocal(type) && value.isString() && !names.hasOwnReader(property)) {
            return asLocal(property, value, document);
        }
        if (names.hasFormat(property)) {
            return value;
        }
        return DateNumbers.withoutPoint(type, type == java.sql.Date.class ? DateZones.asLocalDay(value) : value);
    }

    /** Turns a moment into the day or time that it is in the stated zone, unless the mapper writes these as moments. */
    private JsonNode asLocal(MappedProperty property, JsonNode value, JsonDocument document) {
        Class<?> type = property.codec().type();
        if (LocalDates.wouldBeCut(type, value.asString())) {
            throw document.unreadable(
                    "its property %s holds more than a %s"
                            .formatted(Utf8.quote(names.of(property)), type.getSimpleName()),
                    "Make it a LocalDateTime, or give its pattern with @JsonFormat." + LOCAL_DATES_STEP);
        }
        ZonedDateTime moment = LocalDates.moment(value.asString());
        if (moment == null) {
            return value;
        }
        JsonNode written = nodeOf(LocalDates.part(type, moment.toLocalDateTime()));
        if (written.isString() && LocalDates.moment(written.asString()) != null) {
            return value;
        }
        ZoneId stated = names.zoneOf(property).orElse(zone);
        if (stated == null) {
            throw document.unreadable(
                    "its property %s is a moment, which is another %s in each time zone"
                            .formatted(Utf8.quote(names.of(property)), type.getSimpleName()),
                    "Set the migration's 'zone' to the one that was meant, such as Europe/Berlin." + LOCAL_DATES_STEP);
        }
        return nodeOf(LocalDates.part(type, LocalDateTime.ofInstant(moment.toInstant(), stated)));
    }

    static boolean isNull(MappedProperty property, JsonNode value) {
        return value.isString()
                && value.asString().isBlank()
                && !property.codec().hasEmptyValue()
                && property.codec().type() != Character.class;
    }

    private T entity(ObjectNode clean, JsonDocument document) {
        Set<MappedProperty> respelled = new HashSet<>();
        while (true) {
            try {
                return mapper.treeToValue(clean, model.type());
            } catch (JacksonException ex) {
                // Jackson's message would quote the value.
                String name =
                        ex.getPath().isEmpty() ? null : ex.getPath().get(0).getPropertyName();
                MappedProperty property = name == null ? null : names.find(name);
                if (property == null) {
                    throw document.unreadable(model.type().getSimpleName() + " does not accept its values");
                }
                if (!clean.hasNonNull(name)) {
                    throw document.unreadable("its property %s is null or missing, which %s does not accept"
                            .formatted(
                                    Utf8.quote(names.of(property)), model.type().getSimpleName()));
                }
                JsonNode value = clean.get(name);
                if (value.isContainer()) {
                    throw document.unreadable("its property " + Utf8.quote(names.of(property)) + " is nested");
                }
                Object meant = respelled.add(property) ? secondReading(property, value.asString(), document) : null;
                if (meant == null) {
                    throw notRead(property, value, document);
                }
                clean.set(name, nodeOf(meant));
            }
        }
    }

    private @Nullable Object secondReading(MappedProperty property, String text, JsonDocument document) {
        Class<?> type = property.codec().type();
        String tidy = LocalDates.asIso(text);
        LocalDateTime local = DateZones.needsZone(type) ? DateZones.local(tidy) : null;
        if (local != null) {
            if (zone == null) {
                throw withoutZone(property, document);
            }
            return DateZones.as(type, local.atZone(zone));
        }
        try {
            return property.codec()
                    .reader()
                    .apply(Utf8.encode(
                            MappedProperty.rangeOf(type) == null
                                    ? tidy
                                    : ZERO_FRACTION.matcher(tidy).replaceFirst("")));
        } catch (RuntimeException noValueThereEither) {
            return null;
        }
    }

    /** Refuses what the mapper took, but only by guessing, and what no hash can hold. */
    private void check(MappedProperty property, JsonNode given, @Nullable Object value, JsonDocument document) {
        if (value instanceof Boolean && given.isNumber() && !given.asString().matches("[01]")) {
            throw document.unreadable(noValueOf(property));
        }
        String doubt = value == null ? null : DateNumbers.doubt(given, value);
        if (doubt != null && !names.hasFormat(property) && !DateNumbers.same(given, nodeOf(value))) {
            throw document.unreadable(guessed(property, doubt));
        }
        try {
            property.encode(value);
        } catch (IllegalArgumentException noText) {
            throw document.unreadable(noValueOf(property));
        }
    }

    private void checkZones(ObjectNode clean, @Nullable Object[] values, JsonDocument document) {
        List<MappedProperty> dates = model.properties().stream()
                .filter(property -> DateZones.needsZone(property.codec().type()) && names.has(property))
                .filter(property -> clean.path(names.of(property)).isString())
                .filter(property -> !clean.get(names.of(property)).asString().endsWith("Z"))
                .toList();
        if (elsewhere == null || dates.isEmpty()) {
            return;
        }
        @Nullable Object[] shifted;
        try {
            shifted = model.instances().valuesOf(elsewhere.treeToValue(clean, model.type()));
        } catch (JacksonException acceptedInOneZoneOnly) {
            throw withoutZone(dates.get(0), document);
        }
        for (MappedProperty date : dates) {
            if (!Objects.equals(
                    DateNumbers.instantOf(values[date.index()]), DateNumbers.instantOf(shifted[date.index()]))) {
                throw withoutZone(date, document);
            }
        }
    }

    private DataRetrievalFailureException notRead(MappedProperty property, JsonNode value, JsonDocument document) {
        Class<?> type = property.codec().type();
        if (value.isNumber() && LocalDates.isLocal(type)) {
            return document.unreadable(guessed(property, DateNumbers.NEEDS_ZONE));
        }
        if (value.isString() && (Temporal.class.isAssignableFrom(type) || DateZones.DATES.contains(type))) {
            return document.unreadable(
                    noValueOf(property),
                    "If it is in a format of your own, give that pattern with @JsonFormat. Otherwise correct it.");
        }
        return document.unreadable(noValueOf(property));
    }

    private DataRetrievalFailureException withoutZone(MappedProperty property, JsonDocument document) {
        return document.unreadable(
                noValueOf(property) + " without a time zone",
                "Set the migration's 'zone' to the one that it is written in, such as UTC or Asia/Shanghai.");
    }

    private String guessed(MappedProperty property, String doubt) {
        return "its property " + Utf8.quote(names.of(property)) + " " + doubt + " for " + model.describe(property);
    }

    private String noValueOf(MappedProperty property) {
        return "its property %s is no %s"
                .formatted(
                        Utf8.quote(names.of(property)), property.codec().type().getSimpleName());
    }

    /** Overrules {@code @JsonTypeInfo}: the type is known, and its hint has been taken out. */
    @JsonTypeInfo(use = JsonTypeInfo.Id.NONE)
    private static final class Untyped extends NopAnnotationIntrospector {

        private static final long serialVersionUID = 1L;

        @Override
        public JsonTypeInfo.Value findPolymorphicTypeInfo(MapperConfig<?> config, Annotated annotated) {
            return JsonTypeInfo.Value.from(Untyped.class.getAnnotation(JsonTypeInfo.class));
        }
    }
}
