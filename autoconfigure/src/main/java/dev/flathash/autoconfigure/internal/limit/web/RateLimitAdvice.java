package dev.flathash.autoconfigure.internal.limit.web;

import dev.flathash.RateLimitExceededException;
import java.util.stream.Stream;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.Ordered;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.method.annotation.ExceptionHandlerMethodResolver;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Takes a refusal on WebFlux before the application's advice for all exceptions would make a 500 of it. It is not
 * final, since an aspect for all advice may proxy it.
 */
@ControllerAdvice
public class RateLimitAdvice implements Ordered {

    private final ListableBeanFactory beans;

    public RateLimitAdvice(ListableBeanFactory beans) {
        this.beans = beans;
    }

    /** It comes last if the application has advice of its own for refusals. */
    @Override
    public int getOrder() {
        boolean handled = Stream.of(beans.getBeanNamesForAnnotation(ControllerAdvice.class))
                .flatMap(name -> Stream.ofNullable(beans.getType(name)))
                .anyMatch(type -> !RateLimitAdvice.class.isAssignableFrom(type)
                        && Refusals.haveHandlerIn(new ExceptionHandlerMethodResolver(type)));
        return handled ? LOWEST_PRECEDENCE : HIGHEST_PRECEDENCE;
    }

    @ExceptionHandler
    Mono<Void> handle(ServerWebExchange exchange, RateLimitExceededException refusal) {
        return new RateLimitWebExceptionHandler().handle(exchange, refusal);
    }
}
