package dev.flathash.engine.internal.script;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.luaj.vm2.Lua;
import org.luaj.vm2.LuaInteger;
import org.luaj.vm2.LuaNil;
import org.luaj.vm2.LuaTable;
import org.luaj.vm2.LuaValue;
import org.luaj.vm2.UpValue;
import org.luaj.vm2.Upvaldesc;
import org.luaj.vm2.Varargs;

/**
 * One call of a Lua function, and the interpreter that runs it. LuaJ's own can be stopped only through a hook on every
 * instruction; this one reports to the budget where a script can loop or allocate, which is faster.
 *
 * <p>Each call has its own registers, so a captured variable simply stays there when the call returns.
 */
final class Frame {

    /** A count that means all values, the {@code pending} ones included. */
    private static final int ALL = -1;

    private final Closure closure;
    private final Invocation invocation;
    private final LuaValue[] registers;
    private final Values extraArguments;

    /** The captured registers, by number. */
    private @Nullable UpValue @Nullable [] captured;

    /** Values of unknown number for the next instruction, which count as registers from {@code pendingFrom} on. */
    private Varargs pending = Values.NONE;

    private int pendingFrom;

    /** The tail call that takes this one's place. */
    private @Nullable Frame successor;

    private Frame(Closure closure, Values arguments, Invocation invocation) {
        CompiledFunction compiled = closure.compiled;
        this.closure = closure;
        this.invocation = invocation;
        this.registers = new LuaValue[compiled.source.maxstacksize];
        int parameters = compiled.source.numparams;
        for (int i = 0; i < parameters; i++) {
            registers[i] = arguments.arg(i + 1);
        }
        this.extraArguments = compiled.source.is_vararg == 0 ? Values.NONE : arguments.subargs(parameters + 1);
        invocation.budget().work(compiled.source.code.length + arguments.narg());
    }

    static Varargs call(Closure closure, Values arguments, Invocation invocation) {
        invocation.budget().enterCall();
        try {
            Frame frame = new Frame(closure, arguments, invocation);
            Varargs results = frame.run();
            while (frame.successor != null) {
                frame = frame.successor;
                results = frame.run();
            }
            return results;
        } finally {
            invocation.budget().leaveCall();
        }
    }

    private Varargs run() {
        LuaValue[] r = registers;
        ScriptBudget budget = invocation.budget();
        Instruction next = closure.compiled.first;
        while (true) {
            Instruction i = next;
            next = i.next;
            budget.reach(i.line);
            switch (i.operation) {
                case Lua.OP_MOVE -> r[i.a] = i.b(r);
                case Instruction.OP_KEYS -> r[i.a] = invocation.keys();
                case Instruction.OP_ARGV -> r[i.a] = invocation.arguments();
                case Instruction.OP_ARGUMENT -> r[i.a] = Operators.index(invocation.arguments(), i.c(r));
                case Instruction.OP_ARGUMENT_AT_SUM -> {
                    r[i.a] = Operators.add(i.b(r), i.c(r));
                    r[i.a - 1] = Operators.index(invocation.arguments(), r[i.a]);
                }
                case Lua.OP_GETUPVAL -> r[i.a] = closure.upvalue(i.b);
                case Lua.OP_SETUPVAL -> closure.setUpvalue(i.b, r[i.a]);
                case Lua.OP_GETTABLE -> r[i.a] = Operators.index(i.b(r), i.c(r));
                case Lua.OP_ADD -> r[i.a] = Operators.add(i.b(r), i.c(r));
                case Lua.OP_SUB -> r[i.a] = Operators.subtract(i.b(r), i.c(r));
                case Lua.OP_LEN -> r[i.a] = Operators.length(r[i.b]);
                case Lua.OP_EQ -> next = i.follow(Operators.equal(i.b(r), i.c(r), budget));
                case Lua.OP_LT -> next = i.follow(Operators.less(i.b(r), i.c(r), budget));
                case Lua.OP_LE -> next = i.follow(Operators.lessOrEqual(i.b(r), i.c(r), budget));
                case Lua.OP_TEST -> next = i.follow(Operators.isTrue(r[i.a]));
                case Lua.OP_TESTSET -> next = i.follow(testAndSet(i));
                case Lua.OP_FORPREP -> next = i.follow(countFrom(i.a));
                case Lua.OP_FORLOOP -> next = i.follow(countOn(i));
                case Lua.OP_TFORLOOP -> next = i.follow(iterate(i));
                case Lua.OP_CLOSURE -> r[i.a] = capture(closure.compiled.nested[i.b]);
                case Lua.OP_CALL -> store(call(r[i.a], values(i.a + 1, i.b - 1)), i.a, i.c - 1);
                case Lua.OP_TAILCALL -> {
                    return tailCall(r[i.a], values(i.a + 1, i.b - 1));
                }
                case Lua.OP_RETURN -> {
                    return i.b == 2 ? r[i.a] : values(i.a, i.b - 1);
                }
                default -> runRare(i);
            }
        }
    }

