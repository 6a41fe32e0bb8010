package dev.flathash.engine.internal.script;

import java.util.Arrays;
import org.luaj.vm2.LuaString;
import org.luaj.vm2.LuaValue;
import org.luaj.vm2.Varargs;

/**
 * Lua's patterns, by backtracking. A pattern can take exponential time, and LuaJ's matcher cannot be stopped, so this
 * one reports every step to the budget.
 */
final class PatternMatcher {

    private static final int FAILED = -1;
    private static final int OPEN = -1;
    private static final int POSITION = -2;
    private static final int MAX_CAPTURES = 32;
    private static final int MAX_DEPTH = 200;

    private final ScriptBudget budget = Sandbox.budget();
    private final LuaString text;
    private final LuaString pattern;

    /** The start and the end of each capture. An end may be {@code OPEN} or {@code POSITION}. */
    private int[] bounds = {};

    private int captures;
    private int start;
    private int end;

    PatternMatcher(LuaString text, LuaString pattern) {
        this.text = text;
        this.pattern = pattern;
    }

    boolean isAnchored() {
        return at(0) == '^';
    }

    boolean find(int from) {
        return isAnchored() ? matchesAt(from, 1) : findUnanchored(from);
    }

    boolean findUnanchored(int from) {
        for (int t = from; t <= text.length(); t++) {
            if (matchesAt(t, 0)) {
                return true;
            }
        }
        return false;
    }

    boolean findLiterally(int from) {
        for (start = from; start <= text.length() - pattern.length(); start++) {
            budget.work(1 + (pattern.length() >> 5));
            if (LuaString.equals(text, start, pattern, 0, pattern.length())) {
                end = start + pattern.length();
                return true;
            }
        }
        return false;
    }

    int start() {
        return start;
    }

    int end() {
        return end;
    }

    /** Where the search for the next match begins. */
    int next() {
        return end > start ? end : end + 1;
    }

    LuaString match() {
        return LuaValues.slice(text, start, end);
    }

    Varargs capturesOrMatch() {
        return captures == 0 ? match() : captures();
    }

    Varargs captures() {
        LuaValue[] values = new LuaValue[captures];
        for (int i = 0; i < captures; i++) {
            int from = bounds[2 * i];
            int to = bounds[2 * i + 1];
            if (to == OPEN) {
                throw ScriptError.here("unfinished capture");
            }
            values[i] = to == POSITION ? LuaValue.valueOf(from + 1) : LuaValues.slice(text, from, to);
        }
        return LuaValue.varargsOf(values);
    }

    private boolean matchesAt(int t, int p) {
        captures = 0;
        start = t;
        end = rest(t, p, 0);
        return end != FAILED;
    }

    /** Matches the pattern from {@code p} on against the text from {@code t} on, and returns where the match ends. */
    private int rest(int textFrom, int patternFrom, int depth) {
        if (depth > MAX_DEPTH) {
            throw ScriptError.here("pattern too complex");
        }
        int t = textFrom;
        int p = patternFrom;
        while (t != FAILED && p < pattern.length()) {
            budget.work(1);
            int symbol = at(p);
            int escape = symbol == '%' ? at(p + 1) : FAILED;
            if (symbol == '(') {
                return openCapture(t, p + 1, depth + 1);
            } else if (symbol == ')') {
                return closeCapture(t, p + 1, depth + 1);
            } else if (symbol == '$' && p + 1 == pattern.length()) {
                return t == text.length() ? t : FAILED;
            } else if (escape == 'b') {
                t = balanced(t, at(p + 2), at(p + 3));
                p += 4;
            } else if (escape == 'f') {
                t = frontier(t, p + 2);
                p = classEnd(p + 2);
            } else if (escape >= '0' && escape <= '9') {
                t = backReference(t, escape - '1');
                p += 2;
            } else {
                int after = classEnd(p);
                int next = at(after);
                if (next == '*' || next == '+' || next == '?' || next == '-') {
                    return repeat(t, p, after, depth + 1);
                }
                t = accepts(t, p, after) ? t + 1 : FAILED;
                p = after;
            }
        }
        return t;
    }

