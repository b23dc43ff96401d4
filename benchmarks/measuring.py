"""The wall time and peak memory of a command."""

import subprocess
import sys
import tempfile
from pathlib import Path

# A child's peak is never below its parent's, so a bare interpreter stands between us and it.
_LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as report:
    print(time.perf_counter() - started, usage.ru_maxrss >> 10, file=report)
sys.exit(os.waitstatus_to_exitcode(status))
"""


def measured(argv, **options):
    """The exit status, seconds and MB. The options are those of `subprocess.run`."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report")
        done = subprocess.run([sys.executable, "-S", "-c", _LAUNCHER, report, *argv], **options)
        seconds, peak = report.read_text().split()
    return done.returncode, float(seconds), int(peak)
