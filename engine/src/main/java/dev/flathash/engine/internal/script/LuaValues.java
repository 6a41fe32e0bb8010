package dev.flathash.engine.internal.script;

import dev.flathash.engine.CommandException;
import dev.flathash.engine.internal.text.Words;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.luaj.vm2.LuaInteger;
import org.luaj.vm2.LuaString;
import org.luaj.vm2.LuaTable;
import org.luaj.vm2.LuaValue;

/** Converts between Lua's values and the words and replies of commands. Bytes are shared, and never written to. */
final class LuaValues {

    static final int MAX_STRING_BYTES = 512 << 20;

    /**
     * LuaJ's factories pass every short string through one cache that all threads write to, which makes scripts on
     * different cores slow each other down. Only the private constructor avoids it without a copy.
     */
    private static final MethodHandle NEW_STRING = stringConstructor();

    private static final int MAX_REPLY_DEPTH = 100;

    static final LuaString ERR = string("err");
    static final LuaString OK = string("ok");

    private LuaValues() {}

    static LuaString string(String text) {
        return string(Words.bytes(text));
    }

    static LuaString string(byte[] bytes) {
        return string(bytes, 0, bytes.length);
    }

    static LuaString slice(LuaString string, int from, int to) {
        return string(string.m_bytes, string.m_offset + from, to - from);
    }

    static LuaTable strings(byte[][] words, int from, int to) {
        LuaTable table = new LuaTable(to - from, 0);
        for (int i = from; i < to; i++) {
            table.rawset(i - from + 1, string(words[i]));
        }
        return table;
    }

    /** A string as it is, or a number as Lua formats it. */
    static LuaString text(LuaValue value) {
        if (value instanceof LuaString string) {
            return string;
        }
        return value.type() == LuaValue.TNUMBER ? string(LuaNumbers.toText(value.todouble())) : value.checkstring();
    }

    /** The text of a status or an error, which is one line. */
    static String line(LuaValue value) {
        String text = value.isstring() ? Words.text(bytes(text(value))) : value.tojstring();
        return text.replace('\r', ' ').replace('\n', ' ');
    }

    static byte[] bytes(LuaString string) {
        return string.m_length == string.m_bytes.length ? string.m_bytes : copy(string);
    }

    static LuaTable tagged(LuaString tag, LuaValue text) {
        LuaTable table = new LuaTable(0, 1);
        table.rawset(tag, text);
        return table;
    }

    static LuaValue fromReply(@Nullable Object reply, ScriptBudget budget) {
        if (reply instanceof Long number) {
            return LuaInteger.valueOf(number.longValue());
        }
        if (reply instanceof byte[] bytes) {
            budget.allocate(bytes.length);
            return string(bytes);
        }
        if (reply instanceof String status) {
            return tagged(OK, string(status));
        }
        if (reply == null) {
            return LuaValue.FALSE;
        }
        List<?> items = (List<?>) reply;
        budget.allocate(8L * items.size());
        LuaTable table = new LuaTable(items.size(), 0);
        for (int i = 0; i < items.size(); i++) {
            table.rawset(i + 1, fromReply(items.get(i), budget));
        }
        return table;
    }

    static @Nullable Object toReply(LuaValue value, ScriptBudget budget) {
        return toReply(value, budget, 0);
    }

    private static @Nullable Object toReply(LuaValue value, ScriptBudget budget, int depth) {
        budget.allocate(value instanceof LuaString string ? string.length() : 0);
        return switch (value.type()) {
            case LuaValue.TNUMBER -> toInteger(value.todouble());
            case LuaValue.TSTRING -> copy(value.checkstring());
            case LuaValue.TBOOLEAN -> value.toboolean() ? Long.valueOf(1) : null;
            case LuaValue.TTABLE -> tableToReply(value, budget, depth);
            default -> null;
        };
    }

    /** Redis on x86-64 turns whatever does not fit into the least integer. */
    private static Long toInteger(double number) {
        return number < 0x1p63 ? (long) number : Long.MIN_VALUE;
    }

    private static Object tableToReply(LuaValue table, ScriptBudget budget, int depth) {
        if (depth == MAX_REPLY_DEPTH) {
            throw new ScriptBudget.Exceeded("its reply is nested more than " + MAX_REPLY_DEPTH + " deep");
        }
        if (table.rawget(ERR) instanceof LuaString error) {
            budget.allocate(error.length());
            return new CommandException(line(error));
        }
        if (table.rawget(OK) instanceof LuaString status) {
            budget.allocate(status.length());
            return line(status);
        }
        List<@Nullable Object> items = new ArrayList<>();
        for (LuaValue item = table.rawget(1); !item.isnil(); item = table.rawget(items.size() + 1)) {
            items.add(toReply(item, budget, depth + 1));
        }
        return items;
    }

    private static byte[] copy(LuaString string) {
        return Arrays.copyOfRange(string.m_bytes, string.m_offset, string.m_offset + string.m_length);
    }

    private static LuaString string(byte[] bytes, int offset, int length) {
        try {
            return (LuaString) NEW_STRING.invokeExact(bytes, offset, length);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    private static MethodHandle stringConstructor() {
        try {
            return MethodHandles.privateLookupIn(LuaString.class, MethodHandles.lookup())
                    .findConstructor(
                            LuaString.class, MethodType.methodType(void.class, byte[].class, int.class, int.class));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The engine needs org.luaj:luaj-jse:3.0.1", e);
        }
    }
}
