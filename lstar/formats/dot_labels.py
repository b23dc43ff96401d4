"""What the labels in other tools' DOT files mean."""

from __future__ import annotations

import html
import re

_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ENTITY = re.compile(r"&#?\w+;")
_BREAK = re.compile(r"<br\b[^<>]*>", re.IGNORECASE)
_ROW_END = re.compile(r"</tr\s*>", re.IGNORECASE)
_CELL_END = re.compile(r"</td\s*>", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")
_BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}


def label_lines(label: str, is_html: bool) -> list[str]:
    """The lines of text that Graphviz would show."""
    if is_html:
        text = _BREAK.sub("\n", _ROW_END.sub("\n", _CELL_END.sub(" ", label.replace("\n", " "))))
        text = _TAG.sub("", text)
    else:
        text = _ESCAPE.sub(lambda m: "\n" if m[1] in "nlr" else m[1], label)
    text = _ENTITY.sub(lambda match: html.unescape(match[0]), text)
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    return lines or ([" "] if text == " " else [])


def as_transitions(lines: list[str], is_html: bool) -> list[tuple[str, str]] | None:
    """The (inputs, output) pairs of a Mealy label, or None if it is not one."""
    if is_html and len(lines) == 2 and " / " not in lines[0]:  # LearnLib: inputs<br/>output
        return [(lines[0], lines[1])]
    pairs = []
    for line in lines:
        # A blank on either side marks the separator among other slashes.
        match = re.search(r"\s/(\s|$)", line) or re.search(r"(?<=.)/", line)
        if not match:
            return None
        pairs.append((line[: match.start()].strip(), line[match.end() :].strip()))
    return pairs or None


def split_inputs(text: str) -> list[str]:
    """Several inputs on one edge, between commas or " | ", but not within brackets."""
    parts, start, depth = [], 0, 0
    for match in re.finditer(r"[][(){},]| \| ", text):
        depth = max(0, depth + _BRACKETS.get(match[0], 0))
        if not depth and match[0] not in _BRACKETS:
            parts.append(text[start : match.start()].strip())
            start = match.end()
    parts.append(text[start:].strip())
    return parts if all(parts) else [text]


def state_output(lines: list[str], is_record: bool) -> str | None:
    """The output in a Moore state's label: `name|output` or `name / output`."""
    text = " ".join(lines)
    if is_record and text.startswith("{") and text.endswith("}"):
        text = text[1:-1]
    _, separator, output = text.partition("|" if is_record else " / " if " / " in text else "/")
    return output.strip() if separator else None
