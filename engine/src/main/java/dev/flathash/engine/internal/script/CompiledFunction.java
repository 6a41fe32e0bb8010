package dev.flathash.engine.internal.script;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.luaj.vm2.Lua;
import org.luaj.vm2.LuaValue;
import org.luaj.vm2.Prototype;
import org.luaj.vm2.Upvaldesc;

/**
 * A function from LuaJ's compiler, made ready for {@link Frame}. What is the same in every run is done here, once:
 * operands are decoded, forward jumps become links, and since no script can change a global or a library, a name such
 * as {@code redis.call} becomes a constant.
 */
final class CompiledFunction {

    private static final int NO_GLOBALS = -1;

    final Prototype source;
    final CompiledFunction[] nested;
    final Upvaldesc[] upvalues;
    final Instruction first;

    /** Whether a captured variable can go out of scope, and its register be used again, before the call ends. */
    final boolean closesUpvalues;

    /** The number of the upvalue through which the function sees the globals. */
    private final int globals;

    CompiledFunction(Prototype script) {
        this(script, 0);
    }

    private CompiledFunction(Prototype source, int globals) {
        this.source = source;
        this.globals = globals;
        this.nested = new CompiledFunction[source.p.length];
        Arrays.setAll(nested, i -> new CompiledFunction(source.p[i], globalsAmong(source.p[i].upvalues)));
        this.upvalues = source.upvalues;
        this.first = translate();
        this.closesUpvalues = Arrays.stream(source.code)
                .anyMatch(word -> Lua.GET_OPCODE(word) == Lua.OP_JMP && Lua.GETARG_A(word) > 0);
    }

    private int globalsAmong(Upvaldesc[] places) {
        for (int i = 0; i < places.length; i++) {
            if (!places[i].instack && places[i].idx == globals) {
                return i;
            }
        }
        return NO_GLOBALS;
    }

    private Instruction translate() {
        Instruction[] code = new Instruction[source.code.length];
        Arrays.setAll(code, pc -> new Instruction());
        for (int pc = 0; pc < code.length; pc += isWide(source.code[pc]) ? 2 : 1) {
            decode(code[pc], pc);
            link(code, pc);
        }
        for (Instruction instruction : code) {
            resolveMember(instruction);
            resolveArgument(instruction);
            instruction.next = pastJumps(instruction.next);
            instruction.branch = pastJumps(instruction.branch);
        }
        return code[0];
    }

    private void decode(Instruction instruction, int pc) {
        int word = source.code[pc];
        int operation = Lua.GET_OPCODE(word);
        instruction.operation = operation;
        instruction.line = source.lineinfo[pc];
        instruction.a = Lua.GETARG_A(word);
        if (Lua.getOpMode(operation) == Lua.iABC) {
            instruction.b = Lua.GETARG_B(word);
            instruction.c = isWide(word) ? source.code[pc + 1] : Lua.GETARG_C(word);
            instruction.constantB = constant(Lua.getBMode(operation), instruction.b);
            instruction.constantC = constant(Lua.getCMode(operation), instruction.c);
        } else {
            instruction.b = Lua.getOpMode(operation) == Lua.iAsBx ? Lua.GETARG_sBx(word) : Lua.GETARG_Bx(word);
        }
        simplify(instruction);
    }

    private @Nullable LuaValue constant(int mode, int operand) {
        return mode == Lua.OpArgK && Lua.ISK(operand) ? source.k[Lua.INDEXK(operand)] : null;
    }

    private void simplify(Instruction instruction) {
        int operation = instruction.operation;
        int upvalue = operation == Lua.OP_SETTABUP ? instruction.a : instruction.b;
        if (operation == Lua.OP_LOADK) {
            load(instruction, source.k[instruction.b]);
        } else if (operation == Lua.OP_LOADBOOL) {
            load(instruction, LuaValue.valueOf(instruction.b != 0));
        } else if (upvalue == globals && operation == Lua.OP_GETUPVAL) {
            load(instruction, Sandbox.GLOBALS);
        } else if (upvalue == globals && operation == Lua.OP_GETTABUP) {
            resolveGlobal(instruction);
        } else if (upvalue == globals && (operation == Lua.OP_SETTABUP || operation == Lua.OP_SETUPVAL)) {
            instruction.operation = Instruction.OP_REFUSE;
        }
    }

