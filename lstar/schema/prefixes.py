"""The prefixes with which names were written, which a DTD goes by."""

from collections import defaultdict
from collections.abc import Iterable

from lxml import etree  # type: ignore[import-untyped]

from lstar.schema.names import local_part, namespace_of, with_prefix
from lstar.schema.parsing import Element

_WRITTEN_NAME = etree.XPath("name(@*[local-name() = $local and namespace-uri() = $uri])")


class Prefixes(dict[str, set[str]]):
    """All that have been declared, by namespace. Mostly there is one, which saves asking."""

    is_ambiguous = False

    def add(self, declared: Iterable[tuple[str, str]]) -> None:
        for prefix, namespace in set(declared):
            self.setdefault(namespace, set()).add(prefix)
            self.is_ambiguous |= len(self[namespace]) > 1

    def spellings(self, attribute: str, elements: list[Element]) -> dict[str, list[Element]]:
        """By its parsed name. Where there is only one, the list is `elements` itself."""
        prefixes = self.get(namespace := namespace_of(attribute), set()) - {""}
        if len(prefixes) < 2:
            return {with_prefix(attribute, min(prefixes, default=None)): elements}
        found = defaultdict(list)
        for element in elements:
            if written := _WRITTEN_NAME(element, uri=namespace, local=local_part(attribute)):
                found[with_prefix(attribute, written.partition(":")[0])].append(element)
        return found


class ParsedNames(dict[object, str]):
    """By tag and prefix, or by tag where that settles it. Comments and their kin have ""."""

    def __init__(self, prefixes: Prefixes) -> None:
        self._prefixes = prefixes

    def __missing__(self, key: object) -> str:
        tag, prefix = key if isinstance(key, tuple) else (key, None)
        if isinstance(key, str):
            prefix = min(self._prefixes.get(namespace_of(key), ()), default=None)
        name = self[key] = with_prefix(tag, prefix) if isinstance(tag, str) else ""
        return name


def parsed_name(element: Element) -> str:
    return with_prefix(element.tag, element.prefix)


def declared_namespaces(root: Element) -> dict[Element, dict[str, str]]:
    """For each element that declares any, the namespaces by prefix."""
    found, pending = {}, {}
    for event, subject in etree.iterwalk(root, ("start-ns", "start")):
        if event == "start-ns":
            pending[subject[0] or ""] = subject[1]
        elif pending:
            found[subject], pending = pending, {}
    return found
