package dev.flathash.autoconfigure.internal.limit.web;

import dev.flathash.RateLimitExceededException;
import dev.flathash.autoconfigure.internal.limit.Caller;
import dev.flathash.autoconfigure.internal.limit.LimitDefinition;
import dev.flathash.autoconfigure.internal.limit.Limits;
import dev.flathash.autoconfigure.internal.limit.SubjectSource;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import org.springframework.context.ApplicationContext;
import org.springframework.dao.DataAccessException;
import org.springframework.util.function.SingletonSupplier;
import org.springframework.web.servlet.HandlerExceptionResolver;
import org.springframework.web.servlet.ModelAndView;

/**
 * Charges the requests under the {@code paths} of some limiters. It answers its own refusals, and those of limited
 * beans that later filters call.
 */
public final class RateLimitFilter extends HttpFilter {

    private static final long serialVersionUID = 1L;

    /** Limits by address come first, so that a refused client cannot create more keys with made-up header values. */
    private static final Comparator<LimitDefinition> ADDRESS_FIRST = Comparator.comparing(
                    (LimitDefinition limit) -> !(limit.by() instanceof SubjectSource.Ip))
            .thenComparing(LimitDefinition::name);

    private final transient List<LimitedPaths> limited;
    private final transient RequestCallers callers;
    private final transient Routes routes;
    private final transient RefusalCors cors;

    // A filter is made while the web server starts, which is too early to open the store.
    private final transient SingletonSupplier<Limits> limits;
    private final transient SingletonSupplier<List<HandlerExceptionResolver>> resolvers;

    public RateLimitFilter(List<LimitDefinition> definitions, RequestCallers callers, ApplicationContext context) {
        this.limited = definitions.stream()
                .filter(definition -> !definition.paths().isEmpty())
                .sorted(ADDRESS_FIRST)
                .map(LimitedPaths::new)
                .toList();
        this.callers = callers;
        this.routes = new Routes(context);
        this.cors = new RefusalCors(context, routes);
        this.limits = SingletonSupplier.of(() -> context.getBean(Limits.class));
        this.resolvers = SingletonSupplier.of(() -> context.getBeanProvider(HandlerExceptionResolver.class)
                .orderedStream()
                .toList());
    }

    /** A forward or an async dispatch may lead from an open path to a limited one. An error page is never refused. */
    public static EnumSet<DispatcherType> dispatches() {
        return EnumSet.of(DispatcherType.REQUEST, DispatcherType.FORWARD, DispatcherType.ASYNC);
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        try {
            if (limited.isEmpty() || admits(request, response)) {
                callers.proceed(request, response, chain);
            }
        } catch (ServletException | RuntimeException ex) {
            RateLimitExceededException refusal = Refusals.in(ex);
            if (refusal == null || response.isCommitted()) {
                throw ex;
            }
            if (!cors.answers(request, response) && !resolve(request, response, refusal)) {
                RateLimitExceptionResolver.writeProblem(refusal, request, response);
            }
        }
    }

    /** Returns false if the store is down, and the application has answered that. */
    private boolean admits(HttpServletRequest request, HttpServletResponse response) {
        try {
            charge(request, response);
            return true;
        } catch (DataAccessException outage) {
            if (!resolve(request, response, outage)) {
                throw outage;
            }
            return false;
        }
    }

    private void charge(HttpServletRequest request, HttpServletResponse response) {
        List<PathReading> readings = PathReading.allOf(request);
        Caller caller = callers.of(request, response);
        for (LimitedPaths paths : limited) {
            paths.match(readings)
                    .ifPresent(pattern -> limits.obtain()
                            .named(paths.limiter())
                            .chargeOnce(caller, null, () -> routes.of(request, pattern), 1));
        }
    }

    /** Lets the application's exception handlers answer, as for a controller. A filter cannot render a view. */
    private boolean resolve(HttpServletRequest request, HttpServletResponse response, Exception ex) {
        for (HandlerExceptionResolver resolver : resolvers.obtain()) {
            ModelAndView answer = resolver.resolveException(request, response, null, ex);
            if (answer != null) {
                return answer.isEmpty();
            }
        }
        return false;
    }
}
