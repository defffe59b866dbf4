"""Two ways to give a solver the integers of a machine. Both have the same methods, named after LLVM's instructions."""

import operator
from typing import Any

import z3

Term = Any  # z3 has no type annotations.

COMPARISONS = {"eq": operator.eq, "ne": operator.ne, "lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}  # fmt: skip


class Bits:
    """Vectors of bits. They are exact, but a solver cannot follow the product of two unknowns through them."""

    logic = "QF_ABV"
    facts = ()

    def unknown(self, bits: int, name: str = "any") -> Term:
        return z3.FreshConst(z3.BitVecSort(bits), name)

    def constant(self, value: int, bits: int) -> Term:
        return z3.BitVecVal(value, bits)

    def signed(self, value: Term) -> int:
        return int(value.as_signed_long())

    def compare(self, predicate: str, a: Term, b: Term, bits: int) -> Term:
        if predicate[0] == "u":
            return getattr(z3, predicate.upper())(a, b)
        return COMPARISONS[predicate[-2:]](a, b)

    def cast(self, op: str, a: Term, bits: int, to: int) -> Term:
        return z3.Extract(to - 1, 0, a) if op == "trunc" else (z3.SignExt if op == "sext" else z3.ZeroExt)(to - bits, a)

    def binary(self, op: str, a: Term, b: Term, bits: int) -> Term:
        op = op.removesuffix(" nsw")
        named = {"udiv": z3.UDiv, "urem": z3.URem, "srem": z3.SRem, "lshr": z3.LShR, "sdiv": operator.truediv}
        named |= {"shl": operator.lshift, "ashr": operator.rshift, "and": operator.and_, "or": operator.or_}
        return (named.get(op) or getattr(operator, op))(a, b)

    def overflows(self, op: str, a: Term, b: Term, bits: int) -> Term:
        more = bits if op == "mul" else 1
        exact = self.binary(op, z3.SignExt(more, a), z3.SignExt(more, b), bits + more)
        return exact != z3.SignExt(more, self.binary(op, a, b, bits))


class Integers:
    """Each value as the signed integer that it means. What has no such meaning, like the XOR of two unknowns, may be
    any value. That can make a true claim fail, but never a false one pass."""

    logic = "ALL"

    def __init__(self) -> None:
        self.facts: list[Term] = []
        self.before_wrapping: dict[int, tuple[Term, int, Term]] = {}

    def unknown(self, bits: int, name: str = "any") -> Term:
        value = z3.FreshInt(name)
        self.facts.append(self.fits(value, bits))
        return value

    def constant(self, value: int, bits: int) -> Term:
        return z3.IntVal((value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1))

    def signed(self, value: Term) -> int:
        return int(value.as_long())

    def fits(self, a: Term, bits: int) -> Term:
        return z3.And(a >= -(2 ** (bits - 1)), a < 2 ** (bits - 1))

    def unsigned(self, a: Term, bits: int) -> Term:
        return z3.If(a < 0, a + 2**bits, a)

    def wrapped(self, a: Term, bits: int) -> Term:
        result = (a + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)
        result = z3.If(self.fits(a, bits), a, result)
        self.before_wrapping[result.get_id()] = a, bits, result
        return result

    def congruent(self, a: Term, bits: int) -> Term:
        """A simpler term with the same low `bits`. Wrapping is what a solver finds hardest in sums of addresses."""
        simpler, same_bits, _ = self.before_wrapping.get(a.get_id(), (a, bits, a))
        return simpler if same_bits >= bits else a

    def compare(self, predicate: str, a: Term, b: Term, bits: int) -> Term:
        if predicate[0] == "u":
            a, b = self.unsigned(a, bits), self.unsigned(b, bits)
        return COMPARISONS[predicate[-2:]](a, b)

    def cast(self, op: str, a: Term, bits: int, to: int) -> Term:
        return (
            self.wrapped(self.congruent(a, to), to) if op == "trunc" else a if op == "sext" else self.unsigned(a, bits)
        )

    def binary(self, op: str, a: Term, b: Term, bits: int) -> Term:
        known = b.as_long() if z3.is_int_value(b) else None
        op, _, never_wraps = op.partition(" ")
        if op == "shl" and known is not None:
            op, b = "mul", z3.IntVal(2**known)
        if op in ("add", "sub", "mul"):
            if never_wraps:
                return getattr(operator, op)(a, b)
            return self.wrapped(getattr(operator, op)(self.congruent(a, bits), self.congruent(b, bits)), bits)
        if op in ("sdiv", "udiv", "srem", "urem"):
            return z3.If(z3.And(a >= 0, b > 0), a / b if "div" in op else a % b, self.unknown(bits))
        if op in ("ashr", "lshr") and known is not None and 0 < known < bits:
            return (a if op == "ashr" else self.unsigned(a, bits)) / 2**known
        if op == "xor" and known == -1:
            return -1 - a
        if op in ("and", "or") and known is not None:
            both = self.masked(a, known)
            return both if op == "and" else a + known - both
        result = self.unknown(bits)
        if op == "or":  # Compilers test two signs, or two values for zero, at once.
            self.facts += [(result < 0) == z3.Or(a < 0, b < 0), (result == 0) == z3.And(a == 0, b == 0)]
        return result

    def masked(self, a: Term, mask: int) -> Term:
        """`a & mask`. The low `n` bits of `a` are `a % 2**n`, and each run of set bits is the difference of two such."""
        result = a if mask < 0 else z3.IntVal(0)
        for n in range(1, mask.bit_length() + 1):
            if step := (mask >> n - 1 & 1) - (mask >> n & 1):
                result += step * (self.congruent(a, n) % 2**n)
        return result

    def overflows(self, op: str, a: Term, b: Term, bits: int) -> Term:
        return z3.Not(self.fits(getattr(operator, op)(a, b), bits))
