"""Draws the chart of docs/performance.md. It needs matplotlib.

usage: bench_masks --csv --bits 2000000000 | python benchmarks/chart.py docs/performance.svg
"""

import csv
import sys

import matplotlib.pyplot as plt


def main(path: str) -> None:
    rows = list(csv.DictReader(sys.stdin))
    bits = max(int(row["bits"]) for row in rows)
    times = {row["case"]: float(row["microseconds"]) for row in rows if int(row["bits"]) == bits}
    # A memcpy says nothing about cases that do not stream their input.
    left_out = ("kernel", "small_calls", "find_first_early", "gather_random")
    cases = [case for case in times if f"{case}:baseline" in times and not case.startswith(left_out)]

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "bitspan", "font.size": 9})
    figure, axes = plt.subplots(figsize=(7.5, 0.34 * len(cases) + 1), layout="constrained")
    for offset, suffix, label, colour in ((-0.2, "", "bitspan", "#1f6feb"), (0.2, ":baseline", "CUB", "#adb5bd")):
        shares = [100 * times[f"{case}:ceiling"] / times[case + suffix] for case in cases]
        bars = axes.barh([i + offset for i in range(len(cases))], shares, 0.4, label=label, color=colour)
        axes.bar_label(bars, fmt="%.0f", padding=2, fontsize=7)
    axes.axvline(100, color="black", linewidth=0.6, linestyle=":")
    axes.set_yticks(range(len(cases)), cases)
    axes.set_ylim(len(cases) - 0.4, -0.6)
    axes.set_xlabel(f"Speed on {bits:,} bits, in percent of a memcpy or memset of as many bytes")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main(sys.argv[1])