    /** Rare instructions have their own method, so that the JIT compiler can inline the common ones. */
    private void runRare(Instruction i) {
        LuaValue[] r = registers;
        ScriptBudget budget = invocation.budget();
        switch (i.operation) {
            case Lua.OP_LOADNIL -> Arrays.fill(r, i.a, i.a + i.b + 1, LuaValue.NIL);
            case Lua.OP_GETTABUP -> r[i.a] = Operators.index(closure.upvalue(i.b), i.c(r));
            case Lua.OP_SETTABUP -> Operators.assign(closure.upvalue(i.a), i.b(r), i.c(r), budget);
            case Lua.OP_SETTABLE -> Operators.assign(r[i.a], i.b(r), i.c(r), budget);
            case Lua.OP_NEWTABLE -> {
                budget.allocate(8L * (i.b + i.c));
                r[i.a] = new LuaTable(i.b, i.c);
            }
            case Lua.OP_SETLIST ->
                fill(r[i.a], (i.c - 1) * Lua.LFIELDS_PER_FLUSH, values(i.a + 1, i.b == 0 ? ALL : i.b));
            case Lua.OP_SELF -> {
                LuaValue method = Operators.index(r[i.b], i.c(r));
                r[i.a + 1] = r[i.b];
                r[i.a] = method;
            }
            case Lua.OP_MUL, Lua.OP_DIV, Lua.OP_MOD, Lua.OP_POW ->
                r[i.a] = Operators.calculate(i.operation, i.b(r), i.c(r));
            case Lua.OP_UNM -> r[i.a] = Operators.calculate(i.operation, r[i.b], r[i.b]);
            case Lua.OP_NOT -> r[i.a] = LuaValue.valueOf(!Operators.isTrue(r[i.b]));
            case Lua.OP_CONCAT -> r[i.a] = Operators.concatenate(values(i.b, i.c - i.b + 1), budget);
            case Lua.OP_JMP -> jump(i);
            case Lua.OP_TFORCALL -> store(call(r[i.a], values(i.a + 1, 2)), i.a + 3, i.c);
            case Lua.OP_VARARG -> store(extraArguments, i.a, i.b - 1);
            case Instruction.OP_REFUSE -> throw ReadOnlyTable.refusal();
            default -> throw ScriptError.here("unsupported instruction " + i.operation);
        }
    }

    private Varargs call(LuaValue function, Values arguments) {
        if (function instanceof Builtin builtin) {
            return builtin.apply(arguments);
        }
        return function instanceof Closure callee ? call(callee, arguments, invocation) : function.invoke(arguments);
    }

    private Varargs tailCall(LuaValue function, Values arguments) {
        if (function instanceof Closure callee) {
            successor = new Frame(callee, arguments, invocation);
            return Values.NONE;
        }
        return call(function, arguments);
    }

