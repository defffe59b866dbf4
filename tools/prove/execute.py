"""Runs a function of LLVM IR on all its inputs at once, and lists the conditions under which it would go wrong.

It knows the instructions that clang makes of the claims, and raises an error for any other. Paths merge where their
blocks do, and a loop is followed until no input can take another turn.
"""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import z3
from theories import Bits, Integers, Term

# Promises to the optimiser, and metadata. UBSan's traps already stand wherever the source could break such a promise.
NOISE = re.compile(
    r"\b(tail|nuw|nusw|exact|nneg|samesign|inbounds|noundef|nonnull|zeroext|signext|(range|captures)\([^)]*\)) |"
    r",? ![\w.]+ !\d+| #\d+| *;.*"
)
TYPE = r"(?:<\d+ x \w+>|\{[^}]*\}|\w+)"
OPERAND = re.compile(rf"({TYPE}) (<[^>]*>|\{{[^}}]*\}}|splat \([^)]*\)|[^ ,)]+)")
ARITHMETIC = ("add", "sub", "mul", "sdiv", "udiv", "srem", "urem", "shl", "lshr", "ashr", "and", "or", "xor")
ON_VECTORS = ("bitcast", "extractelement", "insertelement", "shufflevector")
MOST_TURNS = 20


def bits_of(type_: str) -> int:
    if vector := re.fullmatch(r"<(\d+) x (\w+)>", type_):
        return int(vector[1]) * bits_of(vector[2])
    return 64 if type_ == "ptr" else int(type_[1:])


def either(condition: Term, a: Term, b: Term) -> Term:
    if isinstance(a, tuple):
        return tuple(either(condition, x, y) for x, y in zip(a, b, strict=True))
    return a if a is b or a is None else z3.If(condition, a, b)


class Fault(NamedTuple):
    condition: Term
    what: str
    is_misalignment: bool


@dataclass
class State:
    """A pointer's value is a base and an offset. A vector's is None, and whatever is taken out of one may be anything."""

    reached: Term
    values: dict[str, Term]
    accepted: Term = field(default_factory=lambda: z3.BoolVal(False))


