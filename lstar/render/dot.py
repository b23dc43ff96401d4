"""A picture as Graphviz DOT."""

import json
import textwrap
import zlib
from typing import Any
from urllib.parse import quote

from lstar.render.picture import Node, Picture

_FONT = "Helvetica"
_LINE_WIDTH = 32  # characters; longer labels wrap
_FOOTNOTE_WIDTH = 70
_MAX_LINES = 40
_TANGLE = 30  # arrows that lead back; left to find more itself, Graphviz takes minutes


def to_dot(picture: Picture, header: dict[str, Any] | None = None) -> str:
    """With a `header`, attributes carry the model's exact data, so that it loads back."""
    import graphviz

    nodes, links, runs_down, footnotes = picture
    graph = graphviz.Digraph(
        graph_attr={"rankdir": "TB" if runs_down else "LR", "fontname": _FONT, "pad": "0.15"}
        | {"nodesep": "0.3", "ranksep": "0.3"}
        | ({"label": label_text([*footnotes], _FOOTNOTE_WIDTH)} if footnotes else {})
        | ({"lstar": _packed(header)} if header else {}),
        node_attr={"shape": "circle", "style": "filled", "fillcolor": "#eef2f7"}
        | {"color": "#33415c", "fontname": _FONT, "fontsize": "12", "width": "0.4", "margin": "0"},
        edge_attr={"color": "#5c677d", "fontname": _FONT, "fontsize": "13", "arrowsize": "0.7"},
    )
    if 0 in nodes:
        graph.node("__start0", label="", shape="none", style="invis", width="0", height="0")
    for number, node in nodes.items():
        graph.node(str(number), **_with_data(_node_look(number, node), node.data))
    if 0 in nodes:
        graph.edge("__start0", "0")
    is_tangled = not header and sum(link.leads_back for link in links) > _TANGLE
    for source, target, lines, leads_back, data in links:
        look = _with_data({"label": label_text(lines)}, data)
        if nodes[target].is_dead:
            look |= {"style": "dashed", "fontcolor": "#6c757d"}
        if not header:
            look["id"] = f"arrow-{source}-{target}"
        if is_tangled and leads_back:
            graph.edge(str(target), str(source), dir="back", **look)
        else:
            graph.edge(str(source), str(target), **look)
    return str(graph.source)


def drawing_checksum(picture: Picture) -> int:
    """`checksum` of all that a picture shows."""
    nodes = [(str(n), _node_look(n, node)["label"]) for n, node in picture.nodes.items()]
    return checksum(nodes + [(f"{s} {t}", label_text(lines)) for s, t, lines, *_ in picture.links])


def checksum(labels: list[tuple[str, str]]) -> int:
    return zlib.crc32(json.dumps(sorted(labels)).encode())


def _with_data(look: dict[str, str], data: tuple[Any, ...]) -> dict[str, str]:
    # The checksum shows a reader that someone has edited the label.
    return look | {"lstar": _packed([zlib.crc32(look["label"].encode()), *data])} if data else look


def _packed(value: object) -> str:
    """JSON with no quote or backslash left in it, since DOT cannot carry every mix of those."""
    text = quote(json.dumps(value, separators=(",", ":")), safe="[]{},:")
    # Graphviz reads at most 16,384 characters at a stretch, and drops these line continuations.
    return "\\\n".join(text[start : start + 4000] for start in range(0, len(text), 4000))


def label_text(lines: list[str], width: int = _LINE_WIDTH) -> Any:
    """Lines as a DOT label that Graphviz shows literally: no HTML, entities or escapes."""
    import graphviz

    # Bullets show where one transition ends and the next begins, once lines wrap.
    bullet = "• " if len(lines) > 1 and max(map(len, lines)) > width else ""
    wrapped = [part for line in lines for part in textwrap.wrap(bullet + line, width)]
    if len(wrapped) > _MAX_LINES:
        wrapped[_MAX_LINES - 1 :] = [f"… {len(wrapped) - _MAX_LINES + 1} more lines"]
    literal = (line.replace("\\", "\\\\").replace("&", "&amp;") for line in wrapped)
    return graphviz.nohtml("\\n".join(f" {line} " for line in literal))


def _node_look(number: int, node: Node) -> dict[str, str]:
    if node.caption is not None:
        box = {"shape": "box", "style": "filled,rounded", "margin": "0.05"}
        colour = {"fillcolor": node.colour} if node.colour else {}
        return box | colour | {"label": label_text([node.caption])}
    name = f"{number}{'…' * node.is_cut}"
    if node.is_accepting:
        return {"label": name, "shape": "doublecircle", "fillcolor": "#cdebd3"}
    return {"label": name} | ({"style": "dashed"} if node.is_dead else {})
