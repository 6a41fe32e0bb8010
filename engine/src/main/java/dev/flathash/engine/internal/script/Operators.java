package dev.flathash.engine.internal.script;

import java.util.Arrays;
import org.luaj.vm2.Lua;
import org.luaj.vm2.LuaBoolean;
import org.luaj.vm2.LuaInteger;
import org.luaj.vm2.LuaNil;
import org.luaj.vm2.LuaNumber;
import org.luaj.vm2.LuaString;
import org.luaj.vm2.LuaTable;
import org.luaj.vm2.LuaValue;

/** Lua 5.1's operators. Each starts with its usual case, in a method small enough to be inlined. */
final class Operators {

    private static final int MAX_INDEX_CHAIN = 100;

    private Operators() {}

    static boolean isTrue(LuaValue value) {
        return value instanceof LuaBoolean truth ? truth.v : !(value instanceof LuaNil);
    }

    static LuaValue index(LuaValue target, LuaValue key) {
        if (target.getClass() == LuaTable.class && key instanceof LuaInteger position) {
            LuaValue value = ((LuaTable) target).rawget(position.v);
            if (!(value instanceof LuaNil)) {
                return value;
            }
        }
        return indexInGeneral(target, key);
    }

    /** Never asks LuaJ for a string's methods, which it shares with every other user in the JVM. */
    private static LuaValue indexInGeneral(LuaValue start, LuaValue key) {
        Sandbox.budget().read(key);
        LuaValue target = start;
        for (int i = 0; i < MAX_INDEX_CHAIN; i++) {
            if (target instanceof LuaString) {
                return StringFunctions.LIBRARY.rawget(key);
            }
            if (!target.istable()) {
                throw ScriptError.here("attempt to index a " + target.typename() + " value");
            }
            LuaValue handler = target.metatag(LuaValue.INDEX);
            if (handler.isnil() || handler.isfunction() || !target.rawget(key).isnil()) {
                return target.get(key);
            }
            target = handler;
        }
        throw ScriptError.here("loop in gettable");
    }

    static void assign(LuaValue target, LuaValue key, LuaValue value, ScriptBudget budget) {
        budget.read(key);
        budget.allocate(0);
        target.set(key, value);
    }

    static LuaValue length(LuaValue value) {
        if (value instanceof LuaString string) {
            return LuaValue.valueOf(string.m_length);
        }
        return value instanceof LuaTable table ? LuaValue.valueOf(table.rawlen()) : value.len();
    }

    static boolean equal(LuaValue left, LuaValue right, ScriptBudget budget) {
        if (left instanceof LuaString text) {
            budget.read(text);
            return right instanceof LuaString other && text.raweq(other);
        }
        return (left instanceof LuaInteger x && right instanceof LuaInteger y) ? x.v == y.v : left.eq_b(right);
    }

    static boolean less(LuaValue left, LuaValue right, ScriptBudget budget) {
        if (left instanceof LuaInteger x && right instanceof LuaInteger y) {
            return x.v < y.v;
        }
        return (left instanceof LuaString x && right instanceof LuaString y)
                ? compare(x, y, budget) < 0
                : lessInGeneral(left, right, false);
    }

    static boolean lessOrEqual(LuaValue left, LuaValue right, ScriptBudget budget) {
        if (left instanceof LuaInteger x && right instanceof LuaInteger y) {
            return x.v <= y.v;
        }
        return (left instanceof LuaString x && right instanceof LuaString y)
                ? compare(x, y, budget) <= 0
                : lessInGeneral(left, right, true);
    }

    private static boolean lessInGeneral(LuaValue left, LuaValue right, boolean orEqual) {
        if (left instanceof LuaNumber && right instanceof LuaNumber) {
            return orEqual ? left.todouble() <= right.todouble() : left.todouble() < right.todouble();
        }
        LuaValue handler = sharedMetamethod(orEqual ? LuaValue.LE : LuaValue.LT, left, right);
        if (!handler.isnil()) {
            return isTrue(handler.call(left, right));
        }
        LuaValue opposite = sharedMetamethod(LuaValue.LT, left, right);
        if (opposite.isnil()) {
            throw ScriptError.here("attempt to compare " + left.typename() + " with " + right.typename());
        }
        return !isTrue(opposite.call(right, left));
    }

    private static LuaValue sharedMetamethod(LuaString name, LuaValue left, LuaValue right) {
        boolean shared = left.istable() && right.istable() && left.metatag(name).raweq(right.metatag(name));
        return shared ? left.metatag(name) : LuaValue.NIL;
    }

