package dev.flathash.internal.keys;

import dev.flathash.internal.text.Redactor;
import dev.flathash.internal.text.Utf8;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** The application's keyspaces, of which no two can produce the same key. */
public final class Keyspaces {

    private static final int MAX_KEYSPACES = 10_000;

    private final String prefix;
    private final Redactor redactor;
    private final NavigableMap<String, Keyspace> byName = new ConcurrentSkipListMap<>();
    private final Set<String> foreign = ConcurrentHashMap.newKeySet();
    private final Map<String, String> stringPatterns = new ConcurrentSkipListMap<>();

    public Keyspaces(String prefix, Redactor redactor) {
        this.prefix = prefix;
        this.redactor = redactor;
    }

    public String prefix() {
        return prefix;
    }

    /** Registers a keyspace. The same owner may register it again, and its latest content counts. */
    public synchronized Keyspace register(String name, Keyspace.Content content) {
        checkEntityName(name);
        Keyspace same = byName.get(name);
        Keyspace rival = same != null && !same.content().owner().equals(content.owner()) ? same : nestedWith(name);
        if (rival != null) {
            throw new IllegalArgumentException(
                    "Keyspace '%s' of %s and keyspace '%s' of %s could produce the same keys. Rename one of them."
                            .formatted(
                                    name,
                                    content.owner(),
                                    rival.name(),
                                    rival.content().owner()));
        }
        Assert.isTrue(
                same != null || byName.size() < MAX_KEYSPACES,
                "There are 10,000 keyspaces already. Put what varies into the id, not into the name.");
        Keyspace keyspace = new Keyspace(prefix, name, Utf8.encode(prefix + name + ":"), content, redactor);
        redactor.declare(keyspace.start(), content.declaredFields());
        byName.put(name, keyspace);
        return keyspace;
    }

    /**
     * Adds the keys {@code <name>:*} that another program writes, and so without the application's prefix. They may
     * overlap any other keyspace. The name may be given as {@code user}, {@code user:} or {@code user:*}.
     */
    public void watch(String spelled) {
        String name = spelled.strip().replaceFirst(":\\*?$", "");
        Assert.isTrue(
                !name.isEmpty() && name.chars().noneMatch(c -> c == '*' || Character.isISOControl(c)),
                () -> Utf8.quote(spelled) + " is no keyspace. Give what its keys start with, such as user for user:7.");
        foreign.add(name);
        redactor.declare(Utf8.encode(name + ":"), Set.of());
    }

    /** Adds strings that belong to no keyspace to the report, which counts them under the given name. */
    public void addStrings(String name, String scanPattern) {
        stringPatterns.put(name, scanPattern);
    }

    public Map<String, String> stringPatterns() {
        return stringPatterns;
    }

    public Optional<Keyspace> find(String name) {
        return Optional.ofNullable(byName.get(name))
                .or(() -> foreign()
                        .filter(keyspace -> keyspace.name().equals(name))
                        .findFirst());
    }

    /** All keyspaces of hashes, the foreign ones among them, by name. */
    public List<Keyspace> all() {
        return Stream.concat(byName.values().stream(), foreign())
                .filter(keyspace -> keyspace.content().hasHashes())
                .sorted(Comparator.comparing(Keyspace::name))
                .toList();
    }

    /** A name that the application uses too means the same keys unless there is a prefix. Then it gets {@code :*}. */
    private Stream<Keyspace> foreign() {
        return foreign.stream()
                .filter(name -> !prefix.isEmpty() || !byName.containsKey(name))
                .map(name -> new Keyspace(
                        "",
                        byName.containsKey(name) ? name + ":*" : name,
                        Utf8.encode(name + ":"),
                        Keyspace.Content.FOREIGN,
                        redactor));
    }

    /** Refuses a name, or the part of one that the application chose, that cannot start a key. */
    public static String checkName(String name) {
        Assert.isTrue(
                !checkEntityName(name).endsWith(":"),
                () -> "The name '" + name + "' must not end with a colon: one is added to it");
        return name;
    }

    /** As {@link #checkName}. A last colon passes, as {@code @RedisHash("cart:")} has keys such as {@code cart::7}. */
    public static String checkEntityName(String name) {
        Assert.hasText(name, "A keyspace's name must not be blank");
        Assert.isTrue(
                name.chars().noneMatch(c -> c == '{' || c == '}' || Character.isISOControl(c)),
                () -> "The name " + Utf8.quote(name) + " must not hold braces or control characters");
        return name;
    }

    private @Nullable Keyspace nestedWith(String name) {
        for (int colon = name.indexOf(':'); colon >= 0; colon = name.indexOf(':', colon + 1)) {
            Keyspace outer = byName.get(name.substring(0, colon));
            if (outer != null) {
                return outer;
            }
        }
        Map.Entry<String, Keyspace> inner = byName.ceilingEntry(name + ":");
        return inner != null && inner.getKey().startsWith(name + ":") ? inner.getValue() : null;
    }
}
