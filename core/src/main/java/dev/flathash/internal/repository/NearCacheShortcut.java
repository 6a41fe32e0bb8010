package dev.flathash.internal.repository;

import dev.flathash.internal.entity.DefaultHashRepository;
import java.lang.reflect.Method;
import java.util.Optional;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.StaticMethodMatcherPointcutAdvisor;
import org.springframework.data.repository.core.RepositoryInformation;

/**
 * Answers {@code findById} from the near cache before Spring Data dispatches and times the call. The dispatch takes as
 * long as a hit, and the timer takes longer.
 */
@SuppressWarnings("serial") // A repository is never serialized.
final class NearCacheShortcut extends StaticMethodMatcherPointcutAdvisor {

    private final RepositoryInformation information;

    NearCacheShortcut(DefaultHashRepository<?> repository, RepositoryInformation information) {
        super((MethodInterceptor) call -> find(repository, call));
        this.information = information;
    }

    @Override
    public boolean matches(Method method, Class<?> target) {
        return method.getName().equals("findById")
                && method.getParameterCount() == 1
                && !method.isDefault()
                && information.isBaseClassMethod(method)
                && !information.isCustomMethod(method)
                && method.getReturnType() == Optional.class;
    }

    private static @Nullable Object find(DefaultHashRepository<?> repository, MethodInvocation call) throws Throwable {
        Object id = call.getArguments()[0];
        Object held = id == null ? null : repository.reads().held(id);
        return held != null ? Optional.of(held) : call.proceed();
    }
}
