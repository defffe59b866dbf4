# SPDX-License-Identifier: Apache-2.0
"""What the transcode command prints, and what it leaves on the disk."""

import os
import pty
import re
import resource
import shutil
import signal
import subprocess
import time

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import orc
from transcoding import SAMPLE, assert_same, command, read, refusal, run, transcode


def write_numbers(path, rows):
    table = pa.table({"n": np.random.default_rng(0).integers(0, 1 << 40, rows)})
    if path.suffix == ".orc":
        orc.write_table(table, path, stripe_size=1 << 20)
    else:
        pq.write_table(table, path, row_group_size=100_000, use_dictionary=False)
    return path


def test_the_summary_is_one_line(tmp_path):
    out = tmp_path / "out.orc"
    done = run(SAMPLE, out)
    side = "GPU" if os.environ["TRANSCODE_ON"] == "device" else "CPU"
    assert re.fullmatch(rf"wrote 500 rows of 6 columns \({out.stat().st_size} bytes\) on the {side} .*\n", done.stdout)
    assert done.stderr == ""
    assert_same(read(out), read(SAMPLE))


def test_help_names_the_flags():
    done = run("--help", "")
    assert done.returncode == 0
    for flag in ("--on", "--compression", "--output-limit", "--input-limit", "--columns", "--first-row", "--rows"):
        assert flag in done.stdout


@pytest.mark.parametrize("flags", [("--compression", "lzo"), ("--output-limit", 0), ("--rows", -1), ("--what",)])
def test_a_wrong_flag_gives_status_2(tmp_path, flags):
    done = run(SAMPLE, tmp_path / "out.orc", *flags)
    assert done.returncode == 2
    assert flags[0] in done.stderr
    assert not list(tmp_path.iterdir())


def test_zlib_with_parquet_is_a_wrong_flag(tmp_path):
    done = run(SAMPLE, tmp_path / "out.PQ", "--compression", "zlib")
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "zlib is for ORC" in done.stderr


@pytest.mark.parametrize("name", ["out.ORC", "out.PARQUET", "out.parq", "out.pq"])
def test_other_names_for_the_output(tmp_path, name):
    assert transcode(SAMPLE, tmp_path / name).read_bytes()[:3] == (b"ORC" if name == "out.ORC" else b"PAR")


def test_numbers_are_decimal(tmp_path):
    out = transcode(SAMPLE, tmp_path / "out.parquet", "--rows", "010", "--first-row", "+009", "--batch-rows", "08")
    assert_same(read(out), read(SAMPLE).slice(9, 10))
    sizes = [transcode(SAMPLE, out, "--batch-bytes", size).read_bytes() for size in ("010KB", "10KB", "8KB")]
    assert sizes[0] == sizes[1] != sizes[2]


@pytest.mark.parametrize("suffix", [".orc", ".parquet"])
def test_any_name_can_be_selected(tmp_path, suffix):
    names = ["m", "[m]", "x,y", "a", "b", "a,b", "twin", "twin", ""]
    pq.write_table(pa.table([[i] for i in range(len(names))], names), tmp_path / "names.parquet")
    source, out = transcode(tmp_path / "names.parquet", tmp_path / f"in{suffix}"), tmp_path / "out.parquet"

    def selected(*flags):
        return [column[0].as_py() for column in read(transcode(source, out, *flags)).columns]

    assert selected("--columns", "[m]") == [1]
    assert selected("--columns", "b,x,y,m") == [4, 2, 0]
    assert selected("--columns", "b", "--column", "a,b", "--columns", "a", "--column", "") == [4, 5, 3, 8]
    assert "'a,b' is ambiguous" in refusal(source, out, "--columns", "a,b")
    assert "'twin' is ambiguous" in refusal(source, out, "--columns", "m,twin")
    assert "no column 'x'" in refusal(source, out, "--columns", "m,x")
    assert "selected twice" in refusal(source, out, "--columns", "m,m")


@pytest.mark.parametrize("suffix", [".orc", ".parquet"])
def test_columns_and_rows_are_selected(tmp_path, suffix):
    source = transcode(SAMPLE, tmp_path / f"in{suffix}", "--batch-rows", 150)
    out = transcode(source, tmp_path / "out.orc", "--columns", "wind,taken", "--first-row", 140, "--rows", 200)
    assert_same(read(out), read(SAMPLE).select(["wind", "taken"]).slice(140, 200))
    assert read(transcode(source, tmp_path / "out.orc", "--first-row", 501)).num_rows == 0
    assert r"no column 'a\x1b[2J'" in refusal(source, tmp_path / "none.orc", "--columns", "a\x1b[2J")


