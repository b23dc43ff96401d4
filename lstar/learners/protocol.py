"""What a learner is."""

from collections.abc import Callable
from typing import Protocol, TypeAlias

from lstar.core.alphabet import Word
from lstar.models.finite import Automaton
from lstar.teacher import MembershipOracle


class Learner(Protocol):
    def hypothesis(self) -> Automaton:
        """Ask whatever is still needed, and conjecture a machine."""

    def refine(self, counterexample: Word) -> None:
        """Take in a word whose output the last hypothesis got wrong.

        The next hypothesis must be larger, or right on the word. The loop hands the same word
        back for as long as it stays wrong.
        """


LearnerFactory: TypeAlias = Callable[[MembershipOracle], Learner]
