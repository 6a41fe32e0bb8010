package dev.flathash.integrations;

import java.io.NotSerializableException;
import java.io.Serializable;
import java.util.Date;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.data.redis.serializer.JdkSerializationRedisSerializer;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.data.redis.serializer.SerializationException;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;

/** Chooses how opaque values become bytes. */
final class Serializers {

    private Serializers() {}

    /**
     * Returns the bean that a property names, or else JDK serialization. That finds classes as the context does, so
     * after a restart by devtools it finds the new ones.
     */
    @SuppressWarnings("unchecked") // It has shown that it takes any object.
    static RedisSerializer<Object> choose(String property, @Nullable String bean, ApplicationContext context) {
        if (!StringUtils.hasText(bean)) {
            return jdk(property, context.getClassLoader());
        }
        RedisSerializer<Object> serializer = context.getBean(bean, RedisSerializer.class);
        Assert.state(
                keepsClasses(serializer),
                () -> ("%s names '%s', which does not read a value back as the class that it had. Name a serializer"
                                + " for any object, such as GenericJacksonJsonRedisSerializer with default typing.")
                        .formatted(property, bean));
        return serializer;
    }

    /** Jackson's serializers all claim to take any object, so it is tried. It may refuse a date, but not misread it. */
    private static boolean keepsClasses(RedisSerializer<Object> serializer) {
        return Stream.of("text", true).allMatch(value -> copy(value, serializer).equals(Optional.of(value)))
                && copy(new Date(0), serializer).map(Date.class::isInstance).orElse(true);
    }

    private static Optional<Object> copy(Object value, RedisSerializer<Object> serializer) {
        try {
            return Optional.ofNullable(serializer.deserialize(serializer.serialize(value)));
        } catch (RuntimeException refused) {
            return Optional.empty();
        }
    }

    /** Spring's own message is only "Cannot serialize". */
    private static RedisSerializer<Object> jdk(String property, @Nullable ClassLoader loader) {
        return new JdkSerializationRedisSerializer(loader) {
            @Override
            public byte[] serialize(@Nullable Object value) {
                try {
                    return super.serialize(value);
                } catch (SerializationException failure) {
                    String type;
                    if (failure.getRootCause() instanceof NotSerializableException nested) {
                        type = nested.getMessage();
                    } else if (value != null && !(value instanceof Serializable)) {
                        type = value.getClass().getName();
                    } else {
                        throw failure;
                    }
                    throw new SerializationException(
                            "%s is not Serializable. Make it so, or name a RedisSerializer bean in %s."
                                    .formatted(type, property),
                            failure);
                }
            }
        };
    }
}
