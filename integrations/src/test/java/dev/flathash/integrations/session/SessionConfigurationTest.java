package dev.flathash.integrations.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.flathash.autoconfigure.FlatHashAutoConfiguration;
import dev.flathash.integrations.FlatHashSessionAutoConfiguration;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.OverridingClassLoader;
import org.springframework.data.redis.serializer.JacksonJsonRedisSerializer;
import org.springframework.data.redis.serializer.JdkSerializationRedisSerializer;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.session.MapSessionRepository;
import org.springframework.session.Session;
import org.springframework.session.SessionIdGenerator;
import org.springframework.session.SessionRepository;
import org.springframework.session.web.http.SessionRepositoryFilter;

class SessionConfigurationTest {

    private static final String ON = "flathash.session.enabled=true";
    private static final AutoConfigurations CONFIGURATIONS =
            AutoConfigurations.of(FlatHashAutoConfiguration.class, FlatHashSessionAutoConfiguration.class);

    private final WebApplicationContextRunner web = new WebApplicationContextRunner().withConfiguration(CONFIGURATIONS);

    @Test
    void anApplicationThatTurnsNothingOnHasNoNewBean() {
        new WebApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(FlatHashAutoConfiguration.class))
                .run(without -> web.run(with -> assertThat(with.getBeanDefinitionNames())
                        .containsExactlyInAnyOrder(without.getBeanDefinitionNames())));
    }

    @Test
    void theApplicationsOwnRepositoryWins() {
        web.withPropertyValues(ON)
                .withBean(MapSessionRepository.class, () -> new MapSessionRepository(new HashMap<>()))
                .run(context -> assertThat(context)
                        .hasSingleBean(SessionRepository.class)
                        .doesNotHaveBean(SessionRepositoryFilter.class));
    }

    @Test
    void theApplicationsGeneratorMakesTheIdsAndAClassThatItsSerializerLacksIsALogout() {
        RedisSerializer<Object> lacking = new JdkSerializationRedisSerializer() {
            @Override
            public Object deserialize(byte[] bytes) {
                Object value = super.deserialize(bytes);
                if (value instanceof Cart) {
                    throw new NoClassDefFoundError();
                }
                return value;
            }
        };
        web.withPropertyValues(ON, "flathash.session.serializer=lacking")
                .withBean("lacking", RedisSerializer.class, () -> lacking)
                .withBean(SessionIdGenerator.class, () -> () -> "ours")
                .run(context -> {
                    Session session = SessionContexts.repository(context).createSession();
                    session.setAttribute("cart", new Cart());
                    SessionContexts.repository(context).save(session);

                    assertThat(session.getId()).isEqualTo("ours");
                    assertThat(SessionContexts.repository(context).findById("ours"))
                            .isNull();
                });
    }

    @Test
    void startupFailsWhereSessionsWouldStayInMemory() {
        new ApplicationContextRunner()
                .withConfiguration(CONFIGURATIONS)
                .withPropertyValues(ON)
                .withClassLoader(
                        new FilteredClassLoader("org.springframework.boot.session", "org.springframework.session"))
                .run(context -> assertThat(context).getFailure().hasMessageContaining("spring-boot-session"));
        new ReactiveWebApplicationContextRunner()
                .withConfiguration(CONFIGURATIONS)
                .withPropertyValues(ON)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("this one is reactive"));
        web.withPropertyValues("flathash.session.enable=true")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("flathash.session.enable"));
    }

    @Test
    void aSerializerOfOneTypeIsRefused() {
        web.withPropertyValues(ON, "flathash.session.serializer=carts")
                .withBean("carts", RedisSerializer.class, () -> new JacksonJsonRedisSerializer<>(Cart.class))
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContaining("flathash.session.serializer names 'carts'"));
    }

    @Test
    void aSessionSurvivesARestartOfTheEngineAndIsReadWithTheNewClasses(@TempDir Path directory) throws Exception {
        List<String> properties = List.of("flathash.embedded.directory=" + directory);
        String id;
        try (ConfigurableApplicationContext before = SessionContexts.start(properties, unchanged -> {})) {
            Session session = SessionContexts.repository(before).createSession();
            session.setAttribute("cart", new Cart());
            SessionContexts.repository(before).save(session);
            id = session.getId();
        }

        // Devtools loads the application's classes anew, and those of libraries once.
        ClassLoader restarted = new OverridingClassLoader(getClass().getClassLoader()) {
            @Override
            protected boolean isEligibleForOverriding(String name) {
                return name.equals(Cart.class.getName());
            }
        };
        try (ConfigurableApplicationContext after =
                SessionContexts.start(properties, context -> context.setClassLoader(restarted))) {
            Object cart = SessionContexts.repository(after).findById(id).getAttribute("cart");

            assertThat(cart.getClass().getClassLoader()).isSameAs(restarted);
        }
    }

    private static final class Cart implements Serializable {}
}
