"""Run the Graphviz that pygraphviz carries, in a process of its own.

In this process it could not be interrupted, would print its errors and font warnings straight to
standard error, and would keep its parser's state from one broken file to the next.
"""

import subprocess
import sys
from pathlib import Path

from lstar.errors import FormatError, TooLargeError

_CHILD = Path(__file__).with_name("_graphviz_child.py")


def run_graphviz(dot: str, arguments: list[str], seconds: float) -> bytes:
    try:
        return subprocess.run(
            [sys.executable, "-P", _CHILD, *arguments],
            input=dot.encode(),
            capture_output=True,
            timeout=seconds,
            check=True,
        ).stdout
    except subprocess.TimeoutExpired:
        raise TooLargeError(f"the graph is too large: Graphviz took over {seconds:g} s") from None
    except subprocess.CalledProcessError as error:
        lines = error.stderr.decode(errors="replace").splitlines()
        errors = [line.removeprefix("Error: ") for line in lines if line.startswith("Error: ")]
        cause = next(iter(errors or lines[-1:]), "there is no graph")
        raise FormatError(f"Graphviz reports: {cause}") from None
