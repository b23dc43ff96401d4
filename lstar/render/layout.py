"""SVG, PNG and PDF."""

from __future__ import annotations

import json
import os
from concurrent.futures import ThreadPoolExecutor

from lstar.errors import TooLargeError
from lstar.render.dot import to_dot
from lstar.render.graphviz_process import run_graphviz
from lstar.render.view import View

MOST_STATES = 500
MOST_ARROWS = 1000
MOST_SECONDS = 60

_ROUGH = ["nslimit=2", "mclimit=0.3"]  # a less tidy layout, many times sooner


def draw(image_format: str, view: View, seconds: float = MOST_SECONDS) -> bytes:
    advice = "draw a part with around= (lstar convert --around), or save it as .json or .dot"
    size = view.automaton.size if view.only is None else len(view.only)
    if size > MOST_STATES:
        raise TooLargeError(
            f"{size:,} states are too many to draw (the limit is {MOST_STATES}); {advice}"
        )
    if (arrows := len(view.arrows)) > MOST_ARROWS:
        raise TooLargeError(
            f"{arrows:,} arrows are too many to draw (the limit is {MOST_ARROWS:,}); {advice}"
        )
    settings = ["dpi=144", "size=50,50"] if image_format == "png" else []
    return run_graphviz(to_dot(view), [image_format, *settings, *_ROUGH * (arrows > 100)], seconds)


def draw_many(views: list[View]) -> list[str]:
    """Small pictures as `<svg>` elements, from a few processes."""
    count = max(1, min(os.cpu_count() or 1, 8, len(views) // 4))

    def draw_share(first: int) -> list[str]:
        sources = json.dumps([to_dot(view) for view in views[first::count]])
        return [*map(inline, json.loads(run_graphviz(sources, ["many"], 5 * MOST_SECONDS)))]

    with ThreadPoolExecutor(count) as pool:
        shares = list(pool.map(draw_share, range(count)))
    return [shares[index % count][index // count] for index in range(len(views))]


def inline(svg: str) -> str:
    return svg[svg.index("<svg") :]
