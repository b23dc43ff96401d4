"""All that files, pictures, results and commands know of a model."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable, Iterable, Sequence
from typing import Any, ClassVar, Self

from lstar.core.alphabet import Alphabet, Symbols, brief
from lstar.core.result import counted
from lstar.core.values import to_plain
from lstar.errors import FormatError, TooLargeError, UnsupportedError
from lstar.render.labels import SetLabels, output_label
from lstar.render.layout import draw, inline
from lstar.render.picture import Picture

_NOTEBOOK_SECONDS = 10  # displaying a value should not hold up a notebook for longer


class Model(ABC):
    """A new kind writes the abstract members, and is listed in `lstar.models.kinds`."""

    alphabet: Alphabet
    name: ClassVar[str]
    """The kind, as a sentence spells it."""
    key: ClassVar[str]
    """The kind, as files and options spell it."""
    unit: ClassVar[str] = "state"
    """What `size` counts."""
    answer_key: ClassVar[str] = "output"
    """What JSON reports call the answer for a word."""
    versions: ClassVar[tuple[int, ...]] = (1,)
    """The versions of the file format that `from_data` reads."""
    drawn_fields: ClassVar[tuple[str, ...]] = ()
    """The fields of `to_data` that our DOT holds as a transition table, and not in its header."""

    @property
    @abstractmethod
    def size(self) -> int: ...

    @abstractmethod
    def answers(self, words: Sequence[Symbols]) -> list[Hashable]:
        """Run each word."""

    @abstractmethod
    def to_data(self) -> dict[str, Any]:
        """JSON values for all but the kind and the alphabet, with "version" if that is not 1."""

    @classmethod
    @abstractmethod
    def from_data(cls, alphabet: Alphabet, data: dict[str, Any]) -> Model:
        """The inverse of `to_data`. The data come from a file, so they must be checked."""

    @abstractmethod
    def picture(
        self, show_dead: bool = False, around: Iterable[int] | None = None, exact: bool = False
    ) -> Picture:
        """The diagram, with the options of `lstar.save`. If `exact`, it carries `drawn_fields`."""

    def answer_text(self, answer: Any) -> str:
        return output_label(answer)

    def storable(self) -> Self:
        """The model with stand-ins for any values that a file could not tell apart."""
        return self

    def describe(self, briefly: bool = False) -> str:
        over = "" if briefly else f" over {counted(len(self.alphabet), 'symbol')}"
        return f"a {self.name} with {counted(self.size, self.unit)}{over}."

    def facts(self) -> dict[str, Any]:
        """How every report in JSON begins."""
        return {"kind": self.key, f"{self.unit}s": self.size, "symbols": len(self.alphabet)}

    def details(self) -> tuple[dict[str, str], dict[str, Any]]:
        """A fuller account, which may take time: as headings with text, and as JSON values."""
        fields = {"Model": self.describe(), "Alphabet": SetLabels(self.alphabet).whole()}
        return fields, self.facts() | {"alphabet": to_plain(tuple(self.alphabet))}

    def _repr_svg_(self) -> str | None:
        """None for a model so large that its `repr` serves better."""
        try:
            return inline(draw("svg", self.picture(), _NOTEBOOK_SECONDS).decode())
        except TooLargeError:
            return None

    # Optional operations.

    def minimize(self) -> Self:
        raise UnsupportedError(f"a {self.name} cannot be minimised")

    def differences(self, other: Any, count: int = 3) -> Sequence[tuple[Symbols, Any, Any]]:
        """Short words with different answers, each with this model's and the other's."""
        raise UnsupportedError(f"a {self.name} cannot be compared")

    def complement(self) -> Model:
        raise UnsupportedError(f"a {self.name} has no complement")

    def sample(
        self, count: int, lengths: int | range | None = None, seed: int | None = None
    ) -> list[Symbols]:
        raise UnsupportedError(f"a {self.name} cannot be sampled")

    def covering_words(self) -> list[Symbols]:
        raise UnsupportedError(f"a {self.name} has no test suite")

    def avoiding(self, symbols: Collection[Hashable]) -> Self:
        """The model without these symbols, if it can do without them; or else itself."""
        return self


def required(data: dict[str, Any], name: str, expected: type) -> Any:
    """A field of a model's file."""
    if name not in data:
        raise FormatError(f'"{name}" is missing')
    if type(data[name]) is not expected:
        raise FormatError(f'"{name}" must be {expected.__name__}, not {brief(data[name])}')
    return data[name]
