"""SVG, PNG and PDF."""

from __future__ import annotations

import json
import os
from concurrent.futures import ThreadPoolExecutor

from lstar.render.dot import to_dot
from lstar.render.graphviz_process import run_graphviz
from lstar.render.picture import Picture, check_drawable

MAX_SECONDS = 60

_ROUGH = ["nslimit=2", "mclimit=0.3"]  # a less tidy layout, many times sooner
_MAX_TIDY_ARROWS = 100  # the tidy layout of more takes seconds


def draw(image_format: str, picture: Picture, seconds: float = MAX_SECONDS) -> bytes:
    check_drawable(len(picture.nodes), "states")
    check_drawable(len(picture.links), "arrows")
    settings = ["dpi=144", "size=50,50"] if image_format == "png" else []
    settings += _ROUGH * (len(picture.links) > _MAX_TIDY_ARROWS)
    return run_graphviz(to_dot(picture), [image_format, *settings], seconds)


def draw_many(pictures: list[Picture]) -> list[str]:
    """Small pictures as `<svg>` elements, from a few processes."""
    count = max(1, min(os.cpu_count() or 1, 8, len(pictures) // 4))

    def draw_share(first: int) -> list[str]:
        sources = json.dumps([to_dot(picture) for picture in pictures[first::count]])
        return [*map(inline, json.loads(run_graphviz(sources, ["many"], 5 * MAX_SECONDS)))]

    with ThreadPoolExecutor(count) as pool:
        shares = list(pool.map(draw_share, range(count)))
    return [shares[index % count][index // count] for index in range(len(pictures))]


def inline(svg: str) -> str:
    return svg[svg.index("<svg") :]
