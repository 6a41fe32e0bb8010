package dev.flathash.benchmarks.speed;

import dev.flathash.benchmarks.contender.Profiles;
import dev.flathash.testsupport.Address;
import java.util.function.Consumer;

/** The contender of one lane, filled and ready to be called. */
interface Entrant extends AutoCloseable {

    void call(long id, Consumer<Object> results);

    @Override
    void close();

    static Entrant of(Contest.Lane lane, Operation operation, Address redis) {
        Profiles profiles = lane.contender().open(redis);
        profiles.fill(lane.entities());
        return new Entrant() {
            @Override
            public void call(long id, Consumer<Object> results) {
                operation.call(profiles, id, results);
            }

            @Override
            public void close() {
                profiles.close();
            }
        };
    }
}
