package dev.flathash.autoconfigure.internal.limit.web;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.util.ClassUtils;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.CorsUtils;
import org.springframework.web.cors.DefaultCorsProcessor;
import org.springframework.web.filter.CorsFilter;

/** Applies the CORS rules that a refused request would have met later, so that a page can read the refusal. */
record RefusalCors(ApplicationContext context, Routes routes) {

    private static final boolean HAS_SPRING_SECURITY = ClassUtils.isPresent(
            "org.springframework.security.web.SecurityFilterChain", RefusalCors.class.getClassLoader());

    /** Adds their headers. Returns true if they have answered the request: a preflight, or a forbidden origin. */
    boolean answers(HttpServletRequest request, HttpServletResponse response) throws IOException, ServletException {
        try {
            return CorsUtils.isCorsRequest(request)
                    && (filterAnswers(request, response) || routeAnswers(request, response));
        } catch (IllegalArgumentException malformed) {
            return false;
        }
    }

    private boolean filterAnswers(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        Stream<CorsFilter> secured = HAS_SPRING_SECURITY ? SpringSecurity.filters(context, request) : Stream.empty();
        for (CorsFilter filter : Stream.concat(
                        secured, context.getBeanProvider(CorsFilter.class).orderedStream())
                .toList()) {
            AtomicBoolean passed = new AtomicBoolean();
            filter.doFilter(request, response, (sameRequest, sameResponse) -> passed.set(true));
            if (!passed.get()) {
                return true;
            }
        }
        return false;
    }

    private boolean routeAnswers(HttpServletRequest request, HttpServletResponse response) throws IOException {
        CorsConfiguration cors = routes.corsOf(request);
        return cors != null
                && (!new DefaultCorsProcessor().processRequest(cors, request, response)
                        || CorsUtils.isPreFlightRequest(request));
    }

    /** Loaded only with Spring Security. */
    private static final class SpringSecurity {

        static Stream<CorsFilter> filters(ApplicationContext context, HttpServletRequest request) {
            return context.getBeanProvider(SecurityFilterChain.class)
                    .orderedStream()
                    .filter(chain -> chain.matches(request))
                    .limit(1)
                    .flatMap(chain -> chain.getFilters().stream())
                    .filter(CorsFilter.class::isInstance)
                    .map(CorsFilter.class::cast);
        }
    }
}
