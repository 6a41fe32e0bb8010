package dev.flathash.engine.internal.script;

import org.jspecify.annotations.Nullable;
import org.luaj.vm2.Lua;
import org.luaj.vm2.LuaValue;

/**
 * An instruction of Lua 5.2, decoded and linked to those that follow it. The operands {@code a}, {@code b} and
 * {@code c} mean what they mean in Lua. Only {@link CompiledFunction} writes to it.
 */
final class Instruction {

    /** Loads {@code KEYS}. */
    static final int OP_KEYS = Lua.NUM_OPCODES;

    /** Loads {@code ARGV}. */
    static final int OP_ARGV = OP_KEYS + 1;

    /** Fails, because it would assign a global. */
    static final int OP_REFUSE = OP_KEYS + 2;

    /** Loads the item {@code c} of {@code ARGV}. */
    static final int OP_ARGUMENT = OP_KEYS + 3;

    /** Adds as {@code OP_ADD} does, and loads that item of {@code ARGV} into the register below the sum. */
    static final int OP_ARGUMENT_AT_SUM = OP_KEYS + 4;

    int operation;
    int line;
    int a;
    int b;
    int c;

    /** Stands in for the register {@code b}. */
    @Nullable
    LuaValue constantB;

    /** Stands in for the register {@code c}. */
    @Nullable
    LuaValue constantC;

    Instruction next = this;

    /** What follows instead if the instruction's condition holds. */
    Instruction branch = this;

    LuaValue b(LuaValue[] registers) {
        return constantB == null ? registers[b] : constantB;
    }

    LuaValue c(LuaValue[] registers) {
        return constantC == null ? registers[c] : constantC;
    }

    /** Tells whether this replaces the table in a register by one of its items. */
    boolean looksUpIn(int register) {
        return operation == Lua.OP_GETTABLE && a == register && b == register && constantB == null;
    }

    /** Turns this into another operation, on the operands of another instruction. */
    void become(int newOperation, Instruction operands, Instruction newNext) {
        operation = newOperation;
        a = operands.a;
        b = operands.b;
        c = operands.c;
        constantB = operands.constantB;
        constantC = operands.constantC;
        next = newNext;
    }

    Instruction follow(boolean condition) {
        return condition ? branch : next;
    }
}
