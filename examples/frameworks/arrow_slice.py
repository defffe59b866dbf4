"""Hands sliced pyarrow arrays to bitspan through the C Data Interface, and checks the counts against pyarrow."""

import ctypes
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa

HERE = Path(__file__).resolve().parent
with tempfile.TemporaryDirectory() as folder:
    nvcc = [os.environ.get("CUDACXX", "nvcc"), "-std=c++17", "-arch=sm_75", "-DNDEBUG", "-shared", "-Xcompiler=-fPIC"]
    includes = [f"-I{HERE.parents[1] / 'include'}", f"-I{pa.get_include()}"]
    subprocess.run([*nvcc, *includes, str(HERE / "arrow_slice.cu"), "-o", f"{folder}/example.so"], check=True)
    library = ctypes.CDLL(f"{folder}/example.so")
library.has_gpu.restype = ctypes.c_bool
library.count_true_rows.restype = ctypes.c_int64
library.count_true_rows.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_bool]

pointer_in = ctypes.pythonapi.PyCapsule_GetPointer
pointer_in.restype = ctypes.c_void_p
pointer_in.argtypes = [ctypes.py_object, ctypes.c_char_p]

random = np.random.default_rng(1)
values, nulls = random.random((2, 1_000_000)) < [[0.5], [0.1]]
for sliced in (pa.array(values, mask=nulls)[13:999_990], pa.array(values)[5:77]):
    schema, array = sliced.__arrow_c_array__()  # The capsules keep the buffers alive.
    for use_gpu in [False, True] if library.has_gpu() else [False]:
        found = library.count_true_rows(pointer_in(schema, b"arrow_schema"), pointer_in(array, b"arrow_array"), use_gpu)
        np.testing.assert_equal(found, sliced.true_count)
        print(f"{'GPU' if use_gpu else 'CPU'}: {found} of {len(sliced)} rows from offset {sliced.offset} are true")