class Execution:
    def __init__(self, module: str, name: str, word_bits: int, theory: Bits | Integers) -> None:
        found = re.search(
            rf"^define [^\n]*@{name}\(([^\n]*)\)[^\n]*\{{\n(.*?)^\}}", NOISE.sub("", module), re.MULTILINE | re.DOTALL
        )
        assert found, f"no function {name}"
        self.theory = theory
        self.word = f"i{word_bits}"
        self.faults: list[Fault] = []
        self.ends: list[Term] = []
        self.regions: list[tuple[Term, ...]] = []
        self.inputs = {name: self.unknown(type_, name) for type_, name in re.findall(r"(\w+)[^,]* (%\w+)", found[1])}
        self.has_one_buffer = sum(isinstance(value, tuple) for value in self.inputs.values()) == 1
        labelled = re.split(r"^(\S+):$", re.sub(r"\n    |\n  (?=\])", " ", found[2]), flags=re.MULTILINE)
        self.blocks = {
            f"%{label}": re.findall(r"\S.*", body) for label, body in zip(labelled[1::2], labelled[2::2], strict=True)
        }
        self.run()

    def solver(self, *conditions: Term) -> z3.Solver:
        solver = z3.SolverFor(self.theory.logic)
        solver.add(*self.theory.facts, *conditions)
        return solver

    def inputs_in(self, model: z3.ModelRef) -> str:
        def shown(value: Term) -> str:
            number = model.eval(value[0] if isinstance(value, tuple) else value, model_completion=True)
            if z3.is_bool(number):
                return str(number).lower()
            return (
                hex(self.theory.signed(number) % 2**64) if isinstance(value, tuple) else str(self.theory.signed(number))
            )

        return ", ".join(f"{name[1:]} = {shown(value)}" for name, value in self.inputs.items())

    def order(self) -> list[str]:
        """Each block before those that it leads to, but for loops."""
        finished: list[str] = []
        seen = {"%entry"}

        def visit(label: str) -> None:
            for target in re.findall(r"label (%[^ ,]+)", self.blocks[label][-1]):
                if target not in seen:
                    seen.add(target)
                    visit(target)
            finished.append(label)

        visit("%entry")
        return finished[::-1]

    def run(self) -> None:
        rank = {label: i for i, label in enumerate(self.order())}
        waiting = {"%entry": State(z3.BoolVal(True), self.inputs | {"memory": self.new_memory()})}
        turns = dict.fromkeys(rank, 0)
        while waiting:
            label = min(waiting, key=rank.__getitem__)
            state = waiting.pop(label)
            for line in self.blocks[label][:-1]:
                name, _, instruction = line.rpartition(" = ")
                if not instruction.startswith("phi"):
                    state.values[name] = self.evaluate(state, instruction)
            for condition, target in self.exits(state, self.blocks[label][-1]):
                taken = self.enter(replace(state, reached=z3.And(state.reached, condition)), label, target)
                if rank[target] <= rank[label]:
                    if self.solver(taken.reached).check() == z3.unsat:
                        continue
                    turns[target] += 1
                    assert turns[target] <= MOST_TURNS, f"the loop at {target} does not end"
                waiting[target] = self.merged(taken, waiting[target]) if target in waiting else taken

    def exits(self, state: State, line: str) -> list[tuple[Term, str]]:
        if line == "ret void":
            self.ends.append(state.reached)
        targets = re.findall(r"label (%[^ ,]+)", line)
        if len(targets) <= 1:
            return [(z3.BoolVal(True), target) for target in targets]
        chooser, *cases = (self.value(state, *o) for o in OPERAND.findall(line.split(" ", 1)[1]) if o[0] != "label")
        hits = [chooser == case for case in cases]
        return list(zip([z3.Not(z3.Or(hits)), *hits] if cases else [chooser, z3.Not(chooser)], targets, strict=True))

    def enter(self, state: State, source: str, target: str) -> State:
        phis = re.findall(
            rf"^(\S+) = phi ({TYPE}) .*\[ ([^][]+), {re.escape(source)} \]",
            "\n".join(self.blocks[target]),
            re.MULTILINE,
        )
        return replace(
            state, values=state.values | {name: self.value(state, type_, text) for name, type_, text in phis}
        )

    def merged(self, a: State, b: State) -> State:
        values = {
            name: either(a.reached, value, b.values[name])
            for name, value in a.values.items()
            if name in b.values and name
        }
        return State(z3.Or(a.reached, b.reached), values, either(a.reached, a.accepted, b.accepted))

    # ---- Values

    def unknown(self, type_: str, name: str = "any") -> Term:
        if type_[0] == "{":
            return tuple(self.unknown(member) for member in re.findall(r"\w+", type_))
        if type_ == "ptr":
            return self.theory.unknown(64, name), self.theory.constant(0, 64)
        return (
            None
            if type_[0] == "<"
            else z3.FreshBool(name)
            if type_ == "i1"
            else self.theory.unknown(bits_of(type_), name)
        )

    def value(self, state: State, type_: str, text: str) -> Term:
        if text[0] == "%":
            return state.values[text]
        if type_[0] == "{" and text[0] == "{":
            return tuple(self.value(state, *operand) for operand in OPERAND.findall(text))
        if type_[0] == "<" or text in ("poison", "undef") or text[0] == "@":
            return self.unknown(type_)
        if type_ == "i1":
            return z3.BoolVal(text == "true")
        return (self.theory.constant(0, 64),) * 2 if text == "null" else self.theory.constant(int(text), bits_of(type_))

    def address(self, pointer: Term) -> Term:
        return self.theory.binary("add", pointer[0], pointer[1], 64)

    def evaluate(self, state: State, instruction: str) -> Term:
        theory = self.theory
        instruction = instruction.replace("or disjoint ", "add nsw ")
        op, rest = instruction.replace(" nsw ", " ").split(" ", 1)
        if op == "call":
            return self.call(state, rest)
        if op in (*ARITHMETIC, "icmp"):
            parts = re.fullmatch(rf"(?:([a-z]+) )??({TYPE}) (<.*?>|splat \(.*?\)|\S+), (.*)", rest)
            assert parts, instruction
            op += " nsw" * (" nsw " in instruction)
            return self.binary(
                op, parts[1], parts[2], self.value(state, parts[2], parts[3]), self.value(state, parts[2], parts[4])
            )
        if op in ("load", "store", "atomicrmw"):
            return self.access(state, op, rest)
        if op == "extractvalue":
            return state.values[rest.split()[-2].rstrip(",")][int(rest.split()[-1])]
        source, _, to = rest.partition(" to ")
        if op == "insertvalue":
            return self.unknown(rest[: rest.index("}") + 1])
        if op in ON_VECTORS:
            return self.unknown(to or (rest.split()[2][:-1] if op == "extractelement" else "<"))
        if op == "getelementptr":
            element, source = rest.split(", ", 1)
            (base, offset), index = (self.value(state, *operand) for operand in OPERAND.findall(source))
            size = re.fullmatch(r"\[(\d+) x i8\]", element)
            stride = theory.constant(int(size[1]) if size else bits_of(element) // 8, 64)
            return base, theory.binary("add", offset, theory.binary("mul", index, stride, 64), 64)
        assert op in ("select", "ptrtoint", "freeze", "trunc", "zext", "sext"), f"unknown instruction: {instruction}"
        types, texts = zip(*OPERAND.findall(source), strict=True)
        operands = list(map(self.value, [state] * len(types), types, texts))
        if op == "select":
            return None if operands[0] is None else either(*operands)
        if op in ("ptrtoint", "freeze"):
            return operands[0] if op == "freeze" else self.address(operands[0])
        return self.cast(op, types[0], to, operands[0])

    def binary(self, op: str, predicate: str, type_: str, a: Term, b: Term) -> Term:
        if type_[0] == "<":
            return None
        if type_ == "i1":
            return {"add": z3.Xor, "and": z3.And, "or": z3.Or, "xor": z3.Xor, "ne": z3.Xor}[predicate or op](a, b)
        if type_ == "ptr":
            a, b = self.address(a), self.address(b)
        if op == "icmp":
            return self.theory.compare(predicate, a, b, bits_of(type_))
        return self.theory.binary(op, a, b, bits_of(type_))

    def cast(self, op: str, type_: str, to: str, a: Term) -> Term:
        if a is None:
            return None
        if type_ == "i1":
            return z3.If(a, *(self.theory.constant(n, bits_of(to)) for n in (-1 if op == "sext" else 1, 0)))
        if to == "i1":
            return self.low_bits(a, 2, bits_of(type_)) != 0
        return self.theory.cast(op, a, bits_of(type_), bits_of(to))

    def low_bits(self, a: Term, power_of_two: int, bits: int = 64) -> Term:
        return self.theory.binary("and", a, self.theory.constant(power_of_two - 1, bits), bits)

    # ---- Memory. It holds the aligned words of one buffer, and a load of anything else may give any value.

    def new_memory(self) -> Term:
        return z3.FreshConst(z3.ArraySort(self.unknown("i64").sort(), self.unknown(self.word).sort()))

    def access(self, state: State, op: str, rest: str) -> Term:
        parts = re.fullmatch(
            rf"(?:(and|or) )?(?:({TYPE})(?: (.*))?, )?ptr ([^ ,]+)(?:, (\w+) (\S+) monotonic)?, align (\d+)", rest
        )
        assert parts, f"unknown access: {rest}"
        type_, text, alignment = parts[2] or parts[5], parts[3] or parts[6], int(parts[7])
        base, offset = self.value(state, "ptr", parts[4])
        size = bits_of(type_) // 8
        inside = [
            z3.And(is_open, writable if op != "load" else True, base == words[0], begin <= offset, offset <= end - size)
            for is_open, words, begin, end, writable in self.regions
        ]
        self.fault(state, z3.Not(z3.Or(inside)), f"a {op} of {size} bytes leaves the range")
        self.fault(
            state,
            self.low_bits(self.address((base, offset)), alignment) != 0,
            f"a {op} is not aligned to {alignment} bytes",
            True,
        )
        is_word = type_ == self.word and alignment >= size and self.has_one_buffer and isinstance(self.theory, Bits)
        before = state.values["memory"][offset] if is_word else self.unknown(type_)
        if op != "load":
            stored = self.value(state, type_, text)
            stored = self.binary(parts[1], "", type_, before, stored) if parts[1] else stored
            state.values["memory"] = z3.Store(state.values["memory"], offset, stored) if is_word else self.new_memory()
        return before

    # ---- Calls

    def fault(self, state: State, condition: Term, what: str, is_misalignment: bool = False) -> None:
        self.faults.append(Fault(z3.And(state.reached, condition), what, is_misalignment))

    def call(self, state: State, rest: str) -> Term:
        parts = re.fullmatch(rf"({TYPE}) @([\w.]+)\((.*)\)", rest)
        assert parts, f"unknown call: {rest}"
        type_, name = parts[1], parts[2]
        texts = OPERAND.findall(parts[3])
        arguments = [self.value(state, *operand) for operand in texts]
        if name == "assume":
            state.reached = z3.And(state.reached, arguments[0])
        elif name == "check":
            self.fault(state, z3.Not(arguments[0]), f"the check on line {texts[1][1]} fails")
        elif name == "allowed":
            assert texts[0][1] in self.inputs, "allowed() takes a claim's own pointer"
            self.regions.append((state.reached, *arguments))
        elif name == "accepted":
            state.accepted = z3.BoolVal(True)
        elif name == "llvm.ubsantrap":
            self.fault(state, z3.BoolVal(True), "UBSan finds an overflow, a bad shift or a bad pointer")
        elif "detail4fail" in name:
            self.fault(state, state.accepted, "the library refuses its own arguments")
            state.reached = z3.BoolVal(False)
        elif "peek" in name:
            return state.values["memory"][arguments[0][1]]
        elif name == "any_value":
            return self.inputs.setdefault(f"%turn{len(self.inputs)}", self.unknown(type_))
        elif name not in ("keep", "llvm.assume", "llvm.x86.sse.sfence"):
            return self.intrinsic(name, type_, bits_of(texts[0][0]), arguments)
        return None

    def intrinsic(self, name: str, type_: str, bits: int, arguments: list[Term]) -> Term:
        theory = self.theory
        op = name.split(".")[1]
        a, b = arguments[0], arguments[-1]
        if type_[0] == "<":
            return None
        if op in ("sadd", "ssub", "smul") and "overflow" in name:
            return theory.binary(op[1:], a, b, bits), theory.overflows(op[1:], a, b, bits)
        if op in ("smin", "smax", "umin", "umax"):
            return z3.If(theory.compare(op[0] + ("lt" if "min" in op else "gt"), a, b, bits), a, b)
        if op == "ctpop":  # Any count up to the width, or a little more.
            return self.low_bits(self.unknown(type_), 2 * bits, bits)
        assert op in ("fshl", "fshr", "bswap"), f"unknown function: {name}"
        if isinstance(theory, Integers) or op == "bswap":
            return self.unknown(type_)
        pair, by = z3.Concat(*arguments[:2]), z3.ZeroExt(bits, self.low_bits(arguments[2], bits, bits))
        return (
            z3.Extract(2 * bits - 1, bits, pair << by) if op == "fshl" else z3.Extract(bits - 1, 0, z3.LShR(pair, by))
        )
