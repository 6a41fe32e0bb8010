package dev.flathash.internal.mapping;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import kotlin.jvm.JvmClassMappingKt;
import kotlin.reflect.KCallable;
import kotlin.reflect.KClass;
import kotlin.reflect.KFunction;
import kotlin.reflect.KProperty;
import kotlin.reflect.KType;
import kotlin.reflect.full.KClasses;
import kotlin.reflect.jvm.ReflectJvmMapping;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.util.ReflectionUtils;

/** What Kotlin knows of a property and the JVM does not. For Java's classes, nothing of Kotlin is loaded. */
final class KotlinTypes {

    static final String UPGRADE_STEP = "Add kotlin-reflect, and converters for Kotlin's own value classes";

    private KotlinTypes() {}

    static boolean canReflect(Class<?> type) {
        return KotlinDetector.isKotlinReflectPresent() && KotlinDetector.isKotlinType(type);
    }

    /** Returns null unless Kotlin declares the field. */
    static @Nullable Declared typeOf(@Nullable Field field) {
        return field != null && canReflect(field.getDeclaringClass()) ? Reflection.typeOf(field) : null;
    }

    /** Returns null unless Kotlin declares the method, as a function or a getter. */
    static @Nullable Declared resultOf(Method method) {
        return canReflect(method.getDeclaringClass()) ? Reflection.resultOf(method) : null;
    }

    /** Kotlin's own value classes, such as {@code Duration}, wrap a number that is not their value. */
    static boolean isOwnValueClass(@Nullable Class<?> valueClass) {
        return valueClass != null && valueClass.getName().startsWith("kotlin.");
    }

    /** Returns the name in a reference such as {@code User::points}, which Kotlin passes inside a lambda. */
    static @Nullable String propertyIn(Object lambda) {
        return KotlinDetector.isKotlinPresent() ? Reflection.propertyIn(lambda) : null;
    }

    /**
     * A type as it stands in Kotlin's source.
     *
     * @param valueClass null unless it is one
     */
    record Declared(boolean nullable, @Nullable Class<?> valueClass) {}

    static final class Reflection {

        static @Nullable Declared typeOf(Field field) {
            KProperty<?> property = ReflectJvmMapping.getKotlinProperty(field);
            return property == null ? null : declared(property.getReturnType());
        }

        static @Nullable Declared resultOf(Method method) {
            KClass<?> owner = JvmClassMappingKt.getKotlinClass(method.getDeclaringClass());
            for (KCallable<?> member : KClasses.getDeclaredMembers(owner)) {
                KCallable<?> called = member instanceof KProperty<?> property ? property.getGetter() : member;
                if (called instanceof KFunction<?> function
                        && method.equals(ReflectJvmMapping.getJavaMethod(function))) {
                    return declared(member.getReturnType());
                }
            }
            return null;
        }

        static Declared declared(KType type) {
            if (!(type.getClassifier() instanceof KClass<?> declared)) {
                // A type parameter may stand for a nullable type.
                return new Declared(true, null);
            }
            return new Declared(
                    type.isMarkedNullable(), declared.isValue() ? JvmClassMappingKt.getJavaClass(declared) : null);
        }

        static @Nullable String propertyIn(Object lambda) {
            Field[] captured = lambda.getClass().getDeclaredFields();
            if (captured.length != 1) {
                return null;
            }
            ReflectionUtils.makeAccessible(captured[0]);
            return ReflectionUtils.getField(captured[0], lambda) instanceof KProperty<?> property
                    ? property.getName()
                    : null;
        }
    }
}
