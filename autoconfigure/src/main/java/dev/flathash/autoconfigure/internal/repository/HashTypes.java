package dev.flathash.autoconfigure.internal.repository;

import dev.flathash.HashEntity;
import dev.flathash.HashRuleViolationException.Rule;
import dev.flathash.Hashes;
import dev.flathash.internal.entity.DefaultHashRepository;
import dev.flathash.internal.mapping.EntityShapeException;
import dev.flathash.internal.mapping.EntityShapeException.Problem;
import dev.flathash.internal.repository.HashRepositoryFactory;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.core.annotation.AnnotatedElementUtils;

/** The entities and the repository interfaces that the application declares. */
public final class HashTypes {

    private final Map<Class<?>, List<Class<?>>> types = new LinkedHashMap<>();

    /** {@code fragments[i]} are those of {@code types[i]}. An entity has none. */
    public HashTypes(Class<?>[] types, Class<?>[][] fragments) {
        for (int i = 0; i < types.length; i++) {
            this.types.put(types[i], List.of(fragments[i]));
        }
    }

    /**
     * Builds every repository, so that one failed start tells all that is wrong.
     *
     * @throws EntityShapeException with the problems of all types
     */
    public void registerWith(Hashes hashes) {
        // An entity's problems come again with each of its interfaces.
        Set<Problem> problems = new LinkedHashSet<>();
        HashRepositoryFactory factory = new HashRepositoryFactory(hashes);
        for (Class<?> type : types.keySet()) {
            Class<?> entity = type.isInterface() ? new DeclaredRepository(type).entity() : type;
            try {
                if (type.isInterface()) {
                    faults(type, factory).forEach(fault -> problems.add(problem(type, fault)));
                } else {
                    hashes.repository(type);
                }
            } catch (EntityShapeException ex) {
                problems.addAll(ex.problems());
            } catch (IllegalArgumentException keyspaceTaken) {
                problems.add(problem(entity, String.valueOf(keyspaceTaken.getMessage())));
            }
        }
        if (!problems.isEmpty()) {
            throw new EntityShapeException(List.copyOf(problems));
        }
    }

    /** Tells whether any entity has a property that an {@code AuditorAware} sets. */
    public boolean needAuditor(Hashes hashes) {
        return types.keySet().stream()
                .anyMatch(type -> !type.isInterface()
                        && hashes.repository(type) instanceof DefaultHashRepository<?> ours
                        && !ours.type().model().auditors().isEmpty());
    }

    private List<String> faults(Class<?> type, HashRepositoryFactory factory) {
        DeclaredRepository repository = new DeclaredRepository(type);
        return repository.hasEntity()
                ? factory.faults(type, types.getOrDefault(type, List.of()))
                : List.of("%s is a repository of %s, which is no entity. Name a type that has @HashEntity."
                        .formatted(type.getName(), repository.entity().getName()));
    }

    private static Problem problem(Class<?> type, String message) {
        HashEntity entity = AnnotatedElementUtils.findMergedAnnotation(type, HashEntity.class);
        return new Problem(Rule.MAPPING, entity != null ? entity.value() : "", null, message);
    }
}
