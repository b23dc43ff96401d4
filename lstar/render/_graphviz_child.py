"""The program that `graphviz_process` runs. DOT comes on standard input."""

import json
import sys
from collections.abc import Callable, Iterator
from typing import Any

from pygraphviz import AGraph, DotError
from pygraphviz import graphviz as cgraph

NODE_ATTRIBUTES = ("label", "shape", "style", "color", "root", "peripheries", "lstar")
EDGE_ATTRIBUTES = ("label", "style", "dir", "lstar")


def chained(first: Callable[[], Any], following: Callable[[Any], Any]) -> Iterator[Any]:
    try:
        item = first()
        while item is not None:
            yield item
            item = following(item)
    except StopIteration:
        return


def attributes(item: Any, names: tuple[str, ...]) -> dict[str, str]:
    return {name: value.decode() for name in names if (value := cgraph.agget(item, name.encode()))}


def describe(graph: Any) -> dict[str, Any]:
    """Nodes and edges, through the C interface: the Python objects are ten times slower."""
    handle = graph.handle
    nodes = list(chained(lambda: cgraph.agfstnode(handle), lambda n: cgraph.agnxtnode(handle, n)))
    number = {int(node): index for index, node in enumerate(nodes)}
    edges = [
        [source, number[int(cgraph.aghead(edge))], attributes(edge, EDGE_ATTRIBUTES)]
        for source, node in enumerate(nodes)
        for edge in chained(
            lambda node=node: cgraph.agfstout(handle, node),  # type: ignore[misc]
            lambda edge: cgraph.agnxtout(handle, edge),
        )
    ]
    return {
        "directed": graph.is_directed(),
        "strict": graph.is_strict(),
        "attributes": attributes(handle, ("lstar",)),
        "names": [(cgraph.agnameof(node) or b"").decode() for node in nodes],
        "nodes": [attributes(node, NODE_ATTRIBUTES) for node in nodes],
        "edges": edges,
    }


def main(output_format: str, *settings: str) -> None:
    text = sys.stdin.buffer.read().decode()
    if output_format == "many":  # a JSON list of graphs in, and one of pictures out
        graphs = (AGraph(string=source) for source in json.loads(text))
        json.dump([graph.draw(format="svg", prog="dot").decode() for graph in graphs], sys.stdout)
        return
    try:
        graph = AGraph(string=text)
    except DotError:
        sys.exit(1)  # Graphviz has said why
    if output_format == "description":
        sys.stdout.write(json.dumps(describe(graph)))
    else:
        graph.graph_attr.update(setting.split("=") for setting in settings)
        sys.stdout.buffer.write(graph.draw(format=output_format, prog="dot"))


if __name__ == "__main__":
    main(*sys.argv[1:])
