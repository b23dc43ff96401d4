"""Step through the example of Angluin's paper: an even number of 0s and of 1s."""

import lstar
import oracles

target = lstar.Dfa("01", [[1, 2], [0, 3], [3, 0], [2, 1]], [True, False, False, False])
table = lstar.ObservationTable(oracles.ExactTeacher(target))

while True:
    while not (table.is_closed() and table.is_consistent()):
        if found := table.inconsistency():
            print(f"Not consistent: {found}\n")
            table.make_consistent()
        if missing := table.unclosed():
            print(f"Not closed: S lacks the rows of {missing}\n")
            table.close()
    hypothesis = table.hypothesis()
    print(f"{table}\n\nConjecture: {hypothesis}")
    counterexample = target.separating_word(hypothesis)
    if counterexample is None:
        break
    print(f"Counterexample: {counterexample!r}\n")
    table.add_prefix(counterexample)

print("The conjecture is right.")
