package dev.flathash.autoconfigure.limit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.flathash.Hashes;
import dev.flathash.autoconfigure.limit.WebApplication.Answer;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.web.bind.annotation.CrossOrigin;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.config.annotation.CorsRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class PathLimitTest {

    private static final String LONG_ROUTE =
            "/routed/organisations/{organisation}/departments/{department}/employees/all";

    private static final WebApplication APP = WebApplication.shared("""
            server.servlet.context-path=/app
            server.forward-headers-strategy=framework
            server.tomcat.relaxed-path-chars=",\\
            api.rates=3/m
            api.paths=/api/**,exact,/error
            keyed.rates=2/m
            keyed.by=header:X-Api-Key
            keyed.paths=/keyed/**,/paired
            narrow.rates=2/m
            narrow.paths=/paired
            wide.rates=100/m
            wide.paths=/keyed/**
            routed.rates=2/m,10/h
            routed.per-route=true
            routed.paths=/routed/**
            closed.rates=0/m
            closed.algorithm=fixed-window
            closed.paths=/closed,POST /signup,get /search,/shut/**,!/shut/ping,!GET /shut/docs/**,/app/whole/**,\
            !/whole/a,/part/**,!/app/part/a,/slash/""", Api.class);

    @BeforeEach
    void startEmpty() {
        APP.empty();
    }

    @Test
    void twoPropertiesLimitEveryRouteUnderAPathTogether() {
        assertThat(APP.get("/app/api/a").headers())
                .containsEntry("X-RateLimit-Reset", "20")
                .doesNotContainKey("Retry-After");

        assertThat(summaries("/api/b", "/api/missing", "/api/a", "/open"))
                .containsExactly("200 1/3", "404 0/3", "429 0/3", "200 null/null");
    }

    @Test
    void aRefusalIsAProblemDetailThatSaysHowLongToWaitRoundedUp() {
        summaries("/api/a", "/api/a", "/api/a");
        APP.pass(Duration.ofMillis(1500));

        Answer refused = APP.get("/app/api/a", "Accept: image/png");

        assertThat(refused.headers())
                .containsEntry("Content-Type", "application/problem+json")
                .containsEntry("Retry-After", "19")
                .containsEntry("X-RateLimit-Reset", "59");
        JsonNode problem = JsonMapper.shared().readTree(refused.body());
        assertThat(problem.get("status").asInt()).isEqualTo(429);
        assertThat(problem.get("instance").asString()).isEqualTo("/app/api/a");
        assertThat(problem.get("detail").asString()).endsWith("19 s");
        APP.pass(Duration.ofSeconds(18));
        assertThat(APP.get("/app/api/a").status()).isEqualTo(429);
        APP.pass(Duration.ofSeconds(1));
        assertThat(APP.get("/app/api/a").status()).isEqualTo(200);
    }

    @Test
    void aPathStaysTextInTheProblemDetail() {
        Answer refused = APP.get("/app/closed;a=\"\\%20");

        assertThat(JsonMapper.shared().readTree(refused.body()).get("instance").asString())
                .isEqualTo("/app/closed;a=%22%5C%20");
    }

    @Test
    void madeUpHeaderValuesStoreNothingOnceTheAddressIsRefused() {
        IntStream.range(0, 10).forEach(key -> APP.get("/app/paired", "X-Api-Key: " + key));

        assertThat(APP.keys()).filteredOn(key -> key.startsWith("limit:keyed:")).hasSize(2);
    }

    @Test
    void aPatternIsMatchedBelowTheDispatchersPathAsAMappingIs() {
        try (WebApplication app = new WebApplication("""
                spring.mvc.servlet.path=/v1
                api.rates=4/m
                api.paths=/api/**,/v1/open,/v1/routed/**,!/routed/short""", Api.class)) {
            assertThat(Stream.of("/v1/api/a", "/v1/open", "/v1/%61pi;v=1/a", "/v1/keyed/a", "/v1/routed/short")
                            .map(path -> app.get(path).summary()))
                    .containsExactly("200 3/4", "200 2/4", "200 1/4", "200 null/null", "200 null/null");
        }
    }

    @Test
    void aFixedWindowOfZeroClosesAPath() {
        assertThat(APP.get("/app/closed").headers()).containsEntry("Retry-After", "60");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            POST /app/signup,              true
            GET /app/signup,               false
            GET /app/search,               true
            HEAD /app/search,              true
            POST /app/search,              false
            GET /app/shut/a,               true
            GET /app/shut/ping,            false
            POST /app/shut/p%69ng;v=1,     false
            GET /app/shut/PING,            true
            GET /app/shut/docs/a,          false
            POST /app/shut/docs/a,         true
            GET /app/shut/docs/../a,       true
            GET /app/shut/a/../ping,       true
            GET /app/whole/b,              true
            GET /%61pp/whole/b,            true
            GET /app/app/whole/b,          true
            GET /app/whole/a,              false
            GET /app/part/b,               true
            GET /app/part/a,               false
            GET /app/slash,                true
            GET /app/slash/,               true
            """)
    void aPatternMayHaveAMethodAnExclusionOrTheContextPath(String request, boolean limited) {
        assertThat(APP.call(request, "").status()).isEqualTo(limited ? 429 : 404);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/api/forward", "/api/async", "/api/failing", "/into-api", "/async-into-api"})
    void aRequestIsChargedOnceHoweverItIsDispatched(String path) {
        assertThat(APP.get("/app" + path).status()).isEqualTo(path.endsWith("failing") ? 500 : 200);

        assertThat(summaries("/api/a")).containsExactly("200 1/3");
    }

    @Test
    void aForwardFromAnOpenPathIsRefusedToo() {
        assertThat(summaries("/api/a", "/api/a", "/api/a", "/into-api", "/async-into-api"))
                .endsWith("429 0/3", "429 0/3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/%61pi/a",
                "/api;v=1/a",
                "//api/a",
                "/open/../api/a",
                "/api/../open",
                "/./api/a",
                "/API/a",
                "/api/a;x=%zz",
                "/api/%25",
                "/api/%3B",
                "/exact/",
                "/exact;x",
                "/exac%74?a=%zz"
            })
    void noSpellingOfAPathSlipsPast(String path) {
        summaries("/api/a", "/api/a", "/api/a");

        assertThat(APP.get("/app" + path).status()).isEqualTo(429);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            GET,     /shut/annotated, https://shop.example,  429, https://shop.example
            OPTIONS, /shut/annotated, https://shop.example,  200, https://shop.example
            GET,     /shut/annotated, https://other.example, 403,
            GET,     /shut/mapped,    https://other.example, 429, https://other.example
            GET,     /shut/annotated, http://[no:origin,     429,
            GET,     /closed,         https://shop.example,  429,
            """)
    void aRefusalIsReadableByTheOriginsThatItsRouteAllows(
            String method, String path, String origin, int status, String allowed) {
        WebApplication.Answer refused =
                APP.call(method + " /app" + path, "", "Origin: " + origin, "Access-Control-Request-Method: GET");

        assertThat(refused.status()).isEqualTo(status);
        assertThat(refused.headers().get("Access-Control-Allow-Origin")).isEqualTo(allowed);
    }

    @Test
    void aForwardedPrefixDoesNotHideAPath() {
        assertThat(APP.get("/app/api/a", "X-Forwarded-Prefix: /other").summary())
                .isEqualTo("200 2/3");
    }

    @Test
    void anIpv6ClientIsItsNetwork() {
        Stream.of("2001:db8:0:1::1", "[2001:DB8:0:1:ffff::2]", "2001:db8:0:2::1", "203.0.113.7", "::ffff:203.0.113.7")
                .forEach(address -> APP.get("/app/api/a", "X-Forwarded-For: " + address));

        assertThat(APP.get("/app/api/a", "X-Forwarded-For: 203.0.113.7").summary())
                .isEqualTo("200 0/3");
        assertThat(APP.keys())
                .containsExactlyInAnyOrder(
                        "limit:api:ip:2001:0db8:0000:0001::/64",
                        "limit:api:ip:2001:0db8:0000:0002::/64",
                        "limit:api:ip:203.0.113.7");
    }

    @Test
    void anAddressThatIsNoneStillHasABudget() {
        assertThat(Stream.of("unknown", "unknown", "x".repeat(7000))
                        .map(address -> APP.get("/app/api/a", "X-Forwarded-For: " + address)
                                .summary()))
                .containsExactly("200 2/3", "200 1/3", "200 2/3");
    }

    @Test
    void aHeaderIsASubjectOfItsOwnAndIsNotStored() {
        assertThat(Stream.of(
                                "secret",
                                "secret",
                                "secret",
                                "127.0.0.1",
                                "ip:127.0.0.1",
                                "k".repeat(7800),
                                "\u00ff{}",
                                " ")
                        .map(key -> APP.get("/app/keyed/a", "x-api-key: " + key).summary()))
                .containsExactly(
                        "200 1/2", "200 0/2", "429 0/2", "200 1/2", "200 1/2", "200 1/2", "200 1/2", "200 1/2");

        assertThat(summaries("/keyed/a")).as("as the blank one, by address").containsExactly("200 0/2");
        assertThat(APP.keys())
                .contains("limit:keyed:header:K7gNU3sdo-OL0wNhqoVWhg", "limit:keyed:ip:127.0.0.1")
                .noneMatch(key -> key.contains("secret") || key.length() > 50);
    }

    @Test
    void perRouteGivesEachHandlerABudgetWhateverItsUrlOrMethod() {
        String first = "/routed/organisations/1/departments/1/employees/all";

        assertThat(summaries(first, first.replace('1', '2'), "/routed/short", "/routed/x", "/routed/y"))
                .containsExactly("200 1/2", "200 0/2", "200 1/2", "404 1/2", "404 0/2");
        assertThat(APP.call("HEAD /app" + first, "").status()).isEqualTo(429);
        assertThat(APP.call("DELETE /app" + first, "").summary()).isEqualTo("405 1/2");
    }

    @Test
    void codeSharesAndResetsTheBudgetsOfRequests() throws IOException {
        Hashes hashes = APP.bean(Hashes.class);
        summaries("/api/a", "/keyed/a");
        APP.get("/app/keyed/a", "X-Api-Key: secret");

        assertThat(hashes.limiter("api").tryAcquire("127.0.0.1").remaining()).isEqualTo(1);
        hashes.limiter("api").reset("127.0.0.1");
        hashes.limiter("keyed").reset("secret");
        assertThat(APP.keys()).containsExactlyInAnyOrder("limit:keyed:ip:127.0.0.1", "limit:wide:ip:127.0.0.1");
        hashes.limiter("keyed").reset(InetAddress.getByName("127.0.0.1"));
        assertThat(APP.keys()).containsExactly("limit:wide:ip:127.0.0.1");
    }

    private static List<String> summaries(String... paths) {
        return Stream.of(paths).map(path -> APP.get("/app" + path).summary()).toList();
    }

    @RestController
    static class Api implements WebMvcConfigurer {

        @Override
        public void addCorsMappings(CorsRegistry registry) {
            registry.addMapping("/shut/mapped").allowedOrigins("https://other.example");
        }

        @CrossOrigin("https://shop.example")
        @GetMapping("/shut/annotated")
        void crossOrigin() {}

        @GetMapping({"/api/a", "/api/b", "/open", "/keyed/a", "/routed/short", "/shut/mapped"})
        String plain() {
            return "ok";
        }

        @GetMapping(LONG_ROUTE)
        String employees(@PathVariable String organisation) {
            return organisation;
        }

        @GetMapping({"/api/forward", "/into-api"})
        ModelAndView forward() {
            return new ModelAndView("forward:/api/a");
        }

        @GetMapping("/api/async")
        Callable<String> async() {
            return () -> "ok";
        }

        @GetMapping("/async-into-api")
        void dispatch(HttpServletRequest request, HttpServletResponse response) {
            request.startAsync().dispatch("/api/a");
        }

        @GetMapping("/api/failing")
        String failing() {
            throw new IllegalStateException("As the test wants");
        }
    }
}
