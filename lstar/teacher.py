"""What a teacher is: `Teacher` for users to write, `Oracle` for the loop to call."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Protocol

from lstar.core.alphabet import Alphabet, Codebook, Integers, Symbols, Word, brief
from lstar.core.budget import Budget
from lstar.core.observations import ObservationTree
from lstar.core.prefixes import PrefixTree
from lstar.core.result import Guarantee
from lstar.errors import InputError, LstarError, TeacherError
from lstar.models.finite import Automaton, Dfa


class Teacher(Protocol):
    """Angluin's minimally adequate teacher, in the user's own symbols.

    It teaches a DFA, unless it has an attribute `kind` set to `Moore` or `Mealy`.
    """

    @property
    def alphabet(self) -> Iterable[Hashable]: ...

    def member(self, word: Any) -> Any:
        """Truthy if accepted. For Moore, the word's output; for Mealy, one output per symbol."""

    def counterexample(self, hypothesis: Any) -> Symbols | Guarantee | None:
        """A word that the hypothesis gets wrong; failing that None, or what was established."""


class Restart(LstarError):
    """An oracle has revised what it said earlier, so the learner must start again."""

    def __str__(self) -> str:
        return "the teacher revised its earlier answers, or their kind; start a new table"


class MembershipOracle(Protocol):
    """A target as learners see it: it answers encoded words, in batches, within a budget."""

    alphabet: Alphabet
    kind: type[Automaton]
    budget: Budget
    tree: ObservationTree | None = None
    """All that the oracle has seen, if it keeps that as a tree that a learner may read."""

    def traces(self, words: Sequence[Word]) -> Sequence[tuple[Hashable, ...]]:
        """What the target shows for each word, in the form of `Automaton.trace`."""

    def ask(self, words: Sequence[Word]) -> Sequence[Hashable]:
        """The target's output for each word."""
        return [trace[-1] for trace in self.traces(words)]

    def ask_table(
        self, tree: PrefixTree, nodes: range, suffixes: Sequence[Word], codebook: Codebook
    ) -> Integers:
        """The output codes of a block: these nodes' words × these suffixes."""
        words = [prefix + suffix for prefix in map(tree.word, nodes) for suffix in suffixes]
        return codebook.encode(self.ask(words)).reshape(len(nodes), len(suffixes))

    def ask_between(self, before: Word, symbols: Sequence[int], after: Word) -> Sequence[Hashable]:
        """The output for each of several symbols in one place."""
        return self.ask([(*before, symbol, *after) for symbol in symbols])


class Oracle(MembershipOracle, Protocol):
    """A teacher as the loop sees it: it answers equivalence queries too.

    Subclass it and write `traces` and `test`; override the rest where there is a faster way.
    """

    learner: str | Callable[[MembershipOracle], Any] = "lstar"
    """The learner that suits this teacher, used unless the user names another."""
    groups_symbols: bool = False
    """Whether the learner should see only one symbol of each group that behaves alike."""

    def test(self, hypothesis: Automaton) -> Word | Guarantee:
        """A counterexample, or what it means that there was none."""

    def model(self, hypothesis: Automaton) -> Automaton:
        """The result for the last hypothesis, with whatever the teacher has found besides."""
        return hypothesis.minimize()

    def notes(self) -> tuple[str, ...]:
        """Anything else that the user should hear about the run."""
        return ()

    def begin(self, budget: Budget) -> None:
        """A run starts."""
        self.budget = budget

    def end(self) -> None:
        """The run is over, however it ended: release workers, processes and files."""
        return


def as_oracle(teacher: Teacher | MembershipOracle) -> Oracle:
    needs = ("alphabet", "member", "counterexample")
    anything: Any = teacher
    if hasattr(teacher, "ask_table"):
        oracle: Oracle = anything
        return oracle
    if missing := [name for name in needs if not hasattr(teacher, name)]:
        raise InputError(
            f"{brief(teacher)} is not a teacher: it has no {' or '.join(missing)}. "
            "The teachers in `oracles` wrap a function or an automaton"
        )
    return _PlainOracle(anything)


class _PlainOracle(Oracle):
    """A user's `Teacher`, asked no word twice."""

    def __init__(self, teacher: Teacher) -> None:
        self.alphabet = Alphabet(teacher.alphabet)
        self.kind = getattr(teacher, "kind", Dfa)
        if self.kind not in Automaton.__subclasses__():
            raise InputError(f"kind must be lstar.Dfa, Moore or Mealy, not {brief(self.kind)}")
        self.budget = Budget()
        self._teacher = teacher
        self._known: dict[Word, tuple[Hashable, ...]] = {}

    def traces(self, words: Sequence[Word]) -> list[tuple[Hashable, ...]]:
        for word in words:
            if word not in self._known:
                self.budget.spend(1)
                self._known[word] = self._trace(word)
        return [self._known[word] for word in words]

    def _trace(self, word: Word) -> tuple[Hashable, ...]:
        answer = self._teacher.member(self.alphabet.decode(word))
        if not self.kind.lag:
            return (bool(answer) if self.kind is Dfa else answer,)
        if isinstance(answer, Iterable) and len(trace := tuple(answer)) == len(word):
            return trace
        raise TeacherError(
            f"a Mealy teacher gives one output per symbol, but for {self.alphabet.quote(word)} "
            f"it gave {brief(answer)}"
        )

    def test(self, hypothesis: Automaton) -> Word | Guarantee:
        verdict = self._teacher.counterexample(hypothesis)
        if verdict is None:
            return Guarantee()
        if isinstance(verdict, Guarantee):
            return verdict
        try:
            return self.alphabet.encode(verdict, "the counterexample")
        except InputError as error:
            raise TeacherError(str(error)) from None
