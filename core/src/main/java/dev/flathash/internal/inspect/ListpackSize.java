package dev.flathash.internal.inspect;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Predicts the memory that a backend allocates for the names and values of a compact hash. Allocators round up, and a
 * small hash's saving is only a step or two, so counting the bytes of the data would not do.
 */
enum ListpackSize {

    /** A byte array on the heap, in which a length precedes each string. */
    ENGINE,

    /** A listpack, under the size classes of jemalloc: four for each doubling, and at least 8 bytes apart. */
    REDIS;

    private static final Pattern INTEGER = Pattern.compile("0|-?[1-9]\\d{0,17}");

    /** Takes names and values, alternating. */
    long of(List<byte[]> items) {
        if (this == ENGINE) {
            return roundUp(
                    20 + items.stream().mapToLong(ListpackSize::engineEntry).sum(), 8);
        }
        long bytes = 7 + items.stream().mapToLong(ListpackSize::redisEntry).sum();
        return roundUp(bytes, Math.max(8, Long.highestOneBit(bytes - 1) / 4));
    }

    private static long engineEntry(byte[] item) {
        return item.length + (item.length < 128 ? 1L : 2L);
    }

    /** An entry has a header, its data and its own length. An integer is stored in binary. */
    private static long redisEntry(byte[] item) {
        String text = item.length <= 19 ? new String(item, ISO_8859_1) : "";
        if (!INTEGER.matcher(text).matches()) {
            return item.length + (item.length < 64 ? 2L : item.length < 126 ? 3L : 4L);
        }
        long number = Long.parseLong(text);
        int bits = Long.SIZE + 1 - Long.numberOfLeadingZeros(number < 0 ? ~number : number);
        if (bits <= 13) {
            return number >= 0 && number < 128 ? 2 : 3;
        }
        return bits <= 32 ? 2L + (bits + 7) / 8 : 10;
    }

    private static long roundUp(long bytes, long step) {
        return (bytes + step - 1) / step * step;
    }
}
