import random
import time
from contextlib import suppress
from itertools import product

import pytest
from hypothesis import given
from machines import chain, machines, minimal_size, random_machine, same

import lstar
import oracles
from lstar.errors import BoxError, CacheError, FlakyError, InputError, Interrupted, TooLargeError
from lstar.learners import LEARNERS
from oracles.conformance.suites import complete_suite

TARGET = random_machine(lstar.Mealy, 15, 3, 1, rarity=0.7).minimize()


class Simulated:
    def __init__(self, machine=TARGET, fault=None):
        self.machine, self.fault = machine, fault or (lambda output: output)
        self.resets = self.steps = self.closed = 0

    def reset(self):
        self.resets += 1
        self.state = 0

    def step(self, symbol):
        self.steps += 1
        step = self.state, self.machine.alphabet.index(symbol)
        self.state = self.machine.transitions[step]
        return self.fault(self.machine.outputs[step])

    def close(self):
        self.closed += 1


def teacher(system, alphabet=TARGET.alphabet, **options):
    return oracles.SystemTeacher(system, alphabet, **{"effort": 0.1} | options)


@pytest.mark.parametrize("learner", list(LEARNERS))
def test_every_learner_and_the_cost_as_the_system_counts_it(learner):
    system = Simulated()
    result = lstar.learn(teacher(system), learner)
    assert same(result.automaton, TARGET)
    assert result.cost.rounds <= TARGET.size
    assert (result.cost.calls, result.cost.steps) == (system.resets, system.steps)
    assert result.guarantee.draws == 528
    assert system.closed == 1


@given(machines(lstar.Mealy, most_states=5))
def test_a_complete_suite_learns_whatever_is_within_its_bound(target):
    options = {"effort": 0, "extra_states": target.size - 1}
    result = lstar.learn(teacher(Simulated(target), target.alphabet, **options))
    assert same(result.automaton, target)
    assert f"unless the system has more than {target.size - 1} extra state" in str(result)


def all_machines(states, outputs=2):
    cells = 2 * states
    for targets in product(range(states), repeat=cells):
        for shown in product(range(outputs), repeat=cells):
            yield targets, shown


def passes(tests, targets, shown):
    for word, trace in tests:
        state = 0
        for symbol, output in zip(word, trace, strict=True):
            if shown[2 * state + symbol] != output:
                return False
            state = targets[2 * state + symbol]
    return True


def as_mealy(targets, shown):
    rows = range(0, len(targets), 2)
    return lstar.Mealy("ab", [targets[i : i + 2] for i in rows], [shown[i : i + 2] for i in rows])


def suite_of(machine, extra, partial):
    return [(word, machine.trace(word)) for word in complete_suite(machine, extra, partial)]


