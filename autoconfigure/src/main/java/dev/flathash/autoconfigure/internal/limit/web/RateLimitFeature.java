package dev.flathash.autoconfigure.internal.limit.web;

import dev.flathash.RateLimitExceededException;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.RuntimeType;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Feature;
import jakarta.ws.rs.core.FeatureContext;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import jakarta.ws.rs.ext.ExceptionMapper;
import org.springframework.http.MediaType;

/** Answers a refusal on Jersey with status 429. Jersey loads it as a service, also for each client. */
public final class RateLimitFeature implements Feature {

    /** The application's own mapper for refusals has the better priority. */
    @Override
    public boolean configure(FeatureContext context) {
        boolean server = context.getConfiguration().getRuntimeType() == RuntimeType.SERVER;
        if (server) {
            context.register(Mapper.class, Priorities.USER + 1);
        }
        return server;
    }

    public static final class Mapper implements ExceptionMapper<RateLimitExceededException> {

        @Context
        @SuppressWarnings("NullAway.Init") // Jersey sets it.
        private UriInfo uri;

        @Override
        public Response toResponse(RateLimitExceededException refusal) {
            Response.ResponseBuilder response = Response.status(Response.Status.TOO_MANY_REQUESTS)
                    .type(MediaType.APPLICATION_PROBLEM_JSON_VALUE)
                    .entity(Refusals.problem(
                            refusal.permit(), uri.getRequestUri().getRawPath()));
            Refusals.writeHeaders(refusal.permit(), response::header);
            return response.build();
        }
    }
}
