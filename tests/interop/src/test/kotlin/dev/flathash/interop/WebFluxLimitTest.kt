package dev.flathash.interop

import dev.flathash.RateLimitExceededException
import dev.flathash.RateLimited
import dev.flathash.autoconfigure.FlatHashAutoConfiguration
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource
import org.springframework.boot.autoconfigure.AutoConfigurations
import org.springframework.boot.test.context.runner.ReactiveWebApplicationContextRunner
import org.springframework.http.ResponseEntity
import org.springframework.test.web.reactive.server.EntityExchangeResult
import org.springframework.test.web.reactive.server.WebTestClient
import org.springframework.web.bind.annotation.ExceptionHandler
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.PathVariable
import org.springframework.web.bind.annotation.RestController
import org.springframework.web.bind.annotation.RestControllerAdvice
import org.springframework.web.reactive.config.EnableWebFlux
import reactor.core.publisher.Mono

class WebFluxLimitTest {

    @ParameterizedTest
    @ValueSource(strings = ["/", "/later/"])
    fun `a refusal is a 429 that says how long to wait`(path: String) {
        for (handlers in listOf(arrayOf<Class<*>>(), arrayOf(ForAll::class.java))) {
            val refused = refusal(path, *handlers)

            assertThat(refused.status.value()).isEqualTo(429)
            assertThat(refused.responseHeaders.getFirst("Retry-After")?.toLong()).isBetween(86_000L, 86_400L)
            assertThat(refused.responseBody?.decodeToString()).contains("\"status\":429", "\"instance\":\"${path}ada\"")
        }
    }

    @Test
    fun `the application's handler for refusals answers`() {
        assertThat(refusal("/", ForRefusals::class.java).responseBody?.decodeToString()).isEqualTo("Slow down")
    }

    private fun refusal(path: String, vararg handlers: Class<*>): EntityExchangeResult<ByteArray> {
        lateinit var answers: List<EntityExchangeResult<ByteArray>>
        ReactiveWebApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(FlatHashAutoConfiguration::class.java))
            .withPropertyValues("flathash.limiters.mail.rates=1/d")
            .withUserConfiguration(WebFlux::class.java, Invitations::class.java, Mailer::class.java, *handlers)
            .run { context ->
                val client = WebTestClient.bindToApplicationContext(context).build()
                answers = listOf("ada", "bob", "ada").map {
                    client.get().uri(path + it).exchange().expectBody().returnResult()
                }
            }
        assertThat(answers.take(2).map { it.status.value() }).containsOnly(200)
        return answers[2]
    }

    @EnableWebFlux
    class WebFlux

    @RestController
    open class Invitations(private val mailer: Mailer) {
        @GetMapping("/{name}")
        @RateLimited("mail", key = "#name")
        open fun invite(@PathVariable name: String): Mono<String> = Mono.just("Invited")

        @GetMapping("/later/{name}")
        open fun inviteLater(@PathVariable name: String): Mono<String> = Mono.fromCallable { mailer.send(name) }
    }

    open class Mailer {
        @RateLimited("mail", key = "#name")
        open fun send(name: String) = "Sent"
    }

    @RestControllerAdvice
    open class ForAll {
        @ExceptionHandler
        fun any(ex: Exception) = ResponseEntity.internalServerError().body("Sorry")
    }

    @RestControllerAdvice
    class ForRefusals : ForAll() {
        @ExceptionHandler
        fun refused(ex: RateLimitExceededException) = ResponseEntity.status(429).body("Slow down")
    }
}
