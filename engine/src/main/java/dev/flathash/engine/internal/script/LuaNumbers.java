package dev.flathash.engine.internal.script;

import dev.flathash.engine.internal.text.Integers;
import dev.flathash.engine.internal.text.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Pattern;
import org.luaj.vm2.LuaInteger;
import org.luaj.vm2.LuaString;
import org.luaj.vm2.LuaValue;

/** Parses and formats numbers as Redis's Lua does. LuaJ's own conversions lose digits and accept non-numbers. */
final class LuaNumbers {

    private static final int MAX_LONG_DIGITS = 19;
    private static final Pattern DECIMAL = Pattern.compile("[+-]?(\\d++\\.?+\\d*+|\\.\\d++)(e[+-]?\\d++)?");
    private static final Pattern HEXADECIMAL = Pattern.compile("[+-]?0x[\\da-f]++");

    private LuaNumbers() {}

    /** {@code tonumber}: the number, or nil. */
    static LuaValue parse(LuaString string) {
        int length = string.length();
        int first = length > 1 && string.luaByte(0) == '-' ? 1 : 0;
        if (length == 0 || length - first > MAX_LONG_DIGITS) {
            return parseInGeneral(string);
        }
        long value = 0;
        for (int i = first; i < length; i++) {
            int digit = string.luaByte(i) - '0';
            if (digit < 0 || digit > 9) {
                return parseInGeneral(string);
            }
            value = value * 10 + digit;
        }
        // Nineteen digits may overflow, and only into the sign.
        return value < 0 ? parseInGeneral(string) : LuaInteger.valueOf(first == 0 ? value : -value);
    }

    private static LuaValue parseInGeneral(LuaString string) {
        Sandbox.budget().read(string);
        String text = Words.keyword(LuaValues.bytes(string)).strip();
        if (DECIMAL.matcher(text).matches()) {
            return LuaValue.valueOf(Double.parseDouble(text));
        }
        return HEXADECIMAL.matcher(text).matches() ? LuaValue.valueOf(Double.parseDouble(text + "p0")) : LuaValue.NIL;
    }

    /** {@code tostring} and concatenation: 14 significant digits. */
    static String toText(double number) {
        return isWhole(number, 1e14 - 1) ? Long.toString((long) number) : general(number, 14);
    }

    /** An argument of a command: a whole number in full, any other with the fewest digits that identify it. */
    static byte[] toArgument(double number) {
        if (isWhole(number, 0x1p62)) {
            return Integers.format((long) number);
        }
        return Words.bytes(Double.isFinite(number) ? shortest(number) : notFinite(number));
    }

    /** C's {@code %g}. */
    static String general(double number, int digits) {
        if (!Double.isFinite(number)) {
            return notFinite(number);
        }
        BigDecimal rounded = round(number, digits).stripTrailingZeros();
        int exponent = exponent(rounded);
        return exponent < -4 || exponent >= digits
                ? withExponent(rounded, rounded.precision() - 1, "%+03d")
                : rounded.toPlainString();
    }

    /** C's {@code %e}. */
    static String scientific(double number, int places) {
        return Double.isFinite(number) ? withExponent(round(number, places + 1), places, "%+03d") : notFinite(number);
    }

    /** C's {@code %f}. */
    static String fixed(double number, int places) {
        return Double.isFinite(number)
                ? new BigDecimal(number)
                        .setScale(places, RoundingMode.HALF_EVEN)
                        .toPlainString()
                : notFinite(number);
    }

    private static String shortest(double number) {
        int digits = 1;
        while (round(number, digits).doubleValue() != number) {
            digits++;
        }
        BigDecimal value = round(number, digits).stripTrailingZeros();
        boolean plain = value.scale() <= 0 ? value.scale() > -8 : value.scale() < 7 || Math.abs(exponent(value)) < 4;
        return plain ? value.toPlainString() : withExponent(value, value.precision() - 1, "%+d");
    }

    private static String withExponent(BigDecimal value, int places, String exponentFormat) {
        int exponent = exponent(value);
        return value.scaleByPowerOfTen(-exponent)
                        .setScale(places, RoundingMode.HALF_EVEN)
                        .toPlainString() + "e" + String.format(Locale.ROOT, exponentFormat, exponent);
    }

    private static BigDecimal round(double number, int digits) {
        return new BigDecimal(number).round(new MathContext(digits, RoundingMode.HALF_EVEN));
    }

    private static int exponent(BigDecimal value) {
        return value.precision() - value.scale() - 1;
    }

    private static boolean isWhole(double number, double limit) {
        return Math.abs(number) <= limit && number == Math.rint(number);
    }

    private static String notFinite(double number) {
        return Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
    }
}
