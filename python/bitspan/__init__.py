"""The headers and the CMake package of bitspan, for code that is compiled from Python."""

from pathlib import Path

__all__ = ["get_cmake_dir", "get_include"]


def get_include() -> str:
    """The folder to put on a compiler's include path, for `#include <bitspan/bitspan.cuh>`."""
    return str(Path(__file__).parent / "include")


def get_cmake_dir() -> str:
    """The value of `bitspan_DIR` with which `find_package(bitspan)` finds this copy."""
    return str(Path(__file__).parent / "share" / "cmake" / "bitspan")
