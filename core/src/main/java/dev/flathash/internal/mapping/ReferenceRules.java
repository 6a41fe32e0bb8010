package dev.flathash.internal.mapping;

import dev.flathash.HashEntity;
import dev.flathash.HashRuleViolationException.Rule;
import dev.flathash.IdOf;
import dev.flathash.Snapshot;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.data.annotation.Reference;
import org.springframework.util.ReflectionUtils;

/**
 * Refuses copies of what another entity owns and may change. Where a string came from cannot be known, so this goes by
 * types and names. Names are compared without regard to case and underscores.
 */
final class ReferenceRules {

    private static final Pattern ID_SUFFIX = Pattern.compile("(?<=.)(Id|ID|_id)$");

    private ReferenceRules() {}

    static boolean isEntityReference(HashProperty property) {
        return property.isAnnotationPresent(Reference.class)
                || AnnotatedElementUtils.hasAnnotation(property.getType(), HashEntity.class);
    }

    static void check(
            List<HashProperty> properties, @Nullable HashProperty ownId, List<String> words, Problems problems) {
        Map<String, HashProperty> idByCopy = new HashMap<>();
        for (HashProperty property : properties) {
            String stem = ID_SUFFIX.matcher(property.getName()).replaceFirst("");
            for (String part : ownedBy(property, stem, property.equals(ownId), words)) {
                idByCopy.putIfAbsent(plain(stem + part), property);
            }
        }
        for (HashProperty property : properties) {
            HashProperty id = idByCopy.get(plain(property.getName()));
            if (isEntityReference(property)) {
                problems.add(
                        Rule.REFERENCE_DATA,
                        property,
                        "is reference data: it holds another entity. Store that entity's id, marked @IdOf(%s.class)."
                                .formatted(property.getActualType().getSimpleName()));
            } else if (id != null && !id.equals(property) && !property.isAnnotationPresent(Snapshot.class)) {
                problems.add(
                        Rule.REFERENCE_DATA,
                        property,
                        ("is reference data: it copies a part of what '%s' refers to, and would go stale. Read it from"
                                        + " there, or mark it @Snapshot if it must keep the value that it had.")
                                .formatted(id.getName()));
            }
        }
    }

    /** What the entity that a property refers to is known or thought to own; nothing if it refers to none. */
    private static List<String> ownedBy(HashProperty property, String stem, boolean ownId, List<String> words) {
        IdOf idOf = property.findAnnotation(IdOf.class);
        if (idOf == null) {
            return ownId || stem.equals(property.getName()) ? List.of() : words;
        }
        List<String> owned = new ArrayList<>();
        ReflectionUtils.doWithFields(
                idOf.value(),
                field -> owned.add(field.getName()),
                field -> !Modifier.isStatic(field.getModifiers()) && !field.isSynthetic());
        return owned;
    }

    private static String plain(String name) {
        return name.replace("_", "").toLowerCase(Locale.ROOT);
    }
}
