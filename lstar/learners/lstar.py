"""L* (Angluin 1987), with the two ways of using a counterexample."""

from lstar.core.alphabet import Word
from lstar.learners.counterexamples import find_fault
from lstar.learners.table import ObservationTable
from lstar.models.finite import Automaton
from lstar.teacher import MembershipOracle


class Angluin:
    """The algorithm as published: every prefix of a counterexample goes into S."""

    def __init__(self, oracle: MembershipOracle) -> None:
        self.oracle = oracle
        self.table = ObservationTable(oracle)

    def hypothesis(self) -> Automaton:
        table = self.table
        # Mending either property can break the other.
        while not (table.is_closed() and table.is_consistent()):
            table.make_consistent()
            table.close()
        self._conjecture = table.hypothesis()
        return self._conjecture

    def refine(self, counterexample: Word) -> None:
        self.table.add_prefix(self.oracle.alphabet.decode(counterexample))

    def add_symbol(self) -> None:
        self.table.add_symbol()


class LStar(Angluin):
    """Rivest and Schapire's variant: one suffix of a counterexample goes into E.

    S then only ever gains rows that are new, so the table is always consistent.
    """

    def refine(self, counterexample: Word) -> None:
        states = self._conjecture.path(counterexample)
        predicted = self._conjecture.trace(counterexample)[-1]
        fault = find_fault(self.oracle, self.table.access_word, counterexample, states, predicted)
        self.table.add_suffix(self.oracle.alphabet.decode(fault.suffix))
