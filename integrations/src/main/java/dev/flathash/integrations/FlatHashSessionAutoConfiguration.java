package dev.flathash.integrations;

import dev.flathash.autoconfigure.FlatHashAutoConfiguration;
import dev.flathash.integrations.internal.session.HashSessionRepository;
import dev.flathash.integrations.internal.session.SessionEntity;
import dev.flathash.internal.EntityRepositories;
import dev.flathash.internal.context.HashContext;
import java.time.Duration;
import java.util.Objects;
import org.springframework.aot.hint.annotation.RegisterReflectionForBinding;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.boot.session.autoconfigure.SessionTimeout;
import org.springframework.boot.web.context.reactive.ReactiveWebApplicationContext;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.session.MapSession;
import org.springframework.session.SessionIdGenerator;
import org.springframework.session.SessionRepository;
import org.springframework.session.UuidSessionIdGenerator;
import org.springframework.session.config.annotation.web.http.SpringHttpSessionConfiguration;

/** Keeps HTTP sessions in FlatHash, through Spring Session. Boot's own stores then back off. */
@AutoConfiguration(
        after = FlatHashAutoConfiguration.class,
        beforeName = {
            "org.springframework.boot.session.autoconfigure.SessionAutoConfiguration",
            "org.springframework.boot.session.data.redis.autoconfigure.SessionDataRedisAutoConfiguration",
            "org.springframework.boot.session.jdbc.autoconfigure.JdbcSessionAutoConfiguration"
        })
@ConditionalOnBooleanProperty(FlatHashSessionAutoConfiguration.ENABLED)
@EnableConfigurationProperties(FlatHashSessionProperties.class)
public final class FlatHashSessionAutoConfiguration {

    static final String ENABLED = "flathash.session.enabled";

    FlatHashSessionAutoConfiguration() {}

    /** Without this refusal, sessions would silently stay in the server's memory. */
    @Bean
    @Lazy(false)
    @ConditionalOnMissingClass("org.springframework.boot.session.autoconfigure.SessionTimeout")
    @SuppressWarnings("DoNotCallSuggester") // Only Spring calls it.
    Object flatHashSessionsNeedSpringSession() {
        throw new InvalidConfigurationPropertyValueException(
                ENABLED, true, "Add the dependency org.springframework.boot:spring-boot-session.");
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(SessionTimeout.class)
    @ConditionalOnMissingBean(SessionRepository.class)
    @RegisterReflectionForBinding(SessionEntity.class)
    static class RepositoryConfiguration {

        /** It is never lazy, so that the report lists sessions from the start. */
        @Bean
        @Lazy(false)
        HashSessionRepository flatHashSessionRepository(
                EntityRepositories repositories,
                HashContext context,
                FlatHashSessionProperties properties,
                ObjectProvider<SessionTimeout> timeouts,
                ObjectProvider<SessionIdGenerator> ids,
                ApplicationContext application) {
            if (application instanceof ReactiveWebApplicationContext) {
                throw new InvalidConfigurationPropertyValueException(
                        ENABLED,
                        true,
                        "FlatHash keeps the sessions of servlet applications, and this one is reactive.");
            }
            Duration timeout = timeouts.getIfAvailable(() -> () -> null).getTimeout();
            return new HashSessionRepository(
                    repositories,
                    context,
                    Serializers.choose("flathash.session.serializer", properties.serializer(), application),
                    ids.getIfAvailable(UuidSessionIdGenerator::getInstance),
                    Objects.requireNonNullElse(timeout, MapSession.DEFAULT_MAX_INACTIVE_INTERVAL));
        }

        @Configuration(proxyBeanMethods = false)
        @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
        @Import(SpringHttpSessionConfiguration.class)
        static class FilterConfiguration {}
    }
}
