"""Runs the linters on the files that git tracks, or on those under the given paths. `./dev lint` calls it."""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BUILD = Path(os.environ.get("BITSPAN_BUILD", "build"))


def tracked(*suffixes: str) -> list[str]:
    listing = subprocess.check_output(["git", "ls-files", "--", *sys.argv[1:]], text=True)
    return [name for name in listing.splitlines() if name.endswith(suffixes)]


def tidy_commands() -> list[list[str]]:
    """One clang-tidy call for each source, with the build's definitions and include paths but none of nvcc's flags."""
    cache = (BUILD / "CMakeCache.txt").read_text()
    toolkit = Path(re.findall(r"^CUDAToolkit_BIN_DIR:\w+=(.*)$", cache, re.MULTILINE)[0]).parent
    built: dict[str, str] = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        built.setdefault(os.path.relpath(entry["file"]), entry["command"])
    commands = []
    for name in tracked(".cpp", ".cu"):
        if "lint: skip" in Path(name).read_text():
            continue
        words = shlex.split(built.get(name, "").replace("-isystem ", "-isystem").replace("-isystem=", "-isystem"))
        flags = [word for word in words if word.startswith(("-D", "-I", "-isystem")) and word != "-DNDEBUG"]
        flags += ["-std=c++20", "-Iinclude", f"-isystem{toolkit}/include", f"-isystem{toolkit}/include/cccl"]
        if name.startswith(("tests/", "benchmarks/")):
            # The analyser seldom finishes these long functions, and its usual budget takes four times as long.
            flags += ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=40000"]
        if name.endswith(".cu"):
            flags += ["-xcuda", "--cuda-host-only", f"--cuda-path={toolkit}", "-Wno-unknown-cuda-version"]
        commands.append(["clang-tidy", "--quiet", name, "--", *flags])
    return commands


def passes(command: list[str]) -> bool:
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if result.returncode != 0:
        print(f"{' '.join(command[:3])} failed:\n{result.stdout}", flush=True)
    return result.returncode == 0


def main() -> int:
    python = tracked(".py")
    on_files = [
        (["clang-format", "--dry-run", "--Werror"], tracked(".cpp", ".cu", ".cuh", ".hpp")),
        (["ruff", "check"], python),
        (["ruff", "format", "--check"], python),
        (
            ["mypy", "--disallow-untyped-defs", "--ignore-missing-imports"],
            [name for name in python if not name.startswith("tests/")],
        ),
    ]
    commands = [command + files for command, files in on_files if files] + tidy_commands()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(passes, commands)).count(False)
    print(f"{len(commands) - failures} of {len(commands)} lint checks passed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
