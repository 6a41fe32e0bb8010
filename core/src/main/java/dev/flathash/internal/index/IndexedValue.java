package dev.flathash.internal.index;

import dev.flathash.internal.entity.Address;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataRetrievalFailureException;

/**
 * An entity's value and stamp for one index, as they were read at one moment.
 *
 * @param time that moment, by the clock of the entity's node
 */
record IndexedValue(
        Index index, Address address, long time, boolean exists, byte @Nullable [] stamp, StoredValues stored) {

    /** The key of the member that the entity should have, if any. It throws if the values cannot be read. */
    byte @Nullable [] key() {
        return exists ? index.readKey(stored, address) : null;
    }

    /**
     * Tells whether the entity has the member's value. If the value cannot be read, as with a constant that only a
     * newer version of the application declares, the stamps are compared instead.
     */
    boolean hasValueOf(Member member) {
        try {
            return Arrays.equals(key(), member.valueKey());
        } catch (DataRetrievalFailureException unreadable) {
            return Arrays.equals(stamp, member.stamp());
        }
    }

    /** No write can store a stamp after its deadline. So a member is dead if its entity lacks it by then. */
    boolean provesDead(Member member) {
        return time > Stamp.deadline(member.stamp()) && !(Arrays.equals(stamp, member.stamp()) && hasValueOf(member));
    }
}
