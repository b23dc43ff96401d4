"""Display in notebooks."""

from collections.abc import Iterable, Sequence
from html import escape


def html_table(*sections: Iterable[Sequence[str]]) -> str:
    """Rows whose first cell is a heading, with a rule between sections."""
    left = 'style="text-align:left"'
    bodies = (
        "".join(
            f"<tr><th {left}>{escape(heading)}</th>"
            + "".join(f"<td {left}>{escape(cell)}</td>" for cell in cells)
            + "</tr>"
            for heading, *cells in section
        )
        for section in sections
    )
    ruled = "".join(f'<tbody style="border-bottom:1px solid gray">{b}</tbody>' for b in bodies)
    return f'<table style="border-collapse:collapse">{ruled}</table>'