@pytest.mark.parametrize("partial", [False, True])
@pytest.mark.parametrize(("states", "extra"), [(1, 2), (2, 1), (3, 0)])
def test_no_machine_within_the_bound_passes_unless_it_is_equivalent(partial, states, extra):
    rng = random.Random(states)
    everything = list(all_machines(3))
    small = [as_mealy(*tables) for tables in rng.choices(list(all_machines(states)), k=40)]
    for hypothesis in [m.minimize() for m in small if minimal_size(m) == states][:5]:
        tests = suite_of(hypothesis, extra, partial)
        survivors = [as_mealy(*tables) for tables in everything if passes(tests, *tables)]
        assert survivors
        assert all(
            same(survivor, hypothesis) for survivor in survivors[:: 1 + len(survivors) // 4000]
        )


@pytest.mark.parametrize("partial", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_every_mutant_with_one_more_state_is_killed(partial, seed):
    """One transition is led to a new state with every possible row."""
    hypothesis = random_machine(lstar.Mealy, 6, 2, seed, outputs=2, rarity=0.4).minimize()
    size, tests = hypothesis.size, suite_of(hypothesis, 1, partial)
    too_short, escaped = suite_of(hypothesis, 0, partial), 0
    shown = hypothesis.outputs.ravel().tolist()
    for cell in range(2 * size):
        targets = hypothesis.transitions.ravel().tolist()
        targets[cell] = size
        for row, outputs in product(
            product(range(size + 1), repeat=2), product([None, "x"], repeat=2)
        ):
            mutant = [*targets, *row], [*shown, *outputs]
            if passes(too_short, *mutant) or passes(tests, *mutant):
                differs = not same(as_mealy(*mutant), hypothesis)
                assert passes(tests, *mutant) != differs
                escaped += differs
    assert escaped, "the suite for no extra states should not have been enough"


def test_wp_is_smaller_than_w_and_a_huge_suite_is_refused():
    assert len(suite_of(TARGET, 1, True)) < len(suite_of(TARGET, 1, False))
    with pytest.raises(TooLargeError):
        lstar.learn(teacher(Simulated(), extra_states=40))


@pytest.mark.parametrize("states", [12, 65])
def test_a_counter_is_found_by_default(states):
    target = chain(lstar.Mealy, states)
    assert same(lstar.learn(oracles.SystemTeacher(Simulated(target), "ab")).automaton, target)


def combination_lock(code):
    steps = [[i + 1 if a == code[i] else 0 for a in "abcd"] for i in range(len(code))]
    return lstar.Mealy("abcd", [*steps, [0] * 4], [[0] * 4] * len(code) + [[1] * 4])


def test_an_earlier_model_leads_to_what_testing_would_miss():
    old = combination_lock("abdcadbbca")
    new = lstar.Mealy("abcd", old.transitions, [*old.outputs[:-1], [1, 2, 1, 1]])
    assert lstar.learn(teacher(Simulated(new), "abcd")).automaton.size == 1
    assert same(lstar.learn(teacher(Simulated(new), "abcd", initial=old)).automaton, new)


def test_an_earlier_model_makes_the_first_hypothesis_right():
    first = next(lstar.rounds(teacher(Simulated(), initial=TARGET)))
    assert same(first.hypothesis, TARGET)


@pytest.mark.parametrize("symbols", [2, 3, 5])
def test_a_wrong_earlier_model_does_no_harm(symbols):
    wrong = random_machine(lstar.Mealy, 40, symbols, 9)
    assert same(lstar.learn(teacher(Simulated(), initial=wrong)).automaton, TARGET)


def test_workers_have_a_system_each_and_give_the_same_run():
    made = []

    def make():
        made.append(Simulated(fault=lambda output: time.sleep(0) or output))
        return made[-1]

    alone, together = teacher(Simulated), teacher(make, workers=3)
    assert lstar.learn(alone).automaton == lstar.learn(together).automaton
    assert alone.remembered() == together.remembered()
    assert 1 < len(made) <= 3
    assert all(system.closed == 1 for system in made)


@pytest.mark.parametrize("limit", [0, 20, 200])
def test_max_queries_limits_the_resets(limit):
    system = Simulated()
    assert lstar.learn(teacher(system), max_queries=limit).stop == "max_queries"
    assert system.resets <= limit
    assert system.closed == 1


@pytest.mark.parametrize(
    ("fault", "raised"), [(OSError, BoxError), (KeyboardInterrupt, Interrupted)]
)
def test_clean_up_runs_after_a_fault_and_the_run_can_go_on(fault, raised):
    def fail_once(output):
        if system.steps == 400:
            raise fault
        return output

    same_teacher = teacher(system := Simulated(fault=fail_once))
    with pytest.raises(raised):
        lstar.learn(same_teacher)
    assert system.closed == 1
    assert same(lstar.learn(same_teacher).automaton, TARGET)


@pytest.mark.parametrize("workers", [1, 2])
def test_the_timeout_is_for_each_step(workers):
    def slow():
        return Simulated(fault=lambda output: time.sleep(0.05) or output)

    patient = teacher(slow, timeout=0.5, workers=workers)
    assert len(patient.traces([(0,) * 14])[0]) == 14
    patient.end()
    hanging = teacher(
        lambda: Simulated(fault=lambda _: time.sleep(3)), timeout=0.1, workers=workers
    )
    with pytest.raises(BoxError, match="no answer within"):
        lstar.learn(hanging)


def noisy(seed, chance=1 / 500):
    rng = random.Random(seed)
    return Simulated(fault=lambda output: "noise" if rng.random() < chance else output)


@pytest.mark.parametrize("seed", range(10))
def test_non_determinism_is_reported_with_the_step_that_differs(seed):
    with pytest.raises(FlakyError, match="not deterministic") as caught:
        lstar.learn(teacher(noisy(seed)))
    first, second = caught.value.answers
    assert first != second
    assert TARGET.run(caught.value.word) in (first, second)
    assert first[:-1] == second[:-1]
    assert f"at step {len(first)}," in str(caught.value)
    assert f"it gave {first[-1]!r}, and then {second[-1]!r}" in str(caught.value)


def lying(target, moment):
    """Wrong at one step, with an output that the target gives elsewhere if it has one."""
    outputs = [*dict.fromkeys(target.outputs.ravel().tolist())]

    def fault(output):
        if system.steps != moment:
            return output
        return outputs[outputs.index(output) - 1] if len(outputs) > 1 else "lie"

    system = Simulated(target, fault)
    return system


@pytest.mark.parametrize(
    ("target", "learner", "options"),
    [
        (lstar.Mealy("a", [[1], [0]], [[0], [1]]), "lsharp", {"epsilon": 0.3}),
        (lstar.Mealy("a", [[0]], [[0]]), "lsharp", {"extra_states": 3}),
        (chain(lstar.Mealy, 4), "ttt", {"epsilon": 0.3}),
        (random_machine(lstar.Mealy, 6, 2, 3, outputs=2, rarity=0.4), "lstar", {"epsilon": 0.3}),
    ],
)
def test_one_lie_at_any_step_gives_the_right_model_or_names_its_word(target, learner, options):
    def learn(system):
        return lstar.learn(teacher(system, target.alphabet, effort=0, **options), learner)

    honest, errors = Simulated(target), []
    assert same(learn(honest).automaton, target)
    for moment in range(1, honest.steps + 1):
        try:
            assert same(learn(lying(target, moment)).automaton, target), moment
        except FlakyError as error:
            errors.append(error)
    assert errors
    assert all(target.run(error.word) in error.answers for error in errors)


def test_a_lie_in_the_cache_does_not_become_part_of_the_next_model(tmp_path):
    target = chain(lstar.Mealy, 3)
    for moment in range(1, 40, 3):
        options = {"effort": 0, "epsilon": 0.3, "cache": tmp_path / f"{moment}.db"}
        for system in (lying(target, moment), Simulated(target)):
            with suppress(FlakyError, CacheError):
                assert same(lstar.learn(teacher(system, "ab", **options)).automaton, target)


def test_a_lie_deep_in_a_long_run_is_named_briefly():
    with pytest.raises(FlakyError, match=r"step 250, the last of \('a' × 250\)") as caught:
        lstar.learn(teacher(lying(lstar.Mealy("a", [[0]], [[0]]), 250), "a", effort=1))
    assert len(str(caught.value)) < 300


@pytest.mark.parametrize(("votes", "chance"), [(9, 0.02), (2, 0.1)])
def test_votes_are_by_step_so_that_long_runs_settle(votes, chance):
    target, rng = chain(lstar.Mealy, 3), random.Random(1)
    system = Simulated(target, lambda output: "noise" if rng.random() < chance else output)
    assert same(lstar.learn(teacher(system, "ab", effort=1, votes=votes)).automaton, target)


def test_a_system_that_tosses_a_coin_is_not_voted_into_a_model():
    rng = random.Random(0)
    system = Simulated(fault=lambda output: rng.choice("xy") if output == "x" else output)
    with pytest.raises(FlakyError, match="not deterministic") as caught:
        lstar.learn(teacher(system, votes=3), max_queries=20_000)
    assert {trace[-1] for trace in caught.value.answers} == {"x", "y"}


@pytest.mark.parametrize(("votes", "chance"), [(3, 1 / 500), (2, 1 / 500), (3, 1 / 150)])
@pytest.mark.parametrize("seed", range(3))
def test_votes_give_the_right_model(votes, chance, seed):
    assert same(lstar.learn(teacher(noisy(seed, chance), votes=votes)).automaton, TARGET)


def test_the_cache_resumes_and_notices_another_system(tmp_path):
    whole = teacher(Simulated())
    lstar.learn(whole)
    cache = tmp_path / "c.db"
    assert not lstar.learn(teacher(Simulated(), cache=cache), max_queries=150).passed
    resumed = teacher(Simulated(), cache=cache)
    assert same(lstar.learn(resumed).automaton, TARGET)
    assert resumed.remembered() == whole.remembered()
    replayed = lstar.learn(teacher(Simulated(), cache=cache)).cost
    assert replayed.calls == replayed.checks <= 32
    with pytest.raises(CacheError, match="now answers"):
        lstar.learn(teacher(Simulated(random_machine(lstar.Mealy, 5, 3, 2)), cache=cache))


def test_outputs_that_never_repeat_end_the_run():
    class Numbering(Simulated):
        def step(self, symbol):
            self.state += 1
            return self.state

    result = lstar.learn(teacher(Numbering, "a"), max_states=30)
    assert result.stop == "max_states"
    assert "If outputs hold counters" in result.reason


def test_closing_is_under_the_timeout():
    system = Simulated()
    system.close = lambda: time.sleep(60)
    with pytest.raises(BoxError, match="closing the system took more than") as caught:
        lstar.learn(teacher(system, timeout=0.3))
    assert same(caught.value.result.automaton, TARGET)


async def asynchronous(self):
    pass


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"reset": None}, r"no method reset\(\)"),
        ({"step": lambda self: 0}, r"step\(symbol\) cannot be called"),
        ({"reset": asynchronous}, "must not be async"),
        ({"__init__": lambda self, port: None}, "without arguments.*port"),
    ],
)
def test_a_class_that_is_no_system_is_bad_input(members, cause):
    with pytest.raises(InputError, match=f"Broken .*{cause}"):
        lstar.learn(teacher(type("Broken", (Simulated,), members)))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"system": object()}, "not a system"),
        ({"workers": 2}, "system of its own"),
        ({"extra_states": -1}, "extra_states"),
        ({"suite": "w"}, "needs extra_states"),
        ({"initial": chain(lstar.Dfa, 2)}, "Mealy"),
        ({"initial": lstar.Mealy([0], [[0]], [[0]])}, "no symbol in common"),
    ],
)
def test_bad_input(arguments, cause):
    with pytest.raises(InputError, match=cause):
        teacher(**{"system": Simulated()} | arguments)
