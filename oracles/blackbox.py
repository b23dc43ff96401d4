"""The teacher for real black boxes: what is known, then directed search, then the PAC test."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress, count, islice, product
from random import Random
from typing import Any, Unpack

from lstar.alphabet import PRINTABLE_ASCII, UNUSUAL_CHARACTERS, Symbols, Word
from lstar.automata import Automaton, Dfa
from lstar.budget import Budget, Halt
from lstar.errors import BoxError, FlakyError
from lstar.learners import LearnerFactory
from lstar.learners.sparse import sparse
from lstar.pac.sources import seeded
from lstar.result import Guarantee, PacGuarantee, Stop, counted
from lstar.teacher import Restart
from oracles import search
from oracles.box import GO_ON, MOST_STATES, BoxOptions
from oracles.evidence import Evidence, supporting_words
from oracles.functions import FunctionOracle
from oracles.growth import CountingProbe
from oracles.hints import Hints
from oracles.hints.collecting import collect
from oracles.lengths import MIN_LIMIT, LimitFinder
from oracles.programs import Program
from oracles.samplers import SamplerFunction, as_sampler, word_list
from oracles.scope import Scope
from oracles.search import Scene, Strategy
from oracles.search.lengths import boundaries
from oracles.search.scene import NEARBY
from oracles.shrinking import looping_length, without_cycles
from oracles.testing import PacTests, batches, check_effort, passes

_SHORT = 12  # a counterexample that is not worth shrinking
_MAX_UNEXPLAINED = 4
_AT_ONCE = 6
_NESTED_ROUNDS = 10


class BlackBoxTeacher(FunctionOracle):
    """Aims at the exact language of `function`, and ends with the PAC test.

    `examples` should be accepted and `negative_examples` rejected, but the function has the last
    word. `effort` scales the search, and `strategy` replaces it. The PAC test draws from `sampler`
    if there is one, and otherwise from in and around the hypothesis's own language. With
    `hints=False`, nothing of the function is used but its answers.
    """

    learner: str | LearnerFactory = staticmethod(sparse)
    groups_symbols = True
    finds_limits = True

    def __init__(
        self,
        function: Callable[[Any], Any],
        alphabet: Iterable[Hashable] | None = None,
        examples: Iterable[Symbols] = (),
        effort: float = 1,
        seed: int | None = 0,
        *,
        negative_examples: Iterable[Symbols] = (),
        hints: bool = True,
        strategy: Strategy = search.DEFAULT,
        epsilon: float = 0.01,
        delta: float = 0.01,
        schedule: str = "tight",
        sampler: SamplerFunction | None = None,
        kind: type[Automaton] | None = None,
        batch: bool | int = False,
        **options: Unpack[BoxOptions],
    ) -> None:
        given = {
            True: word_list(examples, "examples"),
            False: word_list(negative_examples, "examples"),
        }
        optional = ""
        if alphabet is None:
            alphabet, optional = _default_alphabet(function, chain(*given.values()))
        self._hints = Hints()
        super().__init__(
            function, alphabet, kind, batch, self._hints.messages if hints else None, **options
        )
        self._expected = {
            self.alphabet.encode(word, "the example"): accepted
            for accepted, words in given.items()
            for word in words
        }
        self._optional = frozenset(self.alphabet.encode(optional if sampler is None else ""))
        self._effort = check_effort(effort)
        self._strategy = strategy
        self._tests = PacTests(epsilon, delta, schedule)
        self._sampler = None if sampler is None else as_sampler(sampler)
        self._sampler_rng = seeded(seed)
        self._rng = Random(int(self._sampler_rng.integers(2**63)))
        self._evidence = Evidence(self.known)
        self._counterexamples: list[Word] = []
        self._swept: dict[tuple[Word, Word], set[int]] = {}
        self._history: dict[object, list[int]] = {}
        self._scope = Scope(self.alphabet, isinstance(function, Program) and function.takes_options)
        self._scope.given.update(self._expected)
        self._hints.is_safe = lambda word: not self._scope.is_option(word)
        self._unread = hints and self.alphabet.is_text
        self._limits = LimitFinder()
        self._passed = False

    def begin(self, budget: Budget) -> None:
        self._tests.begun = 0
        self._checked_size = 16
        self._supported: set[Word] = set()
        self._passed = False
        self._probe = CountingProbe(self, budget.max_states)
        self._nesting: str | None = None
        self._nested_rounds = 0
        self._scope.postponed = frozenset()
        self._max_states = budget.max_states
        if budget.max_states == math.inf:
            budget.limit_states(MOST_STATES, self._too_many_states)
        if self._sampler:
            for word in [*self._sampler.fixed_words(), self._sampler(self._sampler_rng)]:
                self.alphabet.encode(word, "the sample")
        super().begin(budget)

    def ask(self, words: Sequence[Word]) -> list[Hashable]:
        scope = self._scope
        try:
            if scope.is_everything:
                return super().ask(words)
            sent = [word for word in words if not scope.withholds(word)]
            answers = dict(zip(sent, super().ask(sent), strict=True))
            return [answers.get(word, False) for word in words]
        except BoxError as error:
            if not isinstance(error, FlakyError) and isinstance(error.word, str):
                suspects = self.alphabet.encode(error.word) if not self._batch else chain(*words)
                self._take_back(suspects, str(error))
            raise

    def _take_back(self, symbols: Iterable[int], reason: str) -> None:
        """Unusual characters were our idea, so the run goes on without those that spoil it."""
        if unusual := self._optional.intersection(symbols):
            self._scope.leave_out(unusual, reason)
            self._limits = LimitFinder()
            raise Restart

    def test(self, hypothesis: Automaton) -> Word | Guarantee:
        examples = list(self._expected)
        self.ask(examples)
        if self._unread:  # after the first calls, which may import what the function needs
            self._hints.words, self._hints.constants = collect(
                self._function, self.alphabet, self._was_asked
            )
            self._unread = False
        core = hypothesis.minimize()
        scene = Scene(core, self._rng, examples, self._counterexamples, self._is_worth_asking)
        scene.swept, scene.hints, scene.history = self._swept, self._hints, self._history
        if isinstance(core, Dfa) and self.finds_limits:
            self._limits.follow(core)
            scene.outline = self._limits.outline
        if core.size >= 2 * self._checked_size:  # do not build far on a wrong answer
            self._checked_size = core.size
            self._confirm_support(scene)
        self._check_growth(scene)
        verdict = self._counterexample(scene)
        if not isinstance(verdict, Guarantee):
            self._scope.watch(verdict, self._hints.tokens)
            self._counterexamples.append(verdict)
        return verdict

    def _was_asked(self, text: str) -> bool:
        word = self.alphabet.encode(text) if set(text).issubset(self.alphabet) else None
        return word in self.known or word in self.stored

    def _is_worth_asking(self, word: Word) -> bool:
        if word not in self.known and word in self._scope:
            return True
        self.budget.check_time()  # a strategy may go on for long without a new word
        return False

    def _check_growth(self, scene: Scene) -> None:
        if not (found := self._probe.evidence(scene, self._scope.postponed)):
            return
        if self._nesting or not found.brackets:
            self._stop_growing(scene, self._nesting or found.reason)
        self._nesting = found.reason
        self._scope.postpone(found.brackets)

    def _stop_growing(self, scene: Scene, reason: str) -> None:
        self._confirm_support(scene)
        raise Halt(Stop.GROWING, f"{reason}. {self._probe.advice}")

    def _counterexample(self, scene: Scene) -> Word | Guarantee:
        """One for the learner. A word that a limit on length explains is none."""
        searching = self._disagreements(scene, self._strategy, passes(self._effort))
        while True:
            word = self._known_against(scene)
            if word is None and not self._nested_rounds:
                word = next(searching, None)
            if word is None and self._effort:
                word = next(self._disagreements(scene, boundaries, [min(self._effort, 8)]), None)
            unexplained = self._limits.unexplained
            if unexplained and (word is None or len(unexplained) > _MAX_UNEXPLAINED):
                for word in unexplained:
                    reason = f"no count explains why {self.alphabet.quote(word)} is too long"
                    self._take_back(word, reason)
                return unexplained[0]
            if word is None and self._nesting:
                return self._nested_counterexample(scene)
            if isinstance(verdict := self._conclude(scene) if word is None else word, Guarantee):
                return verdict
            if (word := self._analysed(verdict, scene)) is not None:
                return word

    def _nested_counterexample(self, scene: Scene) -> Word:
        """All else is learned, so the shortest known words with brackets get their turn."""
        self._nested_rounds += 1
        words = (w for w in self._evidence.against(scene.hypothesis) if w not in self._scope)
        word = next((w for w in words if not self._scope.postponed.isdisjoint(w)), None)
        is_last = word is None or len(word) > _SHORT or self._nested_rounds > _NESTED_ROUNDS
        if is_last or self._scope.withholds(word or ()):
            self._stop_growing(scene, self._nesting or "")
        assert word is not None
        return word

    def _analysed(self, word: Word, scene: Scene) -> Word | None:
        """The word in a shorter form, or None if it has gone into the limits on length."""
        self.confirm([word])
        core, answer = scene.hypothesis, self.known[word]
        if core.predict(word) == answer:  # so it is a limit that is too strict
            others = filter(self.known.__getitem__, self._evidence.against(self._model(scene)))
            wronged = [w for w in others if w in self._scope]
            self._limits.add([], [word, *wronged[:: len(wronged) // _AT_ONCE + 1], *wronged[-1:]])
        elif len(word) <= _SHORT or not self.finds_limits:
            return word
        else:
            short, right = without_cycles(word, core, lambda w: self._is_answered(w, answer))
            self.confirm([short] * (short != word))
            if answer or not scene.outline or looping_length(short, core) < MIN_LIMIT:
                return short
            if self._limits.is_full:
                return short
            if self._scope.meets_digit_guard(short):
                return None
            # One that a limit explains is new only in its long form.
            rejected = (
                short
                if scene.outline.allows(short) and short not in self._limits.unexplained
                else word
            )
            right = [w for w in right if w in self._scope][-_AT_ONCE:]
            self.confirm(right[-1:])
            self._limits.add([rejected], right)
        scene.outline = self._limits.outline
        return None

    def _is_answered(self, word: Word, answer: Hashable) -> bool:
        return not self._scope.withholds(word) and self.ask([word])[0] == answer

    def _model(self, scene: Scene) -> Automaton:
        outline = scene.outline
        return Dfa.from_outline(outline) if outline and outline.limits else scene.hypothesis

    def _known_against(self, scene: Scene) -> Word | None:
        words = self._evidence.against(self._model(scene))
        excused = self._limits.unexplained
        return next((word for word in words if word in self._scope and word not in excused), None)

    def _disagreements(
        self, scene: Scene, strategy: Strategy, efforts: Iterable[float]
    ) -> Iterator[Word]:
        """The shortest of each batch. The others are then among the known answers."""
        for scene.effort in efforts:
            self.budget.check_time()
            for batch in batches(filter(scene.is_new, strategy(scene)), self.is_new):
                try:
                    shown = self.traces(batch)
                except BoxError as error:
                    self._scope.give_up_on_length(error)
                    continue
                if shown != (predicted := self._model(scene).traces(batch)):
                    yield min(compress(batch, map(operator.ne, shown, predicted)), key=len)

    def _conclude(self, scene: Scene) -> Word | Guarantee:
        model, draws = self._model(scene), self._tests.begin_test()
        if sampler := self._sampler:
            words = (self._sampled(sampler) for _ in range(draws))
            verdict = self._tests.judge(self, model, words, str(sampler))
        else:
            near = filter(self._scope.__contains__, (scene.nearby_word() for _ in count()))
            verdict = self._tests.judge(self, model, islice(near, draws), NEARBY)
        if not isinstance(verdict, PacGuarantee):
            return verdict
        if (word := self.stored_against(model, self._scope.__contains__)) is not None:
            return word
        self._confirm_support(scene)
        if not scene.live:
            raise Halt(
                Stop.NO_ACCEPTED_WORD,
                f"no accepted word found among {len(self.known):,}; give an example",
            )
        if self._max_states < math.inf and model.size > self._max_states:
            self._limits = LimitFinder()
            self.budget.allow_states(model.size)
        self._passed = True
        return replace(verdict, exact_up_to=self._covered_length(model))

    def _sampled(self, sampler: SamplerFunction) -> Word:
        word = self.alphabet.encode(sampler(self._sampler_rng), "the sample")
        self._scope.given.add(word)
        return word

    def _covered_length(self, model: Automaton) -> int | None:
        """The greatest length up to which every word has been asked, and the model is right."""
        symbols = [s for s in range(len(self.alphabet)) if s not in self._scope.left_out]
        for length in count():
            if not all(map(self.known.__contains__, product(symbols, repeat=length))):
                break
            words = list(product(symbols, repeat=length))
            if model.traces(words) != self.traces(words):
                break
        return length - 1 if length else None

    def model(self, hypothesis: Automaton) -> Automaton:
        model, outline = hypothesis.minimize(), self._limits.outline
        kept = [s for s in range(len(self.alphabet)) if s not in self._scope.left_out]
        is_bounded = self._passed or self._max_states == math.inf
        if outline and outline.limits and outline.core == model and is_bounded:
            return Dfa.from_outline(outline.over(kept))
        return model.over(kept).minimize() if self._scope.left_out else model

    def ask_between(self, before: Word, symbols: Sequence[int], after: Word) -> Sequence[Hashable]:
        outputs = super().ask_between(before, symbols, after)
        self._swept.setdefault((before, after), set()).update(symbols)
        return outputs

    def correct(self, word: Word, answer: Hashable) -> None:
        super().correct(word, answer)
        self._evidence = Evidence(self.known)
        self._limits = LimitFinder()

    def notes(self) -> tuple[str, ...]:
        notes = list(self._scope.notes)
        if self.kind is not Dfa:
            return tuple(notes)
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
        if self._passed and all(self.known.values()):
            notes.append(
                "The black box never rejected a word. Check that it reports a rejection in the "
                "way that you named, and give a negative example."
            )
        elif self._passed and not any(self._expected.values()):
            notes.append(
                "No example was given. If you know of an accepted word that the model rejects, "
                "give it as an example."
            )
        return tuple(notes)

    def _confirm_support(self, scene: Scene) -> None:
        """Once for each word, even if it was confirmed as a counterexample: checks err too."""
        words = dict.fromkeys(supporting_words(scene))
        doubtful = [word for word in words if word in self.known and word not in self._supported]
        self.confirm([word for word in doubtful if not self._scope.withholds(word)])
        self._supported.update(doubtful)

    def _too_many_states(self) -> Halt:
        if self._nesting:
            return Halt(Stop.GROWING, f"{self._nesting}. {GO_ON}")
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


def _default_alphabet(function: Any, examples: Iterable[Symbols]) -> tuple[str, str]:
    """The alphabet, and those of its characters that nobody asked for."""
    shown = {c for word in examples if isinstance(word, str) for c in word} - set(PRINTABLE_ASCII)
    can_carry = function.can_carry if isinstance(function, Program) else bool
    unusual = "".join(c for c in UNUSUAL_CHARACTERS if can_carry(c) and c not in shown)
    return PRINTABLE_ASCII + "".join(sorted([*unusual, *shown])), unusual
