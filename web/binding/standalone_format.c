// `snprintf` for the npm package's own WebAssembly, where libc's would be a twentieth of the
// package. It knows the conversions that the library uses: s, d, u, x, f and g, with a width and a
// precision. tests/wasm/api/format.test.mjs finds those in the sources, and compares them with
// libc. Real numbers are scaled as doubles, so the last digit of a huge or a tiny one may differ.
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct output {
    char *text;
    size_t size;
    size_t length; ///< Counts what does not fit, too.
} output;

static void emit(output *out, char character) {
    if (++out->length < out->size) out->text[out->length - 1] = character;
}

/// A negative `most` is no limit.
static void emit_text(output *out, const char *text, int most) {
    while (most-- != 0 && *text) emit(out, *text++);
}

/// Writes `least` digits or more, of which the last `decimals` follow a point.
static void emit_digits(output *out, uint64_t value, unsigned base, int least, int decimals) {
    if (value >= base || least > 1) emit_digits(out, value / base, base, least - 1, decimals - 1);
    if (decimals == 1) emit(out, '.');
    emit(out, "0123456789abcdef"[value % base]);
}

/// `value` with its point moved to the right, rounded to a whole number.
static double shifted(double value, int places) {
    // Powers of ten are exact up to 22, and their reciprocals are not.
    for (; places > 22; places -= 22) value *= 1e22;
    double power = 1;
    for (int i = 0; i < places || i < -places; i++) power *= 10;
    double scaled = places < 0 ? value / power : value * power;
    if (scaled - floor(scaled) != 0.5) return rint(scaled);
    // The scaling may have rounded it to a half. Its error tells which side it was really on. The
    // two parts of `value` are short enough for their products to be exact.
    double high = (double)(float)value;
    double error =
        places < 0 ? value - scaled * power : (high * power - scaled) + (value - high) * power;
    return error > 0 ? ceil(scaled) : error < 0 ? floor(scaled) : rint(scaled);
}

/// %g: six digits, without the zeros at their end.
static void emit_general(output *out, double value) {
    int exponent = 0;
    while (value > 0 && shifted(value, 5 - exponent) < 1e6) exponent--;
    while (shifted(value, 5 - exponent) >= 1e6) exponent++;
    uint32_t digits = (uint32_t)shifted(value, 5 - exponent);
    bool is_plain = exponent >= -4 && exponent < 6;
    int decimals = is_plain ? 5 - exponent : 5;
    for (; decimals > 0 && digits % 10 == 0; decimals--) digits /= 10;
    emit_digits(out, digits, 10, decimals + 1, decimals);
    if (is_plain) return;
    emit_text(out, exponent < 0 ? "e-" : "e+", -1);
    emit_digits(out, (uint64_t)(exponent < 0 ? -exponent : exponent), 10, 2, 0);
}

/// %f if `decimals` is not negative and the digits fit in 64 bits, and otherwise %g.
static void emit_real(output *out, double value, int decimals) {
    if (signbit(value)) emit(out, '-');
    value = fabs(value);
    if (!isfinite(value)) {
        emit_text(out, isnan(value) ? "nan" : "inf", -1);
    } else if (decimals >= 0 && shifted(value, decimals) < 1e19) {
        emit_digits(out, (uint64_t)shifted(value, decimals), 10, decimals + 1, decimals);
    } else {
        emit_general(out, value);
    }
}

/// Reads a width or a precision.
static int read_count(const char **format, va_list *arguments) {
    if (**format == '*') {
        ++*format;
        return va_arg(*arguments, int);
    }
    int count = 0;
    while (**format >= '0' && **format <= '9') count = 10 * count + *(*format)++ - '0';
    return count;
}

/// Writes the conversion that follows a '%', and returns the rest of the format. A width pads an
/// integer with zeros, as "%02x" does, and gives an indent, as "%*s" does with an empty text.
static const char *convert(output *out, const char *format, va_list *arguments) {
    int width = read_count(&format, arguments), precision = -1;
    if (*format == '.') {
        format++;
        precision = read_count(&format, arguments);
    }
    bool is_wide = format[0] == 'l' && format[1] == 'l';
    while (*format == 'l' || *format == 'z') format++;
    char kind = *format++;
    if (kind == 's') {
        while (width-- > 0) emit(out, ' ');
        emit_text(out, va_arg(*arguments, const char *), precision);
    } else if (kind == 'f' || kind == 'g') {
        emit_real(out, va_arg(*arguments, double), precision);
    } else {
        uint64_t value = is_wide       ? va_arg(*arguments, uint64_t)
                         : kind == 'd' ? (uint64_t)va_arg(*arguments, int)
                                       : va_arg(*arguments, unsigned);
        bool is_negative = kind == 'd' && (int64_t)value < 0;
        if (is_negative) emit(out, '-');
        emit_digits(out, is_negative ? -value : value, kind == 'x' ? 16 : 10, width, 0);
    }
    return format;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved

int vsnprintf(char *text, size_t size, const char *format, va_list given) {
    output out = {.size = size};
    out.text = text;
    va_list arguments;
    va_copy(arguments, given);
    while (*format) {
        if (*format == '%') {
            format = convert(&out, format + 1, &arguments);
        } else {
            emit(&out, *format++);
        }
    }
    va_end(arguments);
    if (size > 0) text[out.length < size ? out.length : size - 1] = '\0';
    return (int)out.length;
}

int snprintf(char *text, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return length;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
