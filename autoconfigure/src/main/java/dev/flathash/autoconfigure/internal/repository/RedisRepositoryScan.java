package dev.flathash.autoconfigure.internal.repository;

import dev.flathash.autoconfigure.internal.host.HostApplication;
import java.util.List;
import java.util.Map;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.io.ResourceLoader;
import org.springframework.data.keyvalue.repository.KeyValueRepository;
import org.springframework.data.redis.core.RedisHash;

/**
 * The starter brings Spring Data Redis along, whose own scan complains in the log about each repository of JPA or any
 * other module. Where that scan would find nothing else, it is switched off, unless the application has set its switch.
 * An application that uses Redis and no other module had that scan before, and keeps it.
 */
final class RedisRepositoryScan {

    private static final String SWITCH = "spring.data.redis.repositories.enabled";

    private final Environment environment;
    private final ResourceLoader resources;

    RedisRepositoryScan(Environment environment, ResourceLoader resources) {
        this.environment = environment;
        this.resources = resources;
    }

    void skipIfIdle(List<Class<?>> types) {
        HostApplication host = new HostApplication(environment, resources.getClassLoader());
        if (environment instanceof ConfigurableEnvironment configurable
                && !environment.containsProperty(SWITCH)
                && (host.hasOtherDataModules() || !host.usesRedis())
                && types.stream().noneMatch(RedisRepositoryScan::isRedisRepository)) {
            configurable.getPropertySources().addLast(new MapPropertySource("flathash", Map.of(SWITCH, false)));
        }
    }

    private static boolean isRedisRepository(Class<?> type) {
        DeclaredRepository repository = new DeclaredRepository(type);
        // Even our own KeyValueRepository needs that scan: RivalDefinitions takes its bean name from there.
        return KeyValueRepository.class.isAssignableFrom(type)
                || (!repository.isOurs() && AnnotatedElementUtils.hasAnnotation(repository.entity(), RedisHash.class));
    }
}