def test_refusals_name_their_cause(tmp_path):
    out = tmp_path / "out.orc"
    (tmp_path / "empty.orc").touch()
    (tmp_path / "text.parquet").write_text("a,b\n1,2\n")
    os.mkfifo(tmp_path / "pipe.orc")
    assert "No such file" in refusal(tmp_path / "missing.parquet", out)
    assert "not a regular file" in refusal(tmp_path, out)
    assert "not a regular file" in refusal(tmp_path / "pipe.orc", out)
    assert "not a regular file" in refusal(SAMPLE, tmp_path / "pipe.orc")
    assert "neither a Parquet nor an ORC file" in refusal(tmp_path / "empty.orc", out)
    assert "neither a Parquet nor an ORC file" in refusal(tmp_path / "text.parquet", out)
    assert "must end in .orc or .parquet" in refusal(SAMPLE, tmp_path / "out.csv")


def test_a_full_disk_leaves_the_old_file(tmp_path):
    source, out = write_numbers(tmp_path / "in.parquet", 100_000), tmp_path / "out.orc"
    out.write_text("old")
    line = refusal(source, out, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)))
    assert "cannot write" in line
    assert out.read_text() == "old"


def test_a_file_can_replace_itself_and_keeps_its_mode_and_links(tmp_path):
    real, link = tmp_path / "real.parquet", tmp_path / "link.parquet"
    shutil.copy(SAMPLE, real)
    real.chmod(0o640)
    link.symlink_to(real)
    transcode(link, link, "--rows", 7)
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o640
    assert_same(read(real), read(SAMPLE).slice(0, 7))


def test_links_to_a_missing_file_are_followed(tmp_path):
    (tmp_path / "folder").mkdir()
    (tmp_path / "first.orc").symlink_to("folder/second")
    (tmp_path / "folder/second").symlink_to("real.orc")
    assert transcode(SAMPLE, tmp_path / "first.orc").is_symlink()
    assert_same(read(tmp_path / "folder/real.orc"), read(SAMPLE))
    (tmp_path / "loop.orc").symlink_to("loop.orc")
    assert "a loop of symbolic links" in refusal(SAMPLE, tmp_path / "loop.orc")


def start_long_run(tmp_path, **options):
    """Returns once the output has been opened. A chunk is then 100 rows."""
    pq.write_table(pa.table({"n": np.arange(2_000_000)}), tmp_path / "in.parquet", max_rows_per_page=100)
    flags = ("--output-limit", 1, "--batch-rows", 1)
    process = subprocess.Popen(command(tmp_path / "in.parquet", tmp_path / "out.orc", *flags), **options)
    while process.poll() is None and len(list(tmp_path.iterdir())) == 1:
        time.sleep(0.01)
    return process


@pytest.mark.parametrize("name", ["TERM", "HUP", "QUIT", "PIPE", "XCPU", "ALRM", "USR1", "RTMIN"])
def test_a_signal_leaves_no_file(tmp_path, name):
    number = getattr(signal, f"SIG{name}")

    def end_without_a_core_file():
        signal.signal(number, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    process = start_long_run(tmp_path, preexec_fn=end_without_a_core_file)
    process.send_signal(number)
    assert process.wait() == -number
    assert [path.name for path in tmp_path.iterdir()] == ["in.parquet"]


def test_a_long_run_shows_progress_on_a_terminal(tmp_path):
    ours, theirs = pty.openpty()
    process = start_long_run(tmp_path, stderr=theirs)
    os.close(theirs)
    shown = b""
    try:
        while b"%" not in shown:
            shown += os.read(ours, 100)
    finally:
        process.terminate()
        process.wait()
    assert re.match(rb"\r\d+ of 2000000 rows \(\d+%", shown)


@pytest.mark.parametrize(("before", "after"), [(".parquet", ".orc"), (".orc", ".parquet")])
def test_memory_is_flat_on_a_file_ten_times_larger(tmp_path, before, after):
    def peak(rows):
        limits = ("--output-limit", "1MiB", "--input-limit", "1MiB", "--batch-bytes", "1MiB", "--compression", "none")
        done = run(write_numbers(tmp_path / f"in{before}", rows), tmp_path / f"out{after}", *limits)
        return int(re.search(r"(\d+) MiB of buffers", done.stdout)[1])

    assert peak(4_000_000) <= peak(400_000) + 1
