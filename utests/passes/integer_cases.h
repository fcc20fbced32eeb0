/* Operations on %x and %y of an integer type T, for expect_same_values. */
#pragma once

#define BINARY(op) "%z = " op " T %x, %y"
#define SHIFT(op)                                                                                           \
    "%n = trunc i64 %b to i16\n %m = urem i16 %n, BITS\n %e = zext i16 %m to i256\n %s = trunc i256 %e to " \
    "T\n %z = " op " T %x, %s"
#define COMPARE(predicate) "%c = icmp " predicate " T %x, %y\n %z = select i1 %c, T %x, T 0"
#define CALL(name) "%z = call T @llvm." name ".T(T %x, T %y)"
#define COUNT(name) "%z = call T @llvm." name ".T(T %x, i1 false)"

#define COMMON_CASES                                                                                       \
    BINARY("add"), BINARY("sub"), BINARY("mul"), BINARY("and"), BINARY("or"), BINARY("xor"), SHIFT("shl"), \
        SHIFT("lshr"), SHIFT("ashr"), COMPARE("eq"), COMPARE("ne"), COMPARE("ult"), COMPARE("uge"),        \
        COMPARE("slt"), COMPARE("sge")

/* Runs the integer passes on `operation`, and expects the same values and no trace of the type. */
void expect_legal_integers(const char *operation, unsigned bits);
