"""Proves the claims of tests/proofs about the shipped headers, and refutes each with a fault put into those.

`./dev prove` calls it. Arguments choose the claims whose names begin so. docs/proofs.md says what it shows.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import z3
from execute import Execution, Fault
from theories import Bits, Integers

ROOT = Path(__file__).resolve().parents[2]
# One function with no calls, in scalar code, which traps wherever the source's behaviour would be undefined.
CLANG = [
    "clang++-22",
    "--target=x86_64-linux-gnu",
    "-std=c++20",
    "-O2",
    "-DNDEBUG",
    "-mpopcnt",
    "-S",
    "-emit-llvm",
    "-o",
    "-",
    "-fno-discard-value-names",
    "-mllvm",
    "-inline-threshold=100000",
    "-mllvm",
    "-unroll-threshold=100000",
    "-fno-vectorize",
    "-fno-slp-vectorize",
    "-fno-jump-tables",
    "-fsanitize=undefined",
    "-fno-sanitize=vptr,function,pointer-overflow",
    "-fsanitize-trap=all",
]


@dataclass(frozen=True)
class Mutant:
    name: str
    header: str
    right: str
    wrong: str


@dataclass(frozen=True)
class Proof:
    file: str
    claim: str
    word: int
    side: str = "on_device"
    order: str = "lsb_first"
    mutant: Mutant | None = None

    def __str__(self) -> str:
        variant = {"sweep": self.side, "views": self.order if self.claim == "field" else ""}.get(self.file, "")
        return (
            f"{self.claim} {variant}".strip()
            + f", {self.word}-bit words"
            + (f", with {self.mutant.name}" if self.mutant else "")
        )


WORDS = (8, 32, 64)
SIDES = ("on_device", "in_kernel", "on_host")
PROOFS = [
    *(Proof("words", claim, word) for claim in ("get_word", "set_word") for word in WORDS),
    *(
        Proof("sweep", claim, word, side)
        for claim in ("cover", "copy_in_bounds", "count_in_bounds")
        for side in SIDES
        for word in WORDS
    ),
    *(Proof("sweep", "inner_in_bounds", word, side) for side in SIDES[1:] for word in WORDS),
    *(Proof("views", claim, word) for claim in ("matrix_row", "field") for word in WORDS),
    Proof("views", "field", 8, order="msb_first"),
]
MUTANTS = {
    "get_word": Mutant(
        "bug A, an end bit taken as inclusive", "words.hpp", "shift + bits > width", "shift + bits >= width"
    ),
    "set_word": Mutant("too many bits in the second word", "words.hpp", "at.mask() >> stored", "at.mask()"),
    "cover": Mutant("a gap after the inside", "access/cut.hpp", "i + inside_words()", "i + inside_words() + 1"),
    "copy_in_bounds": Mutant(
        "no halo at the end", "access/cut.hpp", "size - halo - inside_begin", "size - inside_begin"
    ),
    "count_in_bounds": Mutant(
        "the inside rounded up", "access/cut.hpp", "- inside_begin, 0)", "- inside_begin + step - 1, 0)"
    ),
    "inner_in_bounds": Mutant(
        "no halo at the start", "expressions/source.hpp", "begin >= halo<Unit, Access, Source>", "begin >= 0"
    ),
    "matrix_row": Mutant(
        "a padded last row", "views/bit_matrix.hpp", "row * pitch_ + columns_", "row * pitch_ + pitch_"
    ),
    "field": Mutant(
        "a skipped word", "views/packed_span.hpp", "field = bits_.words()[word];", "field = bits_.words()[++word];"
    ),
}


def compiled(proof: Proof) -> str:
    with tempfile.TemporaryDirectory() as folder:
        include = ROOT / "include"
        if proof.mutant:
            include = shutil.copytree(include, Path(folder, "include"))
            header = include / "bitspan" / proof.mutant.header
            assert proof.mutant.right in header.read_text(), (
                f"{proof.mutant.header} no longer holds {proof.mutant.right}"
            )
            header.write_text(header.read_text().replace(proof.mutant.right, proof.mutant.wrong))
        options = [f"-I{include}", f"-DWORD=std::uint{proof.word}_t", f"-DSIDE={proof.side}", f"-DORDER={proof.order}"]
        return subprocess.check_output([*CLANG, *options, f"{ROOT}/tests/proofs/{proof.file}.cpp"], text=True)


def counterexample(run: Execution, faults: list[Fault]) -> str | None:
    """The first of the faults that can happen, and inputs for which it does."""
    solver = run.solver()
    for fault in faults:
        if isinstance(run.theory, Bits):  # On bits, z3 is far quicker when it need not keep what it learns.
            solver = run.solver(fault.condition)
            answer = solver.check()
        else:
            answer = solver.check(fault.condition)
        assert answer != z3.unknown, f"the solver cannot tell whether {fault.what}"
        if answer == z3.sat:
            return f"{fault.what} at {run.inputs_in(solver.model())}"
        solver.add(z3.Not(fault.condition))
    return None


def attempt(proof: Proof) -> bool:
    start = time.monotonic()
    z3.set_param(timeout=600_000)
    module = compiled(proof)
    # Bits tell what a word holds, and integers where it lies.
    run = Execution(module, proof.claim, proof.word, Bits() if proof.file == "words" else Integers())
    assert run.solver(z3.Or(run.ends)).check() == z3.sat, f"no input gets through {proof}"
    if proof.file == "sweep":  # Whether it is aligned depends on low bits alone.
        low = Execution(module, proof.claim, proof.word, Bits())
        found = counterexample(run, [fault for fault in run.faults if not fault.is_misalignment])
        found = found or counterexample(low, [fault for fault in low.faults if fault.is_misalignment])
    else:
        found = counterexample(run, run.faults)
    is_right = (found is None) == (proof.mutant is None)
    verdict = ("refuted" if found else "proved") if is_right else "FAILED"
    print(f"{verdict:8}{time.monotonic() - start:4.0f} s  {proof}" + (f"\n{'':16}{found}" if found else ""), flush=True)
    return is_right


def main() -> int:
    firsts = [next(proof for proof in PROOFS if proof.claim == claim and proof.word == 32) for claim in MUTANTS]
    mutants = [replace(proof, mutant=MUTANTS[proof.claim]) for proof in firsts]
    chosen = [proof for proof in mutants + PROOFS if proof.claim.startswith(tuple(sys.argv[1:]) or "")]
    # A process for each, since what z3 has seen before changes how long it takes.
    with ProcessPoolExecutor(max_tasks_per_child=1) as pool:
        passed = sum(pool.map(attempt, chosen))
    print(f"{passed} of {len(chosen)} proofs and refutations passed")
    return 0 if chosen and passed == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
