import math

import pytest
from hypothesis import given
from machines import behaviour, even_even, machines, nerode_dfa, random_machine

import lstar
import oracles
from lstar.errors import InputError

EVEN_EVEN = nerode_dfa(even_even, "01", 2)


class AsInThePaper:
    alphabet = "01"
    member = staticmethod(even_even)

    def counterexample(self, hypothesis):
        return next((w for w in ["11", "011"] if hypothesis.accepts(w) != even_even(w)), None)


def test_the_run_in_angluins_paper():
    rounds = list(lstar.rounds(AsInThePaper(), "angluin"))
    assert [r.counterexample for r in rounds] == [None, "11", "011"]
    assert [r.hypothesis.size for r in rounds] == [2, 3, 4]
    assert [r.table.S for r in rounds] == [
        ["", "0"],
        ["", "0", "1", "11"],
        ["", "0", "1", "11", "01", "011"],
    ]
    assert [r.table.E for r in rounds] == [[""], ["", "0"], ["", "0", "1"]]
    assert rounds[-1].hypothesis.equivalent(EVEN_EVEN)


def test_stepping_by_hand():
    table = lstar.ObservationTable(AsInThePaper())
    assert table.unclosed() == ["0", "1"]
    with pytest.raises(InputError, match="not closed"):
        table.hypothesis()
    table.close()
    assert table.hypothesis().size == 2
    table.add_prefix("11")
    assert table.is_closed()
    assert table.inconsistency() == ("0", "1", "0", "")
    with pytest.raises(InputError, match="not consistent"):
        table.hypothesis()
    table.make_consistent()
    assert table.row("0") == (False, True)
    assert str(table).splitlines() == [
        "T   | ε  0",
        "----+-----",
        "ε   | 1  0",
        "0   | 0  1",
        "1   | 0  0",
        "11  | 1  0",
        "----+-----",
        "00  | 1  0",
        "01  | 0  0",
        "10  | 0  0",
        "110 | 0  1",
        "111 | 0  0",
    ]


@pytest.mark.parametrize("learner", ["angluin", "lstar"])
@given(target=machines())
def test_every_conjectured_table_meets_the_definitions(learner, target):
    for current in lstar.rounds(oracles.ExactTeacher(target), learner):
        table = current.table
        for (prefix, suffix), output in table.T.items():
            truth = behaviour(target, prefix + suffix)
            assert output == (truth if isinstance(target, lstar.Dfa) else truth[-1])
        assert all(word[:-1] in table.S for word in table.S)
        rows = {table.row(word) for word in table.S}
        assert len(rows) == current.hypothesis.size
        steps = {(table.row(s), a, table.row(s + a)) for s in table.S for a in target.alphabet}
        assert {after for _, _, after in steps} <= rows
        assert len(steps) == len(rows) * len(target.alphabet)


def test_rivest_schapire_stays_within_its_query_bound():
    target = random_machine(lstar.Dfa, 200, 4, 0).minimize()
    *_, last = run = lstar.rounds(oracles.ExactTeacher(target), "lstar")
    rows, columns = 1 + target.size * 4, len(last.table.E)
    assert len(last.table.S) == target.size
    analysis = columns * (3 + math.log2(2 * target.size))
    assert rows * columns <= run.result.cost.calls <= rows * columns + analysis
