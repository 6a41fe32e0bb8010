package dev.flathash.integrations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.context.support.StaticApplicationContext;
import org.springframework.data.redis.serializer.GenericJacksonJsonRedisSerializer;
import org.springframework.data.redis.serializer.GenericToStringSerializer;
import org.springframework.data.redis.serializer.JacksonJsonRedisSerializer;
import org.springframework.data.redis.serializer.JdkSerializationRedisSerializer;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.security.jackson.SecurityJacksonModules;
import tools.jackson.databind.DefaultTyping;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.BasicPolymorphicTypeValidator;
import tools.jackson.databind.jsontype.PolymorphicTypeValidator;

class SerializersTest {

    private static final PolymorphicTypeValidator OWN_CLASSES = BasicPolymorphicTypeValidator.builder()
            .allowIfSubType("dev.flathash.")
            .build();

    static Stream<RedisSerializer<?>> forgetful() {
        return Stream.of(
                new JacksonJsonRedisSerializer<>(Book.class),
                new JacksonJsonRedisSerializer<>(Map.class),
                new JacksonJsonRedisSerializer<>(String.class),
                new JacksonJsonRedisSerializer<>(Object.class),
                GenericJacksonJsonRedisSerializer.builder().build(),
                new GenericToStringSerializer<>(String.class),
                RedisSerializer.string());
    }

    static Stream<RedisSerializer<?>> general() {
        return Stream.of(
                RedisSerializer.java(),
                new JdkSerializationRedisSerializer(
                        value -> {
                            throw new IllegalStateException("Only a request has a tenant's key");
                        },
                        bytes -> bytes),
                RedisSerializer.json(),
                GenericJacksonJsonRedisSerializer.builder()
                        .enableDefaultTyping(OWN_CLASSES)
                        .build(),
                new JacksonJsonRedisSerializer<>(
                        JsonMapper.builder()
                                .activateDefaultTyping(OWN_CLASSES, DefaultTyping.NON_FINAL_AND_RECORDS)
                                .build(),
                        Object.class),
                new JacksonJsonRedisSerializer<>(
                        JsonMapper.builder()
                                .addModules(SecurityJacksonModules.getModules(Book.class.getClassLoader()))
                                .build(),
                        Object.class));
    }

    @ParameterizedTest
    @MethodSource("forgetful")
    void oneThatForgetsTheClassOfAValueIsRefused(RedisSerializer<?> serializer) {
        assertThatIllegalStateException()
                .isThrownBy(() -> choose(serializer))
                .withMessageContaining("the.property names 'ours'");
    }

    @ParameterizedTest
    @MethodSource("general")
    void oneThatStoresTheClassIsTakenThoughItRefusesSomeValues(RedisSerializer<?> serializer) {
        assertThat(choose(serializer)).isSameAs(serializer);
    }

    private static RedisSerializer<Object> choose(RedisSerializer<?> serializer) {
        try (StaticApplicationContext context = new StaticApplicationContext()) {
            context.getBeanFactory().registerSingleton("ours", serializer);
            context.refresh();
            return Serializers.choose("the.property", "ours", context);
        }
    }

    record Book(String title) {}
}