    private static void resolveGlobal(Instruction instruction) {
        LuaValue name = instruction.constantC == null ? LuaValue.NIL : instruction.constantC;
        if (name.raweq(Sandbox.KEYS)) {
            instruction.operation = Instruction.OP_KEYS;
        } else if (name.raweq(Sandbox.ARGV)) {
            instruction.operation = Instruction.OP_ARGV;
        } else if (!Sandbox.GLOBALS.rawget(name).isnil()) {
            load(instruction, Sandbox.GLOBALS.rawget(name));
        } else {
            instruction.operation = Lua.OP_GETTABLE;
            instruction.constantB = Sandbox.GLOBALS;
        }
    }

    /**
     * Folds the load of a library and the lookup of its member into one constant. The lookup stays as a jump target.
     */
    private static void resolveMember(Instruction instruction) {
        Instruction next = instruction.next;
        if (instruction.operation == Lua.OP_MOVE
                && instruction.constantB instanceof ReadOnlyTable library
                && next.looksUpIn(instruction.a)
                && next.constantC != null) {
            load(instruction, library.rawget(next.constantC));
            instruction.next = next.next;
        }
    }

    /** Folds {@code ARGV[i]} and {@code ARGV[i + j]} into one instruction. The others stay as jump targets. */
    private static void resolveArgument(Instruction load) {
        Instruction next = load.next;
        if (load.operation != Instruction.OP_ARGV || (next.constantC == null && next.c == load.a)) {
            return;
        }
        if (next.looksUpIn(load.a)) {
            load.become(Instruction.OP_ARGUMENT, next, next.next);
        } else if (next.operation == Lua.OP_ADD
                && next.a == load.a + 1
                && next.b != load.a
                && next.next.looksUpIn(load.a)
                && next.next.c == next.a) {
            load.become(Instruction.OP_ARGUMENT_AT_SUM, next, next.next.next);
        }
    }

    private static void load(Instruction instruction, LuaValue constant) {
        instruction.operation = Lua.OP_MOVE;
        instruction.constantB = constant;
    }

    private void link(Instruction[] code, int pc) {
        Instruction instruction = code[pc];
        int word = source.code[pc];
        int next = pc + 1;
        int branch = pc;
        switch (Lua.GET_OPCODE(word)) {
            case Lua.OP_RETURN -> next = pc;
            case Lua.OP_JMP -> next += instruction.b;
            case Lua.OP_FORPREP -> {
                branch = next;
                next += instruction.b + 1;
            }
            case Lua.OP_FORLOOP, Lua.OP_TFORLOOP -> branch = next + instruction.b;
            case Lua.OP_LOADBOOL -> next += instruction.c == 0 ? 0 : 1;
            case Lua.OP_SETLIST -> next += isWide(word) ? 1 : 0;
            case Lua.OP_EQ, Lua.OP_LT, Lua.OP_LE -> {
                branch = instruction.a == 0 ? pc + 2 : pc + 1;
                next = instruction.a == 0 ? pc + 1 : pc + 2;
            }
            case Lua.OP_TEST, Lua.OP_TESTSET -> {
                branch = instruction.c == 0 ? pc + 2 : pc + 1;
                next = instruction.c == 0 ? pc + 1 : pc + 2;
            }
            default -> {}
        }
        instruction.next = code[next];
        instruction.branch = code[branch];
    }

    /** A jump stays if it closes upvalues, or goes back and so must report to the budget. */
    private static Instruction pastJumps(Instruction start) {
        Instruction instruction = start;
        while (instruction.operation == Lua.OP_JMP && instruction.a == 0 && instruction.b >= 0) {
            instruction = instruction.next;
        }
        return instruction;
    }

    /** Whether the operand {@code c} did not fit, and is the next word. */
    private static boolean isWide(int word) {
        return Lua.GET_OPCODE(word) == Lua.OP_SETLIST && Lua.GETARG_C(word) == 0;
    }
}
