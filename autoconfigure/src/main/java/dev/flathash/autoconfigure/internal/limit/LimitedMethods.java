package dev.flathash.autoconfigure.internal.limit;

import dev.flathash.RateLimited;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.StaticMethodMatcherPointcut;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.core.DecoratingProxy;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.stereotype.Component;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** The methods that {@link RateLimited} covers. Each class is read once. */
final class LimitedMethods extends StaticMethodMatcherPointcut {

    private final Map<Class<?>, Map<Method, LimitedMethod>> byClass = new ConcurrentHashMap<>();
    private final BeanFactory beans;

    LimitedMethods(BeanFactory beans) {
        this.beans = beans;
        setClassFilter(type -> !in(type).isEmpty());
    }

    @Override
    public boolean matches(Method method, Class<?> type) {
        return find(method, type) != null;
    }

    @Nullable
    LimitedMethod find(Method method, Class<?> type) {
        return in(type).get(AopUtils.getMostSpecificMethod(method, type));
    }

    Map<Method, LimitedMethod> in(Class<?> type) {
        return byClass.computeIfAbsent(ClassUtils.getUserClass(type), this::read);
    }

    /** Those of every class that has been read. */
    Stream<LimitedMethod> all() {
        return byClass.values().stream().flatMap(methods -> methods.values().stream());
    }

    private Map<Method, LimitedMethod> read(Class<?> type) {
        Map<Method, LimitedMethod> limited = new HashMap<>();
        List<Method> methods = methodsOf(type);
        for (Method method : methods) {
            LimitedMethod limits = LimitedMethod.of(type, method, beans);
            if (limits != null) {
                limited.putIfAbsent(AopUtils.getMostSpecificMethod(method, type), limits);
            }
        }
        if (!limited.isEmpty()) {
            // Such a handler would run on the proxy, whose fields are null.
            methods.forEach(method -> Assert.isTrue(
                    LimitedMethod.isOverridable(method) || !LimitedMethod.isHandler(type, method),
                    () -> "@RateLimited makes a proxy of %s, so its handler %s must not be private, static or final."
                            .formatted(type.getName(), method.getName())));
        }
        return Map.copyOf(limited);
    }

    /** A JDK proxy, such as a repository, has its annotations and parameter names on its interfaces. */
    private static List<Method> methodsOf(Class<?> type) {
        if (Proxy.isProxyClass(type)) {
            return Stream.of(type.getInterfaces())
                    .filter(each -> each != Advised.class && each != DecoratingProxy.class)
                    .flatMap(each -> Stream.of(each.getMethods()))
                    .toList();
        }
        if (isFramework(type)) {
            return List.of();
        }
        try {
            return List.of(ReflectionUtils.getUniqueDeclaredMethods(type, ReflectionUtils.USER_DECLARED_METHODS));
        } catch (IllegalStateException unreadable) {
            // A library's class whose methods name an optional dependency that is absent.
            if (type.isAnnotationPresent(RateLimited.class)) {
                throw unreadable;
            }
            return List.of();
        }
    }

    /**
     * Most of an application's beans are these, and reading them would only slow its start. As for Spring's event
     * listeners, a component counts as the application's own in any package.
     */
    private static boolean isFramework(Class<?> type) {
        return Stream.of("java.", "dev.flathash.internal.", "dev.flathash.engine.")
                        .anyMatch(type.getName()::startsWith)
                || (type.getName().startsWith("org.springframework.")
                        && !AnnotatedElementUtils.isAnnotated(type, Component.class));
    }
}
