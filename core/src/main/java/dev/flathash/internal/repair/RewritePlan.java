package dev.flathash.internal.repair;

import dev.flathash.internal.keys.Schema;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.EntitySchema;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.text.Utf8;
import dev.flathash.migrate.Job;
import dev.flathash.migrate.RewriteOptions;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** Collects the {@link RewriteOptions} of one job, and checks them against the class. */
public final class RewritePlan implements RewriteOptions {

    private final EntityModel<?> model;
    private final EntitySchema schema;
    private final Set<String> dropped = new LinkedHashSet<>();
    private final Map<MappedProperty, Function<String, @Nullable String>> conversions = new HashMap<>();
    private Consumer<Job.Options> jobOptions = options -> {};

    public RewritePlan(EntityModel<?> model) {
        this.model = model;
        this.schema = new EntitySchema(model);
    }

    @Override
    public RewriteOptions drop(String... fields) {
        for (String field : fields) {
            Assert.hasText(field, "A field to drop must have a name");
            Assert.isTrue(
                    schema.roleOf(Utf8.encode(field)) == Schema.Role.UNKNOWN,
                    () -> "Field %s cannot be dropped, as %s or FlatHash still uses it. Take it off the class first."
                            .formatted(Utf8.quote(field), model.type().getSimpleName()));
            dropped.add(field);
        }
        return this;
    }

    @Override
    public RewriteOptions convert(String field, Function<String, @Nullable String> conversion) {
        Assert.notNull(conversion, "A conversion must not be null");
        MappedProperty property = Optional.ofNullable(schema.propertyOf(Utf8.encode(field)))
                .or(() -> model.properties().stream()
                        .filter(each -> each.name().equals(field))
                        .findFirst())
                .filter(found -> !found.equals(model.id()))
                .orElseThrow(() -> new IllegalArgumentException("%s has no field %s that can be converted."
                        .formatted(model.type().getSimpleName(), Utf8.quote(field))));
        Assert.isNull(conversions.put(property, conversion), () -> model.describe(property) + " has two conversions");
        return this;
    }

    @Override
    public RewriteOptions rate(int itemsPerSecond) {
        jobOptions = jobOptions.andThen(options -> options.rate(itemsPerSecond));
        return this;
    }

    @Override
    public RewriteOptions dryRun() {
        jobOptions = jobOptions.andThen(Job.Options::dryRun);
        return this;
    }

    /** The options that every job has. */
    public Consumer<Job.Options> jobOptions() {
        return jobOptions;
    }

    boolean dropsOrConverts() {
        return !dropped.isEmpty() || !conversions.isEmpty();
    }

    List<byte[]> dropped() {
        return dropped.stream().map(Utf8::encode).toList();
    }

    @Nullable
    Function<String, @Nullable String> conversionOf(MappedProperty property) {
        return conversions.get(property);
    }
}
