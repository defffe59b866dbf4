# SPDX-License-Identifier: Apache-2.0
"""Runs orc_probe, which CTest names in ORC_PROBE."""

import os
import subprocess


def probe(*words):
    done = subprocess.run([os.environ["ORC_PROBE"], *map(str, words)], capture_output=True, errors="replace")
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()
