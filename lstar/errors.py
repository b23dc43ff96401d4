"""Every error that lstar raises on purpose."""

from lstar.core.result import Result


class LstarError(Exception):
    """Base of all errors. If one ends a run, `result` holds the last hypothesis and the cost."""

    result: Result | None = None


class InputError(LstarError, ValueError):
    """An argument makes no sense: a bad ε, a symbol outside the alphabet, a ragged table."""


class UnsupportedError(InputError):
    """This kind of model lacks the operation."""


class FormatError(LstarError, ValueError):
    """A file cannot be read or written."""


class TooLargeError(LstarError):
    """The job is past a stated limit of size."""


class MissingExtraError(LstarError, ImportError):
    """An optional library is not installed."""


class NoFitError(LstarError, ValueError):
    """No member of a concept class fits the examples; `example` is the index of a misfit."""

    def __init__(self, message: str, example: int | None = None) -> None:
        super().__init__(message)
        self.example = example


class TeacherError(LstarError):
    """A teacher broke its contract, for example with a false counterexample."""


class BoxError(LstarError):
    """The black box gave no usable answer for `word`."""

    def __init__(self, message: str, word: object = None) -> None:
        super().__init__(message)
        self.word = word


class FlakyError(BoxError):
    """The black box gave different `answers` for `word`."""

    answers: tuple[object, object]


class CacheError(LstarError):
    """A cache file is unusable, or belongs to another black box."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run. It still stops the program, but carries the result so far."""

    result: Result | None = None
