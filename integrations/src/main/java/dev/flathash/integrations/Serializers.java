package dev.flathash.integrations;

import java.io.NotSerializableException;
import java.io.Serializable;
import java.util.Date;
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
    @SuppressWarnings("unchecked") // It has said that it takes any object.
    static RedisSerializer<Object> choose(String property, @Nullable String bean, ApplicationContext context) {
        if (!StringUtils.hasText(bean)) {
            return jdk(property, context.getClassLoader());
        }
        RedisSerializer<Object> serializer = context.getBean(bean, RedisSerializer.class);
        Assert.state(
                serializer.canSerialize(Serializable.class)
                        && keepsClass(serializer, "text")
                        && keepsClass(serializer, new Date(0)),
                () -> ("%s names '%s', which does not read a value back as the class that it had. Name a serializer"
                                + " for any object, such as GenericJacksonJsonRedisSerializer with default typing.")
                        .formatted(property, bean));
        return serializer;
    }

    /**
     * Jackson's serializers all claim to take any object, so it is tried. One may refuse to write now, as outside a
     * request, or refuse to read a date. It must not misread.
     */
    private static boolean keepsClass(RedisSerializer<Object> serializer, Object value) {
        byte[] written = null;
        try {
            written = serializer.serialize(value);
            return value.getClass().isInstance(serializer.deserialize(written));
        } catch (RuntimeException refused) {
            return written == null || value instanceof Date;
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
