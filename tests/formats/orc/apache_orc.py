# SPDX-License-Identifier: Apache-2.0
"""Runs orc_probe, which CTest names in ORC_PROBE."""

import os
import subprocess


def probe(*words):
    command = [os.environ["ORC_PROBE"], *map(str, words)]
    done = subprocess.run(command, capture_output=True, errors="replace", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()