    private static int compare(LuaString x, LuaString y, ScriptBudget budget) {
        budget.read(x);
        return Arrays.compareUnsigned(
                x.m_bytes, x.m_offset, x.m_offset + x.m_length, y.m_bytes, y.m_offset, y.m_offset + y.m_length);
    }

    static LuaValue add(LuaValue left, LuaValue right) {
        return (number(left) instanceof LuaInteger x && number(right) instanceof LuaInteger y)
                ? LuaInteger.valueOf((long) x.v + y.v)
                : calculate(Lua.OP_ADD, left, right);
    }

    static LuaValue subtract(LuaValue left, LuaValue right) {
        return (number(left) instanceof LuaInteger x && number(right) instanceof LuaInteger y)
                ? LuaInteger.valueOf((long) x.v - y.v)
                : calculate(Lua.OP_SUB, left, right);
    }

    /** Any arithmetic instruction. Negation has the same operand twice. */
    static LuaValue calculate(int operation, LuaValue left, LuaValue right) {
        if (!(number(left) instanceof LuaNumber first && number(right) instanceof LuaNumber second)) {
            return byMetamethod(metamethod(operation), left, right, "perform arithmetic on");
        }
        double x = first.todouble();
        double y = second.todouble();
        return LuaValue.valueOf(
                switch (operation) {
                    case Lua.OP_ADD -> x + y;
                    case Lua.OP_SUB -> x - y;
                    case Lua.OP_MUL -> x * y;
                    case Lua.OP_DIV -> x / y;
                    case Lua.OP_MOD -> x - Math.floor(x / y) * y;
                    case Lua.OP_POW -> Math.pow(x, y);
                    default -> -x;
                });
    }

    /** The number that a value is or parses as, or nil. */
    static LuaValue number(LuaValue value) {
        if (value instanceof LuaNumber) {
            return value;
        }
        return value instanceof LuaString text ? LuaNumbers.parse(text) : LuaValue.NIL;
    }

    static LuaValue requireNumber(LuaValue value) {
        return value instanceof LuaNumber
                ? value
                : number(value).checknumber("number expected, got " + value.typename());
    }

    /** From the right, a run of strings and numbers at a time. */
    static LuaValue concatenate(Values operands, ScriptBudget budget) {
        int remaining = operands.narg();
        LuaValue result = operands.arg(remaining--);
        while (remaining > 0) {
            int first = remaining + 1;
            while (result.isstring() && operands.arg(first - 1).isstring()) {
                first--;
            }
            if (first > remaining) {
                result = byMetamethod(LuaValue.CONCAT, operands.arg(remaining--), result, "concatenate");
            } else {
                LuaString[] parts = new LuaString[remaining - first + 2];
                for (int i = 0; i < parts.length; i++) {
                    parts[i] = LuaValues.text(first + i > remaining ? result : operands.arg(first + i));
                }
                result = join(parts, budget);
                remaining = first - 1;
            }
        }
        return result;
    }

    private static LuaString join(LuaString[] parts, ScriptBudget budget) {
        long length = 0;
        for (LuaString part : parts) {
            length += part.m_length;
        }
        budget.allocate(length);
        byte[] bytes = new byte[(int) length];
        int at = 0;
        for (LuaString part : parts) {
            part.copyInto(0, bytes, at, part.m_length);
            at += part.m_length;
        }
        return LuaValues.string(bytes);
    }

    private static LuaString metamethod(int operation) {
        return switch (operation) {
            case Lua.OP_ADD -> LuaValue.ADD;
            case Lua.OP_SUB -> LuaValue.SUB;
            case Lua.OP_MUL -> LuaValue.MUL;
            case Lua.OP_DIV -> LuaValue.DIV;
            case Lua.OP_MOD -> LuaValue.MOD;
            case Lua.OP_POW -> LuaValue.POW;
            default -> LuaValue.UNM;
        };
    }

    private static LuaValue byMetamethod(LuaString name, LuaValue left, LuaValue right, String action) {
        for (LuaValue operand : new LuaValue[] {left, right}) {
            if (operand.istable() && !operand.metatag(name).isnil()) {
                return operand.metatag(name).call(left, right);
            }
        }
        throw ScriptError.here("attempt to " + action + " a " + left.typename() + " and a " + right.typename());
    }
}
