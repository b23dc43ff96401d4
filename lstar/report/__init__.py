"""A run as one web page that works offline."""

from __future__ import annotations

import base64
import gzip
import html
import json
import os
from importlib.resources import files
from pathlib import Path

from lstar.core.result import Result
from lstar.errors import InputError
from lstar.formats import check_destination
from lstar.formats.files import write_atomically
from lstar.learning import Round, Run
from lstar.report.data import page_data


class Report:
    """The rounds of a run and its result, to save as HTML or to show in a notebook."""

    def __init__(self, rounds: list[Round], result: Result, title: str = "Learning run") -> None:
        self.rounds = rounds
        self.result = result
        self.title = title

    @classmethod
    def record(cls, run: Run, title: str = "Learning run") -> Report:
        """Take `lstar.rounds(...)` to its end."""
        if not isinstance(run, Run):
            raise InputError("Report.record takes what lstar.rounds(teacher) returns")
        return cls(list(run), run.result, title)

    def html(self) -> str:
        # As base 64, users' symbols cannot end the script element, and pictures take little room.
        data = json.dumps(page_data(self.rounds, self.result), separators=(",", ":")).encode()
        parts = {
            "STYLE": _asset("page.css"),
            "SCRIPT": _asset("page.js"),
            "DATA": base64.b64encode(gzip.compress(data, 6, mtime=0)).decode(),
            "TITLE": html.escape(self.title),
        }
        return _asset("page.html").format_map(parts)

    def save(self, path: str | os.PathLike[str]) -> None:
        check_destination(Path(path), [".html"])
        write_atomically(Path(path), self.html().encode(errors="backslashreplace"))

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts" style="width:100%;height:760px;border:0"'
        return f'<div><iframe {frame} srcdoc="{html.escape(self.html())}"></iframe></div>'


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")
