"""Exit statuses and error lines, alike for all commands."""

import sys
from enum import IntEnum

from lstar.cli.streams import discard
from lstar.errors import BoxError, LstarError, NoFitError, TeacherError


class Status(IntEnum):
    DONE = 0
    NO = 1  # the answer: the models differ, no member fits, the points are not shattered
    BAD_INPUT = 2
    LIMIT = 3
    NOTHING_ACCEPTED = 4
    BOX_FAILED = 5
    INTERRUPTED = 130


def status_of(error: LstarError) -> Status:
    if isinstance(error, NoFitError):
        return Status.NO
    return Status.BOX_FAILED if isinstance(error, BoxError | TeacherError) else Status.BAD_INPUT


def complain(message: str) -> None:
    """One line, with no control character of a black box's making left to reach the terminal."""
    line = " ".join(message.splitlines())
    shown = (c if c.isprintable() else c.encode("unicode_escape").decode() for c in line)
    try:
        print(f"lstar: {''.join(shown)}", file=sys.stderr, flush=True)
    except OSError:  # the status must still tell
        discard(sys.stderr.fileno())
