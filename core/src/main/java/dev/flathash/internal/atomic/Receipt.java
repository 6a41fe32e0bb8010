package dev.flathash.internal.atomic;

import dev.flathash.RequestIdReusedException;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.mapping.Namings;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.text.Utf8;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/**
 * The receipt that one call stores, or finds. {@code atomic-write.lua} gives its lines.
 *
 * @param keys beside the first step, and beside the anchor if that is another step
 * @param nonce tells this call's own earlier attempt from an earlier call
 * @param values the text of a {@link ValueDigest}
 * @param cleared whether {@link Receipts} will delete it, so that it needs a deadline and no lifetime
 */
record Receipt(
        List<byte[]> keys, String fingerprint, String nonce, String values, Duration retention, boolean cleared) {

    static Receipt of(String prefix, String requestId, Duration retention, boolean cleared, List<AtomicStep> steps) {
        // The digest has a fixed length, so no other key and request id make the same name.
        String name = new Fingerprint().add(Utf8.encode(requestId)).text();
        Fingerprint fingerprint = new Fingerprint();
        ValueDigest values = new ValueDigest();
        steps.forEach(step -> step.describe(fingerprint, values, MappedProperty::field));
        byte[] first = steps.get(0).keys()[0];
        byte[] anchor = anchor(steps).keys()[0];
        return new Receipt(
                Arrays.equals(first, anchor)
                        ? List.of(ReceiptKeys.key(prefix, first, name))
                        : List.of(ReceiptKeys.key(prefix, first, name), ReceiptKeys.key(prefix, anchor, name)),
                fingerprint.text(),
                Long.toString(ThreadLocalRandom.current().nextLong(1L << 41), Character.MAX_RADIX),
                values.text(),
                retention,
                cleared);
    }

    /** The step whose key a repeat is most likely to name again. Of several steps on one key, the first counts. */
    private static AtomicStep anchor(List<AtomicStep> steps) {
        AtomicStep first = steps.get(0);
        if (first.target().compareTo(AtomicStep.Target.DEBITED_COUNTERS) <= 0) {
            return first;
        }
        Set<ByteBuffer> seen = new HashSet<>();
        return steps.stream()
                .filter(step -> seen.add(ByteBuffer.wrap(step.keys()[0])))
                .min(Comparator.comparing(AtomicStep::target))
                .orElseThrow();
    }

    byte[] firstLine() {
        return Utf8.encode(fingerprint + nonce + (values.isEmpty() ? "" : " " + values) + (cleared ? ":" : ""));
    }

    /** Reads the lines of the stored receipt as the outcome of these steps. */
    AtomicResult replay(Reply lines, List<AtomicStep> steps) {
        String[] first = lines.at(0).text().replaceFirst(":.*", "").split(" ", -1);
        if (fingerprints(steps).noneMatch(first[0]::startsWith)) {
            throw reused("other keys, fields or deltas", lines, steps);
        }
        if (first.length > 1 && ValueDigest.conflict(values, first[1])) {
            throw reused("other values", lines, steps);
        }
        boolean replayed = !first[0].equals(fingerprint + nonce);
        Tag tag = Tag.valueOf(lines.at(1).text());
        return tag == Tag.OK
                ? AtomicResult.applied(steps, step -> new ScriptResult(Tag.OK, lines.skip(2 + step)), replayed)
                : AtomicResult.refused(
                        steps, (int) lines.at(2).number(), new ScriptResult(tag, lines.skip(3)), replayed);
    }

    /** The fingerprints of these steps under each name that a version of their classes may give the fields. */
    private static Stream<String> fingerprints(List<AtomicStep> steps) {
        List<MappedProperty> named = steps.stream()
                .flatMap(step -> step instanceof EntityStep entity ? entity.described() : Stream.empty())
                .toList();
        return Namings.of(named).map(naming -> {
            Fingerprint fingerprint = new Fingerprint();
            steps.forEach(step -> step.describe(fingerprint, new ValueDigest(), naming));
            return fingerprint.text();
        });
    }

    private static RequestIdReusedException reused(String difference, Reply lines, List<AtomicStep> steps) {
        Tag tag = Tag.valueOf(lines.at(1).text());
        String outcome = tag == Tag.OK
                ? "applied"
                : "refused at step %d: %s".formatted(lines.at(2).number(), AtomicResult.reasonFor(tag));
        return new RequestIdReusedException(
                ("The request id was used before on key %s, for a write with %s. That write was %s, and this one wrote"
                                + " nothing. If this is a repeat, send the same ids and values as the first time: under"
                                + " a new request id it would count again. See \"Repeat a request with the same ids and"
                                + " values\" in FlatHash's CHANGELOG.md.")
                        .formatted(lines.redactor().quote(anchor(steps).keys()[0]), difference, outcome));
    }
}
