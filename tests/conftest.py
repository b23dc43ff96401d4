import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from lstar.cli import main

settings.register_profile("quick", max_examples=60, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture
def shared():
    """Public data that is not part of the project. Tests that need it skip without it."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "boxes.json").exists():
        pytest.skip("no shared data beside the checkout")
    return folder


@pytest.fixture
def command(tmp_path):
    """Run the real command in an empty folder."""

    def run(*arguments, wait=True, **options):
        argv = [sys.executable, "-P", "-m", "lstar", *map(str, arguments)]
        environment = os.environ | {"TMPDIR": str(tmp_path)}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
        if wait:
            return subprocess.run(argv, cwd=tmp_path, env=environment, timeout=120, **pipes)
        return subprocess.Popen(argv, cwd=tmp_path, env=environment, **pipes)

    return run


@pytest.fixture
def command_here(tmp_path, monkeypatch, capsys):
    """Run the command in this process, which is quicker where nothing depends on the process."""

    def run(*arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", ["lstar", *map(str, arguments)])
        monkeypatch.setattr(sys, "path", sys.path[:])
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
        handlers = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGHUP)}
        try:
            with pytest.raises(SystemExit) as ending:
                main()
        finally:
            sys.modules.pop("mybox", None)
            for number, handler in handlers.items():
                signal.signal(number, handler)
        return subprocess.CompletedProcess(arguments, ending.value.code, *capsys.readouterr())

    return run
