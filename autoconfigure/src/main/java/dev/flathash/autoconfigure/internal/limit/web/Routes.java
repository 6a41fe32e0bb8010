package dev.flathash.autoconfigure.internal.limit.web;

import dev.flathash.autoconfigure.internal.limit.LimitedMethod;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationContext;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.CorsConfigurationSource;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerExecutionChain;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.util.ServletRequestPathUtils;

/**
 * Tells a filter which route a request will take. A route holds nothing that the client wrote, so a client cannot make
 * up routes to gain budgets.
 */
final class Routes {

    private final SingletonSupplier<List<HandlerMapping>> mappings;

    Routes(ApplicationContext context) {
        this.mappings = SingletonSupplier.of(() ->
                context.getBeanProvider(HandlerMapping.class).orderedStream().toList());
    }

    /** Returns the controller's method, or else the handler's pattern. Requests with no handler share one route. */
    String of(HttpServletRequest request, String limitedPattern) {
        HttpServletRequest trial = new LookupRequest(request);
        HandlerExecutionChain chain = find(trial);
        if (chain == null) {
            return limitedPattern;
        }
        return chain.getHandler() instanceof HandlerMethod handler
                ? LimitedMethod.routeOf(handler.getBeanType(), handler.getMethod())
                : limitedPattern + " " + trial.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE);
    }

    /** Returns what Spring MVC allows other origins on a request's route, if it has a rule. */
    @Nullable
    CorsConfiguration corsOf(HttpServletRequest request) {
        HandlerExecutionChain chain = find(new LookupRequest(request));
        for (HandlerInterceptor interceptor :
                chain == null ? List.<HandlerInterceptor>of() : chain.getInterceptorList()) {
            if (interceptor instanceof CorsConfigurationSource source) {
                return source.getCorsConfiguration(request);
            }
        }
        return null;
    }

    private @Nullable HandlerExecutionChain find(HttpServletRequest trial) {
        try {
            ServletRequestPathUtils.parseAndCache(trial);
            for (HandlerMapping mapping : mappings.obtain()) {
                HandlerExecutionChain chain = mapping.getHandler(trial);
                if (chain != null) {
                    return chain;
                }
            }
            return null;
        } catch (Exception unmappable) {
            // The dispatcher will meet the same fault, and answer with a status such as 405.
            return null;
        }
    }

    /** A request for a handler lookup. The attributes that the lookup sets do not reach the real request. */
    private static final class LookupRequest extends HttpServletRequestWrapper {

        private final Map<String, @Nullable Object> attributes = new HashMap<>();

        LookupRequest(HttpServletRequest request) {
            super(request);
        }

        @Override
        public @Nullable Object getAttribute(String name) {
            return attributes.containsKey(name) ? attributes.get(name) : super.getAttribute(name);
        }

        @Override
        public void setAttribute(String name, @Nullable Object value) {
            attributes.put(name, value);
        }

        @Override
        public void removeAttribute(String name) {
            attributes.put(name, null);
        }
    }
}