    private int repeat(int t, int p, int quantifier, int depth) {
        if (at(quantifier) == '-') {
            for (int stop = t; ; stop++) {
                int result = rest(stop, quantifier + 1, depth);
                if (result != FAILED || !accepts(stop, p, quantifier)) {
                    return result;
                }
            }
        }
        int stop = t;
        while ((stop == t || at(quantifier) != '?') && accepts(stop, p, quantifier)) {
            stop++;
        }
        int result = FAILED;
        for (int least = at(quantifier) == '+' ? t + 1 : t; result == FAILED && stop >= least; stop--) {
            result = rest(stop, quantifier + 1, depth);
        }
        return result;
    }

    private int openCapture(int t, int p, int depth) {
        if (captures == MAX_CAPTURES) {
            throw ScriptError.here("too many captures");
        }
        if (bounds.length == 2 * captures) {
            bounds = Arrays.copyOf(bounds, bounds.length + 4);
        }
        boolean empty = at(p) == ')';
        bounds[2 * captures] = t;
        bounds[2 * captures + 1] = empty ? POSITION : OPEN;
        captures++;
        int result = rest(t, empty ? p + 1 : p, depth);
        if (result == FAILED) {
            captures--;
        }
        return result;
    }

    private int closeCapture(int t, int p, int depth) {
        for (int i = captures - 1; i >= 0; i--) {
            if (bounds[2 * i + 1] == OPEN) {
                bounds[2 * i + 1] = t;
                int result = rest(t, p, depth);
                bounds[2 * i + 1] = result == FAILED ? OPEN : t;
                return result;
            }
        }
        throw ScriptError.here("invalid pattern capture");
    }

    private int backReference(int t, int capture) {
        if (capture < 0 || capture >= captures || bounds[2 * capture + 1] < 0) {
            throw ScriptError.here("invalid capture index");
        }
        int length = bounds[2 * capture + 1] - bounds[2 * capture];
        budget.work(length);
        boolean same = length <= text.length() - t && LuaString.equals(text, bounds[2 * capture], text, t, length);
        return same ? t + length : FAILED;
    }

    private int balanced(int t, int opening, int closing) {
        if (closing == FAILED) {
            throw ScriptError.here("unbalanced pattern");
        }
        if (t == text.length() || text.luaByte(t) != opening) {
            return FAILED;
        }
        int open = 1;
        for (int i = t + 1; i < text.length(); i++) {
            budget.work(1);
            open += text.luaByte(i) == closing ? -1 : text.luaByte(i) == opening ? 1 : 0;
            if (open == 0) {
                return i + 1;
            }
        }
        return FAILED;
    }

    private int frontier(int t, int p) {
        if (at(p) != '[') {
            throw ScriptError.here("missing '[' after '%f' in pattern");
        }
        int close = classEnd(p) - 1;
        int before = t == 0 ? 0 : text.luaByte(t - 1);
        int here = t == text.length() ? 0 : text.luaByte(t);
        return !inSet(before, p, close) && inSet(here, p, close) ? t : FAILED;
    }

    /** The position after the single-character class at {@code p}. */
    private int classEnd(int p) {
        if (at(p) == '%') {
            if (p + 1 == pattern.length()) {
                throw ScriptError.here("malformed pattern (ends with '%')");
            }
            return p + 2;
        }
        if (at(p) != '[') {
            return p + 1;
        }
        int first = at(p + 1) == '^' ? p + 2 : p + 1;
        for (int i = first; i < pattern.length(); i += at(i) == '%' ? 2 : 1) {
            if (at(i) == ']' && i > first) {
                return i + 1;
            }
        }
        throw ScriptError.here("malformed pattern (missing ']')");
    }

    private boolean accepts(int t, int p, int after) {
        budget.work(after - p);
        if (t >= text.length()) {
            return false;
        }
        int character = text.luaByte(t);
        return switch (at(p)) {
            case '.' -> true;
            case '%' -> CharacterClasses.contains(at(p + 1), character);
            case '[' -> inSet(character, p, after - 1);
            default -> at(p) == character;
        };
    }

    private boolean inSet(int character, int open, int close) {
        boolean negated = at(open + 1) == '^';
        boolean found = false;
        int i = negated ? open + 2 : open + 1;
        while (i < close && !found) {
            if (at(i) == '%') {
                found = CharacterClasses.contains(at(i + 1), character);
                i += 2;
            } else if (at(i + 1) == '-' && i + 2 < close) {
                found = at(i) <= character && character <= at(i + 2);
                i += 3;
            } else {
                found = at(i++) == character;
            }
        }
        return found != negated;
    }

    private int at(int p) {
        return p < pattern.length() ? pattern.luaByte(p) : FAILED;
    }
}
