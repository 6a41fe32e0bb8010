package dev.flathash.internal.mapping;

import dev.flathash.Expiry;
import dev.flathash.HashEntity;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ClassUtils;
import org.springframework.util.NumberUtils;
import org.springframework.util.ReflectionUtils;

/** Finds the lifetimes that a type declares, with FlatHash's annotation or with those of Spring Data Redis. */
final class LifetimeRules {

    static final String TIME_TO_LIVE = "org.springframework.data.redis.core.TimeToLive";
    static final String REDIS_HASH = "org.springframework.data.redis.core.RedisHash";

    private final Class<?> type;
    private final List<HashProperty> properties;
    private final Problems problems;
    private final @Nullable HashProperty property;
    private final @Nullable Method method;

    LifetimeRules(Class<?> type, List<HashProperty> properties, Problems problems) {
        this.type = type;
        this.properties = properties;
        this.problems = problems;
        this.property = findProperty();
        this.method = findMethod();
    }

    /** Returns the lifetime of entities that have none of their own. */
    @Nullable
    Duration ofType(HashEntity declared, Function<String, @Nullable Duration> parser) {
        long seconds = secondsOfRedisHash(type);
        if (declared.ttl().isEmpty() && seconds <= 0) {
            if (declared.expiry() != Expiry.AFTER_WRITE && property == null && method == null) {
                problems.add(null, "has expiry " + declared.expiry() + " but no ttl. Give it one.");
            }
            return null;
        }
        return parser.apply(declared.ttl().isEmpty() ? seconds + "s" : declared.ttl());
    }

    /** Zero or less if the type has no such annotation, or one without a lifetime. */
    static long secondsOfRedisHash(Class<?> type) {
        return MergedAnnotations.from(type, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY)
                .get(REDIS_HASH)
                .getValue("timeToLive", Long.class)
                .orElse(0L);
    }

    @Nullable
    OwnLifetime ofEntities(List<MappedProperty> mapped, @Nullable Duration ttl) {
        if (property != null) {
            return new OwnLifetime(
                    mapped.get(properties.indexOf(property)), null, unit(property.annotation(TIME_TO_LIVE)), ttl);
        }
        if (method == null) {
            return null;
        }
        return new OwnLifetime(
                null, method, OwnLifetime.isDuration(method) ? TimeUnit.MILLISECONDS : unit(annotation(method)), ttl);
    }

    private @Nullable HashProperty findProperty() {
        List<HashProperty> found =
                properties.stream().filter(HashProperty::isTimeToLive).toList();
        for (HashProperty candidate : found) {
            if (!NumberUtils.STANDARD_NUMBER_TYPES.contains(
                            ClassUtils.resolvePrimitiveIfNecessary(candidate.valueType()))
                    || KotlinTypes.isOwnValueClass(candidate.valueClass())) {
                problems.add(candidate, "is a @TimeToLive, so it must be a number, such as a Long.");
            } else if (!candidate.equals(found.get(0))) {
                problems.add(candidate, "is a second @TimeToLive. Keep one.");
            }
        }
        return found.isEmpty() ? null : found.get(0);
    }

    private @Nullable Method findMethod() {
        Method found = null;
        for (Method candidate : ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS)) {
            if (!annotation(candidate).isPresent()
                    || (property != null && property.elements().anyMatch(candidate::equals))) {
                continue;
            }
            if (property != null || found != null) {
                problems.addIgnored(null, "has a second @TimeToLive on %s(). Keep one.".formatted(candidate.getName()));
            } else if (returnsKotlinBits(candidate)) {
                problems.addWithStep(
                        null,
                        ("has a @TimeToLive on %s(), which returns one of Kotlin's own value classes. Return a Long, or"
                                        + " a java.time.Duration as toJavaDuration() gives it.")
                                .formatted(candidate.getName().replaceFirst("-.*", "")),
                        KotlinTypes.UPGRADE_STEP);
            } else if (candidate.getParameterCount() > 0
                    || !(ClassUtils.isAssignable(Number.class, candidate.getReturnType())
                            || OwnLifetime.isDuration(candidate))) {
                problems.addIgnored(
                        null,
                        "has a @TimeToLive on %s(), which must take nothing and return a number or a Duration."
                                .formatted(candidate.getName()));
            } else {
                found = candidate;
                ReflectionUtils.makeAccessible(found);
            }
        }
        return found;
    }

    private static boolean returnsKotlinBits(Method method) {
        KotlinTypes.Declared result = KotlinTypes.resultOf(method);
        return result != null && KotlinTypes.isOwnValueClass(result.valueClass());
    }

    private static MergedAnnotation<?> annotation(Method method) {
        return MergedAnnotations.from(method, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY)
                .get(TIME_TO_LIVE);
    }

    private static TimeUnit unit(MergedAnnotation<?> timeToLive) {
        return timeToLive.getEnum("unit", TimeUnit.class);
    }
}
