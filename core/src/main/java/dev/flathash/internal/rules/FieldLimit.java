package dev.flathash.internal.rules;

import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import org.jspecify.annotations.Nullable;

/**
 * The most fields that the next attempt of one write may leave in its hash.
 *
 * <p>A refused script has changed nothing, so warn mode needs no help from Lua: the write is tried under the limit, and
 * then under the ceiling. A name that is too long passes if its field exists, so it is first tried with no room for a
 * new field. That makes three attempts at most, and one for a write within the rules.
 */
public final class FieldLimit {

    private final SizeRules rules;
    private final byte[] key;

    private byte @Nullable [] longName;
    private long fieldsOverLimit;
    private boolean exempt;

    /** Starts a write of the declared fields of an entity. */
    public FieldLimit(SizeRules rules, byte[] key) {
        this.rules = rules;
        this.key = key;
    }

    /** Starts a write of one field whose name the application chose. */
    public FieldLimit(SizeRules rules, byte[] key, byte[] field) {
        this(rules, key);
        this.longName = field.length > rules.maxValueBytes() ? field : null;
    }

    /** Holds the write to the ceiling alone, as it copies what is stored already. */
    public void exempt() {
        exempt = true;
    }

    public int maxFields() {
        if (longName != null) {
            return 0;
        }
        return exempt || fieldsOverLimit > 0 ? RuleSettings.FIELD_CEILING : rules.maxFields();
    }

    /** Widens the limit that has refused an attempt, or throws if the rules do not let the breach through. */
    public boolean needsRetry(ScriptResult result) {
        if (exempt || !result.is(Tag.FIELDS)) {
            if (fieldsOverLimit > 0 && result.is(Tag.OK)) {
                rules.tooManyFields(key, fieldsOverLimit);
            }
            return false;
        }
        if (longName != null) {
            rules.nameTooLong(key, longName);
            longName = null;
        } else {
            fieldsOverLimit = result.detail(0).number();
            rules.requireFieldsTolerated(key, fieldsOverLimit);
        }
        return true;
    }
}
