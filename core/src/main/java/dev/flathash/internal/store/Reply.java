package dev.flathash.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.flathash.internal.text.Redactor;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** A backend's answer to one command, or its failure. Reading the value of a failed reply throws. */
public final class Reply {

    private final @Nullable Object value;
    private final Redactor redactor;

    Reply(@Nullable Object value, Redactor redactor) {
        this.value = value;
        this.redactor = redactor;
    }

    /** A list of items as a backend gives them. */
    public static Reply of(List<@Nullable Object> items, Redactor redactor) {
        return new Reply(items, redactor);
    }

    /** Describes keys for messages. */
    public Redactor redactor() {
        return redactor;
    }

    public @Nullable DataAccessException failure() {
        return value instanceof DataAccessException failure ? failure : null;
    }

    public boolean isWriteRefused() {
        return value instanceof DataAccessException failure && Failures.isWriteRefused(failure);
    }

    /** Throws the failure, if there is one. */
    public void requireSuccess() {
        if (value instanceof DataAccessException failure) {
            throw failure;
        }
    }

    public boolean isNull() {
        return value() == null;
    }

    public boolean isList() {
        return value() instanceof List;
    }

    /** An integer, or a number sent as text to keep all its digits. */
    public long number() {
        return value() instanceof Long number ? number : Long.parseLong(text());
    }

    public byte[] bytes() {
        return (byte[]) requireNonNull(value());
    }

    public String text() {
        return value() instanceof String status ? status : new String(bytes(), UTF_8);
    }

    public int size() {
        return list().size();
    }

    public Reply at(int index) {
        return new Reply(list().get(index), redactor);
    }

    /** The list without its first items. */
    public Reply skip(int items) {
        return new Reply(list().subList(items, size()), redactor);
    }

    /** A list of this value alone. */
    public Reply inList() {
        return new Reply(Collections.singletonList(value()), redactor);
    }

    public byte @Nullable [] bytesAt(int index) {
        return (byte[]) list().get(index);
    }

    /** A list that holds only bulk strings. */
    public List<byte[]> items() {
        return list().stream().map(byte[].class::cast).toList();
    }

    /** The bytes in the bulk strings of a list. */
    public long byteCount() {
        return list().stream()
                .mapToLong(item -> item instanceof byte[] bytes ? bytes.length : 0)
                .sum();
    }

    private List<?> list() {
        return (List<?>) requireNonNull(value());
    }

    private @Nullable Object value() {
        requireSuccess();
        return value;
    }
}
