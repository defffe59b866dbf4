# SPDX-License-Identifier: Apache-2.0
"""Chunks through the Arrow C Device interface: to pyarrow on the CPU, and to CuPy on the GPU."""

import ctypes
import os
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pyarrow import orc
from random_tables import PARQUET_LEAVES, SHARED_LEAVES, random_table
from transcoding import assert_same

ON_GPU = os.environ["TRANSCODE_ON"] == "device"
MICRO, NANO = 1, 2
on_cpu = pytest.mark.skipif(ON_GPU, reason="pyarrow reads host memory")
bridge = ctypes.CDLL(Path(os.environ["TRANSCODE"]).with_name("libarrow_bridge.so"))
bridge.read_chunks.restype = ctypes.c_char_p


class Array(ctypes.Structure):
    pass


Array._fields_ = [
    *((name, ctypes.c_int64) for name in ("length", "null_count", "offset", "n_buffers", "n_children")),
    ("buffers", ctypes.POINTER(ctypes.c_void_p)),
    ("children", ctypes.POINTER(ctypes.POINTER(Array))),
    ("rest", ctypes.c_void_p * 3),
    ("device_id", ctypes.c_int64),
    ("device_type", ctypes.c_int32),
]


def each_chunk(path, use, first_row=0, wide_unit=NANO):
    results = []
    take = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 3)(lambda *addresses: results.append(use(*addresses)))
    if error := bridge.read_chunks(bytes(path), ON_GPU, ctypes.c_int64(first_row), wide_unit, take):
        raise ValueError(error.decode())
    return results


def imported(path, **options):
    chunks = each_chunk(path, lambda schema, array, _: pa.RecordBatch._import_from_c_device(array, schema), **options)
    table = pa.Table.from_batches(chunks)
    table.validate(full=True)
    return table


@on_cpu
@pytest.mark.parametrize("seed", range(12))
def test_random_tables(tmp_path, seed):
    rng = np.random.default_rng([4, seed])
    table = random_table(rng, 12_000, SHARED_LEAVES + PARQUET_LEAVES * (seed % 2), columns=8)
    (pq if seed % 2 else orc).write_table(table, tmp_path / "in")
    assert_same(imported(tmp_path / "in", first_row=seed * 7), table.slice(seed * 7))
    assert bridge.bytes_in_use(False) == 0


@on_cpu
def test_types_are_arrows_own(tmp_path):
    kinds = [kind for kind in SHARED_LEAVES + PARQUET_LEAVES if kind not in (pa.string(), pa.binary())]
    kinds += [pa.null(), pa.large_string(), pa.large_binary(), pa.large_list(pa.int8()), pa.map_(pa.int8(), pa.bool_())]
    table = pa.table({str(i): pa.nulls(3, kind) for i, kind in enumerate(kinds)})
    pq.write_table(table, tmp_path / "in")
    assert imported(tmp_path / "in").schema.types == kinds


@on_cpu
def test_a_wide_time_is_exact_or_refused(tmp_path):
    table = pa.table({"t": pa.array([253_402_214_400_000_001, None], pa.timestamp("us"))})  # In the year 9999.
    pq.write_table(table, tmp_path / "in", use_deprecated_int96_timestamps=True)
    assert imported(tmp_path / "in", wide_unit=MICRO).equals(table)
    with pytest.raises(ValueError, match="column 't': a time does not fit"):
        imported(tmp_path / "in")


def fetched(address, dtype, size):
    if not ON_GPU:
        return np.frombuffer(ctypes.string_at(address, size * np.dtype(dtype).itemsize), dtype)
    import cupy

    memory = cupy.cuda.UnownedMemory(address, size * np.dtype(dtype).itemsize, None)
    return cupy.ndarray(size, dtype, cupy.cuda.MemoryPointer(memory, 0)).get()


def test_buffers_are_shared_on_either_side(tmp_path):
    if ON_GPU:
        pytest.importorskip("cupy")
    pq.write_table(pa.table({"n": [5, None, 7], "lists": [[1], [], [2, 3]]}), tmp_path / "in")

    def look(_, address, own_values):
        batch = Array.from_address(address)
        numbers, lists = batch.children[0].contents, batch.children[1].contents
        return [
            (batch.device_type, batch.length, numbers.buffers[1] == own_values),
            fetched(numbers.buffers[0], np.uint8, 1)[0] & 7,
            fetched(numbers.buffers[1], np.int64, 3)[::2].tolist(),
            fetched(lists.buffers[1], np.int64, 4).tolist(),
            fetched(lists.children[0].contents.buffers[1], np.int64, 3).tolist(),
        ]

    assert each_chunk(tmp_path / "in", look) == [[(2 if ON_GPU else 1, 3, True), 5, [5, 7], [0, 1, 1, 3], [1, 2, 3]]]
