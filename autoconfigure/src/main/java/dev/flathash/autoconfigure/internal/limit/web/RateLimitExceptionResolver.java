package dev.flathash.autoconfigure.internal.limit.web;

import dev.flathash.RateLimitExceededException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.core.Ordered;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.method.ControllerAdviceBean;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.method.annotation.ExceptionHandlerMethodResolver;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;

/**
 * Answers a refusal with status 429. It comes before the application's exception handlers, since one for all exceptions
 * would make a 500 of it. It lets one for this very class answer, and steps in if that one cannot.
 */
public final class RateLimitExceptionResolver implements HandlerExceptionResolver, Ordered {

    private final Map<Class<?>, ExceptionHandlerMethodResolver> handlersByClass = new ConcurrentHashMap<>();
    private final SingletonSupplier<List<ControllerAdviceBean>> advice;
    private final SingletonSupplier<List<HandlerExceptionResolver>> others;

    public RateLimitExceptionResolver(ApplicationContext context) {
        this.advice = SingletonSupplier.of(() -> ControllerAdviceBean.findAnnotatedBeans(context));
        this.others = SingletonSupplier.of(() -> context.getBeanProvider(HandlerExceptionResolver.class)
                .orderedStream()
                .filter(resolver -> !(resolver instanceof RateLimitExceptionResolver))
                .toList());
    }

    /** Spring MVC's own resolvers have the order 0. */
    @Override
    public int getOrder() {
        return -1;
    }

    @Override
    public @Nullable ModelAndView resolveException(
            HttpServletRequest request, HttpServletResponse response, @Nullable Object handler, Exception ex) {
        RateLimitExceededException refusal = Refusals.in(ex);
        if (refusal == null || response.isCommitted()) {
            return null;
        }
        Refusals.writeHeaders(refusal.permit(), response::setHeader);
        if (applicationHandles(handler instanceof HandlerMethod method ? method.getBeanType() : null)) {
            // They get the refusal itself, since a handler for all exceptions would win for what wraps it.
            for (HandlerExceptionResolver resolver : others.obtain()) {
                ModelAndView answer = resolver.resolveException(request, response, handler, refusal);
                if (answer != null) {
                    return answer;
                }
            }
        }
        try {
            writeProblem(refusal, request, response);
        } catch (IOException clientGone) {
            LogFactory.getLog(getClass()).debug("Status 429 could not be sent", clientGone);
        }
        return new ModelAndView();
    }

    static void writeProblem(
            RateLimitExceededException refusal, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        String problem = Refusals.problem(refusal.permit(), request.getRequestURI());
        response.resetBuffer();
        response.setStatus(HttpStatus.TOO_MANY_REQUESTS.value());
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        response.setContentLength(problem.length());
        try {
            response.getOutputStream().print(problem);
        } catch (IllegalStateException writerInUse) {
            response.getWriter().print(problem);
        }
    }

    /** Tells whether the handler that Spring MVC would choose, the first that fits, is meant for refusals. */
    private boolean applicationHandles(@Nullable Class<?> controller) {
        Stream<Class<?>> adviceTypes = advice.obtain().stream()
                .filter(bean -> bean.isApplicableToBeanType(controller))
                .flatMap(bean -> Stream.ofNullable(bean.getBeanType()));
        for (Class<?> type :
                Stream.concat(Stream.ofNullable(controller), adviceTypes).toList()) {
            ExceptionHandlerMethodResolver handlers =
                    handlersByClass.computeIfAbsent(type, ExceptionHandlerMethodResolver::new);
            if (handlers.resolveMethodByExceptionType(RateLimitExceededException.class) != null) {
                return Refusals.haveHandlerIn(handlers);
            }
        }
        return false;
    }
}
