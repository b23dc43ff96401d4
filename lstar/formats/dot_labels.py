"""What the labels in other tools' DOT files mean."""

from __future__ import annotations

import html
import re
from collections.abc import Collection, Mapping
from typing import NamedTuple

from lstar.core.alphabet import brief
from lstar.errors import FormatError

_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ENTITY = re.compile(r"&#?\w+;")
_BREAK = re.compile(r"<br\b[^<>]*>", re.IGNORECASE)
_ROW_END = re.compile(r"</tr\s*>", re.IGNORECASE)
_CELL_END = re.compile(r"</td\s*>", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")
_BRACKETS = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}
_SPACED_SLASH = re.compile(r"\s/(\s|$)")
_RECORD_BAR = re.compile(r"((?:\\.|[^\\|])*)\|(.*)", re.DOTALL)
_RECORD_FIELD = re.compile(r"[\s{]*+(?:<[^<>]*>(?!\s*}*\s*$))?((?:\\.|[^\\])*?)[\s}]*", re.DOTALL)


class Label(NamedTuple):
    text: str
    is_html: bool = False
    is_record: bool = False

    @property
    def lines(self) -> list[str]:
        return label_lines(self.text, self.is_html)


def with_names(text: str, names: Mapping[str, str]) -> str:
    """Graphviz shows a node's name for \\N, and those of an edge's ends for \\T, \\H and \\E."""

    def spelled(escape: re.Match[str]) -> str:
        if escape[1] == "G":
            raise FormatError(f"the label {brief(text)} has \\G; write out the graph's name")
        return names.get(escape[1], escape[0])

    return _ESCAPE.sub(spelled, text) if "\\" in text else text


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


def mealy_labels(labels: Collection[Label]) -> dict[Label, list[tuple[str, str]]]:
    """The (inputs, output) pairs of each label that has them. A file keeps to one style."""
    lines = {label: label.lines for label in labels}
    stacked = {x for x in labels if x.is_html and len(lines[x]) == 2 and " / " not in lines[x][0]}
    if all("/" in line for label in stacked for line in lines[label]):
        stacked = set()  # they are rows of input/output, not LearnLib's inputs<br/>output
    rows = [line for label in labels if label not in stacked for line in lines[label]]
    is_tight = any("/" in row and not _SPACED_SLASH.search(row) for row in rows)
    found = {}
    for label, texts in lines.items():
        if label in stacked:
            found[label] = [(texts[0], texts[1])]
        elif texts and all("/" in text[1:] for text in texts):
            found[label] = [_split_at_slash(text, is_tight) for text in texts]
    return found


def _split_at_slash(line: str, is_tight: bool) -> tuple[str, str]:
    """Blanks mark the separator among other slashes, unless the file writes `input/output`."""
    place = line.index("/", 1)
    spaced = _SPACED_SLASH.search(line)
    if spaced and not (is_tight and line.find("/") == place and line[place - 1] != " "):
        place = spaced.start() + 1
    return line[:place].strip(), line[place + 1 :].strip()


def listed_pairs(inputs: str, output: str) -> list[tuple[str, str]]:
    """The transitions in `a/1, b/2`, which is read at first as `a` with the output `1, b/2`."""
    own, *others = split_inputs(output, ",|;")
    if "/" in own or not all("/" in other[1:] for other in others):
        return [(inputs, output)]
    return [(inputs, own), *(_split_at_slash(other, False) for other in others)]


def split_inputs(text: str, separators: str = r",| \| ") -> list[str]:
    """Several inputs on one edge, between commas or " | ", but not within brackets."""
    parts, start, depth = [], 0, 0
    for match in re.finditer(r"[][(){}]|" + separators, text):
        depth = max(0, depth + _BRACKETS.get(match[0], 0))
        if not depth and match[0] not in _BRACKETS:
            parts.append(text[start : match.start()].strip())
            start = match.end()
    parts.append(text[start:].strip())
    return parts if all(parts) else [text]


def state_output(label: Label) -> str | None:
    """The output in a Moore state's label: `name|output` or `name / output`."""
    if label.is_record and (fields := _RECORD_BAR.fullmatch(label.text)):
        return shown_text(label._replace(text=fields[2]))
    text = shown_text(label)
    if text.startswith("{") and text.endswith("}") and "|" in text:
        text = text[1:-1]
    separator = re.search(r" / |\|", text) or re.search("/", text)
    return separator and text[separator.end() :].strip()


def shown_text(label: Label) -> str:
    """On one line. A record does not show the braces around a field, or its <port>."""
    field = _RECORD_FIELD.fullmatch(label.text) if label.is_record else None
    return " ".join(label_lines(field[1], False) if field else label.lines)
