package dev.flathash.autoconfigure.limit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.flathash.Hashes;
import dev.flathash.RateLimitExceededException;
import dev.flathash.RateLimited;
import dev.flathash.StoreUnavailableException;
import dev.flathash.autoconfigure.limit.WebApplication.Answer;
import dev.flathash.engine.HashEngine;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.security.autoconfigure.web.servlet.SecurityFilterAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ResponseEntity;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.crypto.bcrypt.BCryptPasswordEncoder;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.CorsConfigurationSource;
import org.springframework.web.cors.UrlBasedCorsConfigurationSource;
import org.springframework.web.filter.CorsFilter;

class SecuredLimitTest {

    private static final String LIMITERS = """
            spring.security.filter.order=-500
            door.rates=2/m
            door.paths=/private/**
            api.rates=2/m
            api.by=user
            api.paths=/api/**""";

    private static final WebApplication APP =
            WebApplication.shared(LIMITERS, Security.class, Api.class, Problems.class);

    @BeforeEach
    void startEmpty() {
        APP.empty();
    }

    @Test
    void aLimitByAddressCountsFailedLogins() {
        assertThat(Stream.of("ada:wrong", "ada:guess", "ada:secret")
                        .map(login -> get("/private/a", login).summary()))
                .containsExactly("401 1/2", "401 0/2", "429 0/2");
    }

    @Test
    void aLimitByUserGivesEachUserABudgetAndTheAnonymousThatOfTheirAddress() {
        assertThat(Stream.of("ada", "ada", "ada", "bob", "127.0.0.1", "anonymousUser")
                        .map(user -> get("/api/a", user + ":secret").summary()))
                .containsExactly("200 1/2", "200 0/2", "429 0/2", "200 1/2", "200 1/2", "200 1/2");

        assertThat(APP.get("/api/a").summary()).isEqualTo("200 1/2");
        assertThat(APP.keys()).contains("limit:api:ip:127.0.0.1").hasSize(5);
    }

    @Test
    void anAnnotationAPathAndCodeShareAUsersBudget() {
        assertThat(get("/annotated", "ada:secret").summary()).isEqualTo("200 1/2");
        assertThat(get("/api/async", "ada:secret").summary()).isEqualTo("200 0/2");
        assertThat(APP.keys()).containsExactly("limit:api:user:_e5DDUC9V97qwYbNl5ADPQ");

        APP.bean(Hashes.class).limiter("api").reset("ada");

        assertThat(APP.keys()).isEmpty();
    }

    @Test
    void theApplicationsAdviceAnswersForAFilterToo() {
        APP.get("/private/a");
        APP.get("/private/a");

        assertThat(APP.get("/private/a").body()).isEqualTo("Slow down");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            GET,     /private/a,       https://shop.example,  429, https://shop.example
            OPTIONS, /private/a,       https://shop.example,  200, https://shop.example
            GET,     /private/a,       https://other.example, 403,
            GET,     /private/other,   https://other.example, 429, https://other.example
            GET,     /private/plain,   https://shop.example,  429,
            GET,     /private/b;c=%zz, https://shop.example,  429,
            """)
    void aRefusalIsReadableByTheOriginsThatACorsFilterAllows(
            String method, String path, String origin, int status, String allowed) {
        APP.get("/private/a");
        APP.get("/private/a");

        Answer refused = APP.call(method + " " + path, "", "Origin: " + origin, "Access-Control-Request-Method: GET");

        assertThat(refused.status()).isEqualTo(status);
        assertThat(refused.headers().get("Access-Control-Allow-Origin")).isEqualTo(allowed);
    }

    @Test
    void duringAnOutageEachLimiterFollowsItsPolicy() {
        String limiters = Stream.of("throw", "allow", "deny")
                .map("%1$s.rates=2/m\n%1$s.paths=/api/%1$s\n%1$s.on-outage=%1$s"::formatted)
                .collect(Collectors.joining("\n", LIMITERS.replace("/api/**", "/none") + "\n", ""));
        try (WebApplication app = new WebApplication(limiters, Api.class, Problems.class)) {
            app.bean(HashEngine.class).close();

            assertThat(Stream.of("throw", "allow", "deny")
                            .map(policy -> app.get("/api/" + policy).status()))
                    .containsExactly(503, 200, 429);
        }
    }

    private static Answer get(String path, String login) {
        return APP.get(
                path,
                "Authorization: Basic " + Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8)));
    }

    @EnableWebSecurity
    @ImportAutoConfiguration(SecurityFilterAutoConfiguration.class)
    static class Security {

        @Bean
        SecurityFilterChain chain(HttpSecurity http) {
            return http.authorizeHttpRequests(requests -> requests.requestMatchers("/private/**")
                            .authenticated()
                            .anyRequest()
                            .permitAll())
                    .httpBasic(Customizer.withDefaults())
                    .cors(cors -> cors.configurationSource(allow("https://shop.example", "/private/a")))
                    .build();
        }

        @Bean
        CorsFilter afterSecurity() {
            return new CorsFilter(allow("https://other.example", "/private/other"));
        }

        private static CorsConfigurationSource allow(String origin, String path) {
            CorsConfiguration cors = new CorsConfiguration();
            cors.addAllowedOrigin(origin);
            UrlBasedCorsConfigurationSource source = new UrlBasedCorsConfigurationSource();
            source.registerCorsConfiguration(path, cors);
            return source;
        }

        /** The least strength, which is quick. */
        @Bean
        PasswordEncoder passwords() {
            return new BCryptPasswordEncoder(4);
        }

        @Bean
        UserDetailsService users(PasswordEncoder passwords) {
            return name ->
                    User.withUsername(name).password(passwords.encode("secret")).build();
        }
    }

    @RestController
    static class Api {

        @GetMapping({"/private/a", "/api/*"})
        String plain() {
            return "ok";
        }

        @GetMapping("/api/async")
        Callable<String> async() {
            return () -> "ok";
        }

        @GetMapping("/annotated")
        @RateLimited("api")
        String annotated() {
            return "ok";
        }
    }

    @RestControllerAdvice
    static class Problems {

        @ExceptionHandler
        ResponseEntity<String> refused(RateLimitExceededException ex) {
            return ResponseEntity.status(429).body("Slow down");
        }

        @ExceptionHandler
        ResponseEntity<String> down(StoreUnavailableException ex) {
            return ResponseEntity.status(503).build();
        }
    }
}
