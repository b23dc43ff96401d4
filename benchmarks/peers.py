"""AALpy 2.0.0, set up to do the same jobs."""

import random
import warnings

import aalpy
from aalpy.base import SUL, Oracle
from aalpy.learning_algs import run_EDSM, run_KV, run_Lsharp, run_Lstar, run_RPNI
from aalpy.oracles import PacOracle, PerfectKnowledgeEqOracle
from aalpy.SULs import AutomatonSUL

import lstar


def to_aalpy(machine):
    def moves(state):
        return zip(machine.alphabet, machine.successors[state], strict=True)

    if isinstance(machine, lstar.Dfa):
        setup = {
            str(s): (bool(machine.accepting[s]), {symbol: str(t) for symbol, t in moves(s)})
            for s in range(machine.size)
        }
        return aalpy.Dfa.from_state_setup(setup)
    setup = {
        str(s): {a: (out, str(t)) for (a, t), out in zip(moves(s), machine.outputs[s], strict=True)}
        for s in range(machine.size)
    }
    return aalpy.MealyMachine.from_state_setup(setup)


def from_aalpy(dfa, alphabet):
    states = [dfa.initial_state, *(s for s in dfa.states if s is not dfa.initial_state)]
    number = {state: index for index, state in enumerate(states)}
    transitions = [[number[state.transitions[symbol]] for symbol in alphabet] for state in states]
    return lstar.Dfa(alphabet, transitions, [bool(state.is_accepting) for state in states])


def exact_learning(machine, algorithm):
    """A job that learns `machine` with AALpy's defaults and exact oracle, and gives the size."""
    target, alphabet = to_aalpy(machine), list(machine.alphabet)
    kind = machine.key
    run = {"lstar": run_Lstar, "kv": run_KV, "lsharp": run_Lsharp}[algorithm]

    def job():
        system = AutomatonSUL(target)
        oracle = PerfectKnowledgeEqOracle(alphabet, system, target)
        return len(run(alphabet, system, oracle, kind, print_level=0).states)

    return job


class _Predicate(SUL):
    def __init__(self, function, is_text):
        super().__init__()
        self.function, self.is_text, self.answers = function, is_text, {}

    def pre(self):
        self.word = ()

    def post(self):
        pass

    def step(self, letter):
        if letter is not None:
            self.word += (letter,)
        if self.word not in self.answers:
            word = "".join(self.word) if self.is_text else self.word
            self.answers[self.word] = bool(self.function(word))
        return self.answers[self.word]


class _ExamplesFirst(Oracle):
    def __init__(self, alphabet, system, examples):
        super().__init__(alphabet, system)
        self.examples, self.pac = examples, PacOracle(alphabet, system)

    def find_cex(self, hypothesis):
        for example in map(tuple, self.examples):
            if (
                self.sul.query(example)[-1]
                != hypothesis.execute_sequence(hypothesis.initial_state, example)[-1]
            ):
                return example
        return self.pac.find_cex(hypothesis)


def black_box_learning(box, seed):
    """L* with the PAC oracle (ε = δ = 0.01), examples first: the model and the distinct calls."""
    random.seed(seed)
    alphabet = list(box.alphabet)
    system = _Predicate(box.function, isinstance(box.alphabet, str))
    oracle = _ExamplesFirst(alphabet, system, box.examples)
    model = run_Lstar(alphabet, system, oracle, "dfa", print_level=0)
    return from_aalpy(model, box.alphabet), len(system.answers)


def passive_learning(sample, method):
    """A function from a word to its verdict, and the states. A missing transition rejects."""
    run = {"rpni": run_RPNI, "edsm": run_EDSM}[method]
    with warnings.catch_warnings(action="ignore"):
        model = run([(tuple(word), label) for word, label in sample], "dfa", print_info=False)

    def accepts(word):
        state = model.initial_state
        for symbol in word:
            if (state := state.transitions.get(symbol)) is None:
                return False
        return bool(state.is_accepting)

    return accepts, len(model.states)
