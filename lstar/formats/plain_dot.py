"""DOT as AALpy and LearnLib read it: one line for each state and each transition."""

from __future__ import annotations

import re
from collections.abc import Hashable

from lstar.alphabet import brief
from lstar.automata import Automaton, Dfa, Moore
from lstar.errors import FormatError

# Those readers take labels apart with patterns, and know no escapes.
_CONFUSING = re.compile(r'["\\]|^\s|\s$|^$|->|&#?\w+;|__start0|doublecircle|label=')


def to_plain_dot(automaton: Automaton) -> str:
    separators = "/" if automaton.lag else ""
    symbols = _texts(automaton.alphabet, separators)
    outputs = _texts(automaton.values, "|{}<>" if isinstance(automaton, Moore) else "")
    lines = ["digraph g {"]
    for state, codes in enumerate(automaton.code_rows):
        if isinstance(automaton, Moore):
            look = f'label="s{state}|{outputs[codes[0]]}", shape=record, style=rounded'
        else:
            accepts = isinstance(automaton, Dfa) and automaton.accepting[state]
            look = f'label="s{state}", shape={"doublecircle" if accepts else "circle"}'
        lines.append(f"s{state} [{look}];")
    for state, targets in enumerate(automaton.successors):
        for index, target in enumerate(targets):
            output = f"/{outputs[automaton.code_rows[state][index]]}" if automaton.lag else ""
            lines.append(f's{state} -> s{target} [label="{symbols[index]}{output}"];')
    return "\n".join(
        [*lines, '__start0 [label="", shape=none];', '__start0 -> s0 [label=""];', "}\n"]
    )


def _texts(values: tuple[Hashable, ...], separators: str) -> list[str]:
    texts = [str(value) for value in values]
    for text in texts:
        if _CONFUSING.search(text) or not text.isprintable() or set(text) & set(separators):
            raise FormatError(f"plain DOT cannot carry {brief(text)}; lstar's own dialect can")
    if len(set(texts)) < len(texts):
        raise FormatError("plain DOT would write two different values alike")
    return texts