    private Values values(int from, int count) {
        if (count != ALL) {
            return new Values(registers, from, count);
        }
        invocation.budget().work(pending.narg());
        return new Values(registers, from, pendingFrom - from).followedBy(pending);
    }

    /** The values may be a view of higher registers, so the lowest is written first. */
    private void store(Varargs values, int from, int count) {
        if (count == 1) {
            registers[from] = values instanceof LuaValue value && !(value instanceof LuaNil) ? value : values.arg1();
        } else if (count == ALL) {
            pending = values;
            pendingFrom = from;
        } else {
            for (int i = 0; i < count; i++) {
                registers[from + i] = values.arg(i + 1);
            }
        }
    }

    /** Not with LuaJ's {@code presize}, which hides the entries that a constructor gave by number. */
    private void fill(LuaValue table, int filled, Values items) {
        invocation.budget().allocate(8L * items.narg());
        for (int i = 1; i <= items.narg(); i++) {
            table.rawset(filled + i, items.arg(i));
        }
    }

    private boolean testAndSet(Instruction i) {
        boolean truth = Operators.isTrue(registers[i.b]);
        if (truth == (i.c != 0)) {
            registers[i.a] = registers[i.b];
        }
        return truth;
    }

    /** A numeric {@code for} keeps its counter, limit, step and visible variable in four registers. */
    private boolean countFrom(int at) {
        LuaValue[] r = registers;
        if (r[at] instanceof LuaInteger && r[at + 1] instanceof LuaInteger && r[at + 2] instanceof LuaInteger) {
            return countTo(at, r[at]);
        }
        for (int i = at; i < at + 3; i++) {
            r[i] = Operators.number(r[i]).checknumber("'for' needs numbers");
        }
        // Lua starts one step early, and the rounding shows.
        return countTo(at, Operators.add(Operators.subtract(r[at], r[at + 2]), r[at + 2]));
    }

    private boolean countOn(Instruction i) {
        invocation.budget().work(-i.b);
        return countTo(i.a, Operators.add(registers[i.a], registers[i.a + 2]));
    }

    private boolean countTo(int at, LuaValue counter) {
        double limit = registers[at + 1].todouble();
        if (registers[at + 2].todouble() > 0 ? counter.todouble() <= limit : counter.todouble() >= limit) {
            registers[at] = counter;
            registers[at + 3] = counter;
            return true;
        }
        return false;
    }

    private boolean iterate(Instruction i) {
        invocation.budget().work(-i.b);
        registers[i.a] = registers[i.a + 1];
        return !registers[i.a].isnil();
    }

    /** A jump out of a block moves the block's captured variables out of their registers, which will be used again. */
    private void jump(Instruction i) {
        invocation.budget().work(Math.abs(i.b));
        for (int register = i.a - 1; i.a > 0 && captured != null && register < captured.length; register++) {
            UpValue variable = captured[register];
            if (variable != null) {
                variable.close();
                captured[register] = null;
            }
        }
    }

    private Closure capture(CompiledFunction compiled) {
        invocation.budget().allocate(8L * (registers.length + 4 * compiled.upvalues.length));
        return new Closure(
                compiled, closure, registers, closure.compiled.closesUpvalues ? cells(compiled.upvalues) : null);
    }

    private UpValue[] cells(Upvaldesc[] places) {
        UpValue[] cells = new UpValue[places.length];
        for (int i = 0; i < places.length; i++) {
            if (places[i].instack) {
                cells[i] = captureRegister(places[i].idx);
            }
        }
        return cells;
    }

    private UpValue captureRegister(int register) {
        if (captured == null) {
            captured = new UpValue[registers.length];
        }
        if (captured[register] == null) {
            captured[register] = new UpValue(registers, register);
        }
        return Objects.requireNonNull(captured[register]);
    }
}
