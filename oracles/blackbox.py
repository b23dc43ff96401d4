"""The teacher for real black boxes: what is known, then directed search, then the PAC test."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import compress
from random import Random
from typing import Any, Unpack

from lstar.alphabet import Symbols, Word
from lstar.automata import Automaton, Dfa
from lstar.budget import Budget, Halt
from lstar.pac.sources import seeded
from lstar.result import Guarantee, Stop, counted
from oracles import search
from oracles.box import GO_ON, MOST_STATES, BoxOptions
from oracles.evidence import Evidence, supporting_words
from oracles.functions import FunctionOracle
from oracles.growth import CountingProbe
from oracles.samplers import SamplerFunction, as_sampler, word_list
from oracles.search import Scene, Strategy
from oracles.search.scene import NEARBY
from oracles.testing import PacTests, batches, check_effort, passes


class BlackBoxTeacher(FunctionOracle):
    """Aims at the exact language of `function`, and ends with the PAC test.

    `examples` should be accepted and `negative_examples` rejected, but the function has the last
    word. `effort` scales the search, and `strategy` replaces it. The PAC test draws from `sampler`
    if there is one, and otherwise from in and around the hypothesis's own language.
    """

    learner = "ttt"
    groups_symbols = True

    def __init__(
        self,
        function: Callable[[Any], Any],
        alphabet: Iterable[Hashable],
        examples: Iterable[Symbols] = (),
        effort: float = 1,
        seed: int | None = 0,
        *,
        negative_examples: Iterable[Symbols] = (),
        strategy: Strategy = search.DEFAULT,
        epsilon: float = 0.01,
        delta: float = 0.01,
        schedule: str = "tight",
        sampler: SamplerFunction | None = None,
        kind: type[Automaton] | None = None,
        batch: bool | int = False,
        **options: Unpack[BoxOptions],
    ) -> None:
        super().__init__(function, alphabet, kind, batch, **options)
        self._expected = {
            self.alphabet.encode(word, "the example"): accepted
            for words, accepted in ((examples, True), (negative_examples, False))
            for word in word_list(words, "examples")
        }
        self._effort = check_effort(effort)
        self._strategy = strategy
        self._tests = PacTests(epsilon, delta, schedule)
        self._sampler = None if sampler is None else as_sampler(sampler)
        self._sampler_rng = seeded(seed)
        self._rng = Random(int(self._sampler_rng.integers(2**63)))
        self._evidence = Evidence(self.known)
        self._counterexamples: list[Word] = []
        self._swept: dict[tuple[Word, Word], set[int]] = {}
        self._probe: CountingProbe | None = None

    def begin(self, budget: Budget) -> None:
        self._tests.begun = 0
        self._checked_size = 16
        self._supported: set[Word] = set()
        self._probe = None
        if budget.max_states == math.inf:
            self._probe = CountingProbe(self)
            budget.limit_states(MOST_STATES, self._too_many_states)
        if self._sampler:
            for word in [*self._sampler.fixed_words(), self._sampler(self._sampler_rng)]:
                self.alphabet.encode(word, "the sample")
        super().begin(budget)

    def test(self, hypothesis: Automaton) -> Word | Guarantee:
        examples = list(self._expected)
        self.ask(examples)
        model = hypothesis.minimize()
        scene = Scene(model, self._rng, examples, self._counterexamples, self.is_new)
        scene.swept = self._swept
        if model.size >= 2 * self._checked_size:  # do not build far on a wrong answer
            self._checked_size = model.size
            self._confirm_support(scene)
        if self._probe and (evidence := self._probe.evidence(scene)):
            self._confirm_support(scene)
            raise Halt(Stop.GROWING, f"{evidence}. {GO_ON}")
        if (word := self._evidence.shortest_against(model)) is not None:
            self.confirm([word])
            return word
        word = self._search(scene)
        verdict = self._conclude(scene) if word is None else word
        if not isinstance(verdict, Guarantee):
            self.confirm([verdict])
            self._counterexamples.append(verdict)
        return verdict

    def ask_between(self, before: Word, symbols: Sequence[int], after: Word) -> Sequence[Hashable]:
        outputs = super().ask_between(before, symbols, after)
        self._swept.setdefault((before, after), set()).update(symbols)
        return outputs

    def correct(self, word: Word, answer: Hashable) -> None:
        super().correct(word, answer)
        self._evidence = Evidence(self.known)

    def notes(self) -> tuple[str, ...]:
        if self.kind is not Dfa:
            return ()
        notes = []
        for expected, verb in ((True, "rejects your"), (False, "accepts your negative")):
            surprises = [
                self.alphabet.quote(word)
                for word, accepted in self._expected.items()
                if accepted == expected != self.known.get(word, expected)
            ]
            if surprises:
                more = f" and {len(surprises) - 3:,} more" if len(surprises) > 3 else ""
                noun = "example" if len(surprises) == 1 else "examples"
                notes.append(f"The black box {verb} {noun} {', '.join(surprises[:3])}{more}.")
        return tuple(notes)

    def _search(self, scene: Scene) -> Word | None:
        for scene.effort in passes(self._effort):
            self.budget.check_time()
            for batch in batches(filter(self.is_new, self._strategy(scene)), self.is_new):
                shown, predicted = self.traces(batch), scene.hypothesis.traces(batch)
                if shown != predicted:
                    wrong = compress(batch, map(operator.ne, shown, predicted))
                    return min(wrong, key=len)
        return None

    def _conclude(self, scene: Scene) -> Word | Guarantee:
        model, draws = scene.hypothesis, range(self._tests.begin_test())
        if sampler := self._sampler:
            words = (self.alphabet.encode(sampler(self._sampler_rng), "the sample") for _ in draws)
            verdict = self._tests.judge(self, model, words, str(sampler))
        else:
            verdict = self._tests.judge(self, model, (scene.nearby_word() for _ in draws), NEARBY)
        if not isinstance(verdict, Guarantee):
            return verdict
        if (word := self.stored_against(model)) is not None:
            return word
        self._confirm_support(scene)
        if not scene.live:
            raise Halt(
                Stop.NO_ACCEPTED_WORD,
                f"no accepted word found among {len(self.known):,}; give an example",
            )
        return verdict

    def _confirm_support(self, scene: Scene) -> None:
        """Once for each word, even if it was confirmed as a counterexample: checks err too."""
        words = dict.fromkeys(supporting_words(scene))
        doubtful = [word for word in words if word in self.known and word not in self._supported]
        self.confirm(doubtful)
        self._supported.update(doubtful)

    def _too_many_states(self) -> Halt:
        reason = (
            f"the states kept growing, past {MOST_STATES:,}: the target is not regular, or is very "
            "large. "
        )
        if self.kind is not Dfa and len(outputs := set(self.known.values())) > MOST_STATES // 2:
            reason += f"It gave {counted(len(outputs), 'different output')}. "
        latest = self._counterexamples[-3:] or list(self.known)[-3:]
        reason += (
            f"It was still showing new ones on {', '.join(map(self.alphabet.quote, latest))}. "
        )
        return Halt(Stop.GROWING, reason + GO_ON)
