package dev.flathash.interop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.flathash.RateLimitExceededException;
import dev.flathash.RateLimited;
import dev.flathash.autoconfigure.FlatHashAutoConfiguration;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.client.Client;
import jakarta.ws.rs.client.ClientBuilder;
import jakarta.ws.rs.client.ClientRequestFilter;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import org.glassfish.jersey.internal.MapPropertiesDelegate;
import org.glassfish.jersey.server.ApplicationHandler;
import org.glassfish.jersey.server.ContainerRequest;
import org.glassfish.jersey.server.ContainerResponse;
import org.glassfish.jersey.server.ResourceConfig;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

public class JerseyLimitTest {

    @Test
    void aRefusalIsA429ThoughTheApplicationMapsAllExceptions() {
        ContainerResponse refused = refusal(ForAll.class);

        assertThat(refused.getStatus()).isEqualTo(429);
        assertThat(Long.valueOf(refused.getHeaderString("Retry-After"))).isBetween(86_000L, 86_400L);
        assertThat(refused.getMediaType()).hasToString("application/problem+json");
        assertThat(refused.getEntity()).asString().contains("\"instance\":\"/invitations/ada\"");
    }

    @Test
    void theApplicationsMapperForRefusalsAnswers() {
        assertThat(refusal(ForRefusals.class).getEntity()).isEqualTo("Slow down");
    }

    @Test
    void aClientStillWorks() {
        ClientRequestFilter answer =
                request -> request.abortWith(Response.ok("Hello").build());
        try (Client client = ClientBuilder.newClient().register(answer)) {
            assertThat(client.target("http://127.0.0.1").request().get(String.class))
                    .isEqualTo("Hello");
        }
    }

    private static ContainerResponse refusal(Class<?> mapper) {
        List<ContainerResponse> answers = new ArrayList<>();
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(FlatHashAutoConfiguration.class))
                .withPropertyValues("flathash.limiters.mail.rates=1/d")
                .withBean(Invitations.class)
                .run(context -> {
                    ResourceConfig config = new ResourceConfig(mapper).register(context.getBean(Invitations.class));
                    ApplicationHandler jersey = new ApplicationHandler(config);
                    for (String name : List.of("ada", "bob", "ada")) {
                        URI uri = URI.create("/invitations/" + name);
                        answers.add(jersey.apply(new ContainerRequest(
                                        URI.create("/"), uri, "GET", null, new MapPropertiesDelegate(), config))
                                .get());
                    }
                });
        assertThat(answers.subList(0, 2)).map(ContainerResponse::getStatus).containsOnly(200);
        return answers.get(2);
    }

    @Path("/invitations")
    public static class Invitations {

        @GET
        @Path("{name}")
        @RateLimited(value = "mail", key = "#name")
        public String invite(@PathParam("name") String name) {
            return "Invited";
        }
    }

    public static class ForAll implements ExceptionMapper<Exception> {

        @Override
        public Response toResponse(Exception ex) {
            return Response.serverError().build();
        }
    }

    public static class ForRefusals implements ExceptionMapper<RateLimitExceededException> {

        @Override
        public Response toResponse(RateLimitExceededException ex) {
            return Response.status(429).entity("Slow down").build();
        }
    }
}
