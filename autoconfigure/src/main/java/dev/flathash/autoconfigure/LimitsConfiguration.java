package dev.flathash.autoconfigure;

import dev.flathash.autoconfigure.internal.limit.LimitDefinition;
import dev.flathash.autoconfigure.internal.limit.Limits;
import dev.flathash.autoconfigure.internal.limit.RateLimitedPostProcessor;
import dev.flathash.autoconfigure.internal.limit.SubjectSource;
import dev.flathash.autoconfigure.internal.limit.web.RateLimitAdvice;
import dev.flathash.autoconfigure.internal.limit.web.RateLimitExceptionResolver;
import dev.flathash.autoconfigure.internal.limit.web.RateLimitFilter;
import dev.flathash.autoconfigure.internal.limit.web.RateLimitWebExceptionHandler;
import dev.flathash.autoconfigure.internal.limit.web.RequestCallers;
import dev.flathash.internal.context.HashContext;
import java.util.List;
import java.util.function.Predicate;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Role;
import org.springframework.core.Ordered;
import org.springframework.core.env.Environment;
import org.springframework.web.servlet.DispatcherServlet;

/** Provides the limiters that {@code flathash.limiters} describes, and applies them to annotations and paths. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(LimiterProperties.class)
final class LimitsConfiguration {

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static RateLimitedPostProcessor flatHashRateLimitedPostProcessor(ConfigurableApplicationContext context) {
        return new RateLimitedPostProcessor(context);
    }

    @Bean
    Limits flatHashLimits(LimiterProperties properties, HashContext context, Environment environment) {
        LimiterProperties.refuseUnknownNames(environment);
        properties.refuseEmptyPaths(environment);
        return new Limits(properties.definitions(), context);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(DispatcherServlet.class)
    static final class SpringMvc {

        private static final int SECURITY_ORDER = -100;
        private static final Predicate<LimitDefinition> BY_USER = limit -> limit.by() instanceof SubjectSource.User;

        @Bean
        RequestCallers flatHashCallers(Environment environment) {
            return new RequestCallers(environment);
        }

        @Bean
        RateLimitExceptionResolver flatHashRateLimitExceptionResolver(ApplicationContext context) {
            return new RateLimitExceptionResolver(context);
        }

        /** Around the application's filters, which may call limited beans. It charges nothing itself. */
        @Bean
        FilterRegistrationBean<RateLimitFilter> flatHashRefusalFilter(
                LimiterProperties properties, ApplicationContext context) {
            return filter(properties, limit -> false, context, Ordered.HIGHEST_PRECEDENCE);
        }

        /** Before Spring Security, so that failed logins count and a flood costs no password check. */
        @Bean
        FilterRegistrationBean<RateLimitFilter> flatHashClientLimitFilter(
                LimiterProperties properties, ApplicationContext context, Environment environment) {
            int security = environment.getProperty("spring.security.filter.order", Integer.class, SECURITY_ORDER);
            return filter(
                    properties, BY_USER.negate(), context, Math.max(security, Ordered.HIGHEST_PRECEDENCE + 1) - 1);
        }

        /** After whichever filter finds out who the user is. */
        @Bean
        FilterRegistrationBean<RateLimitFilter> flatHashUserLimitFilter(
                LimiterProperties properties, ApplicationContext context) {
            return filter(properties, BY_USER, context, Ordered.LOWEST_PRECEDENCE);
        }

        private static FilterRegistrationBean<RateLimitFilter> filter(
                LimiterProperties properties,
                Predicate<LimitDefinition> charged,
                ApplicationContext context,
                int order) {
            List<LimitDefinition> limits =
                    properties.definitions().stream().filter(charged).toList();
            FilterRegistrationBean<RateLimitFilter> registration = new FilterRegistrationBean<>(
                    new RateLimitFilter(limits, context.getBean(RequestCallers.class), context));
            registration.setDispatcherTypes(RateLimitFilter.dispatches());
            registration.setOrder(order);
            registration.setEnabled(!properties.limiters().isEmpty());
            return registration;
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static final class WebFlux {

        @Bean
        RateLimitWebExceptionHandler flatHashRateLimitWebExceptionHandler() {
            return new RateLimitWebExceptionHandler();
        }

        @Bean
        RateLimitAdvice flatHashRateLimitAdvice(ApplicationContext context) {
            return new RateLimitAdvice(context);
        }
    }
}
