package dev.flathash.internal.inspect;

import static dev.flathash.internal.store.Master.command;

import dev.flathash.internal.inspect.MeasuredHash.Field;
import dev.flathash.internal.store.Command;
import dev.flathash.internal.store.Master;
import dev.flathash.internal.store.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Measures hashes on one node, a batch at a time.
 *
 * <p>Each step learns what the next may safely ask. The field count bounds the work of {@code MEMORY USAGE}, and the
 * memory decides how fields are measured: a light hash is fetched, a heavy one gives only its names and their lengths,
 * and one with too many fields is not read at all, as its cause is known by then.
 */
record HashMeasurer(InspectedNode server, Budget budget) {

    /** The most commands for one hash that is not heavy. */
    static final int COMMANDS_PER_HASH = 6;

    /** The most hashes at a time. With {@link #LIGHT_BYTES}, it bounds the memory that measuring takes. */
    static final int BATCH = 250;

    /** A key with one of these encodings has become something else since it was listed as a hash. */
    private static final Set<String> OTHER_TYPES =
            Set.of("int", "embstr", "raw", "quicklist", "intset", "skiplist", "stream");

    private static final long LIGHT_BYTES = 64 * 1024;
    private static final int SAMPLES_OF_A_BIG_HASH = 100;

    /**
     * Finds the encodings alone, which leaves idle times as they are on every server. Keys that are gone drop out.
     * Where the server will not tell, the encoding follows from {@link #measure}.
     */
    List<MeasuredHash> encodings(List<byte[]> keys) {
        List<MeasuredHash> hashes = new ArrayList<>();
        ask(keys, key -> command("OBJECT", "ENCODING", key), (key, reply) -> {
            if (!InspectedNode.isKeyGone(reply)) {
                String encoding = Master.declined(reply) ? null : reply.text();
                if (encoding == null || !OTHER_TYPES.contains(encoding)) {
                    hashes.add(new MeasuredHash(key, encoding, server.thresholds()));
                }
            }
        });
        return hashes;
    }

    /** Takes all other measures. Keys that are gone drop out. */
    List<MeasuredHash> measure(List<MeasuredHash> listed) {
        List<MeasuredHash> hashes = count(listed);
        weigh(hashes);
        Map<Boolean, List<MeasuredHash>> byLightness = hashes.stream()
                .filter(hash -> hash.fieldCount <= Math.min(server.thresholds().entries(), MeasuredHash.BIG_FIELDS))
                .collect(Collectors.partitioningBy(hash -> hash.mostBytes() <= LIGHT_BYTES));
        fetch(byLightness.getOrDefault(true, List.of()));
        byLightness.getOrDefault(false, List.of()).forEach(hash -> measureByName(hash, hashes.size()));
        if (!server.packsFieldTtl()) {
            findFieldTtls(hashes);
        }
        return hashes.stream()
                .filter(hash -> hash.fields == null || !hash.fields.isEmpty())
                .toList();
    }

    private List<MeasuredHash> count(List<MeasuredHash> listed) {
        List<Reply> replies = server.askAll(
                listed.stream()
                        .flatMap(hash -> Stream.of(command("HLEN", hash.key), command("PTTL", hash.key)))
                        .toList(),
                budget);
        List<MeasuredHash> present = new ArrayList<>();
        for (int i = 0; i < listed.size(); i++) {
            Reply length = replies.get(2 * i);
            Reply ttl = replies.get(2 * i + 1);
            if (InspectedNode.answered(length, "HLEN") && InspectedNode.answered(ttl, "PTTL") && length.number() > 0) {
                MeasuredHash hash = listed.get(i);
                hash.fieldCount = length.number();
                hash.expires = ttl.number() != -1;
                present.add(hash);
            }
        }
        return present;
    }

    /** By default the server scales up five fields, and so misses one huge value among many small ones. */
    private void weigh(List<MeasuredHash> hashes) {
        ask(
                hashes,
                hash -> command(
                        "MEMORY",
                        "USAGE",
                        hash.key,
                        "SAMPLES",
                        hash.fieldCount > MeasuredHash.BIG_FIELDS ? SAMPLES_OF_A_BIG_HASH : 0),
                (hash, reply) -> {
                    if (!Master.declined(reply)) {
                        hash.memory = reply.isNull() ? 0 : reply.number();
                    }
                });
    }

    /** One page holds the whole hash, unless it has just grown. Then it stays unread. */
    private void fetch(List<MeasuredHash> hashes) {
        ask(hashes, hash -> command("HSCAN", hash.key, 0, "COUNT", 2 * hash.fieldCount + 500), (hash, page) -> {
            if (!InspectedNode.answered(page, "HSCAN")) {
                hash.fields = List.of();
            } else if (page.at(0).text().equals("0")) {
                List<byte[]> items = page.at(1).items();
                hash.items = items;
                hash.fields = IntStream.range(0, items.size() / 2)
                        .mapToObj(i -> hash.field(items.get(2 * i), items.get(2 * i + 1).length))
                        .toList();
            }
        });
    }

    /** This costs a command a field, so it is done only if the budget then still covers the batch's last step. */
    private void measureByName(MeasuredHash hash, int reserved) {
        if (!budget.allows(1 + hash.fieldCount + reserved)) {
            return;
        }
        Reply listed = server.askAll(List.of(command("HRANDFIELD", hash.key, hash.fieldCount)), budget)
                .get(0);
        List<byte[]> names = InspectedNode.answered(listed, "HRANDFIELD") ? listed.items() : List.of();
        List<Field> fields = new ArrayList<>();
        ask(names, name -> command("HSTRLEN", hash.key, name), (name, length) -> {
            if (InspectedNode.answered(length, "HSTRLEN")) {
                fields.add(hash.field(name, length.number()));
            }
        });
        hash.fields = fields;
    }

    private void findFieldTtls(List<MeasuredHash> hashes) {
        List<MeasuredHash> suspects = hashes.stream()
                .filter(hash -> (hash.isHashtable() || hash.isEncodingInferred())
                        && !hash.knownFields().isEmpty())
                .toList();
        ask(
                suspects,
                hash -> command(Stream.<Object>concat(
                                Stream.of(
                                        "HPTTL",
                                        hash.key,
                                        "FIELDS",
                                        hash.knownFields().size()),
                                hash.knownFields().stream().map(Field::name))
                        .toArray()),
                // A server that lacks the command has no field lifetimes.
                (hash, ttls) -> hash.fieldTtl = !Master.declined(ttls)
                        && IntStream.range(0, ttls.size())
                                .anyMatch(i -> ttls.at(i).number() >= 0));
    }

    private <T> void ask(List<T> items, Function<T, Command> command, BiConsumer<T, Reply> read) {
        List<Reply> replies = server.askAll(items.stream().map(command).toList(), budget);
        for (int i = 0; i < items.size(); i++) {
            read.accept(items.get(i), replies.get(i));
        }
    }
}
