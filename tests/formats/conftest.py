# SPDX-License-Identifier: Apache-2.0
"""CTest sets TRANSCODE to the command under test, and TRANSCODE_ON to host or device."""

import tempfile
from pathlib import Path

import pytest
from transcoding import SAMPLE, run

SKIPPED = 77


def pytest_sessionstart():
    with tempfile.TemporaryDirectory() as scratch:
        if "there is no GPU" in run(SAMPLE, Path(scratch, "out.orc")).stderr:
            pytest.exit("no GPU", returncode=SKIPPED)
