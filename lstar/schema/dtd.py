"""Document type definitions, written from a schema."""

from collections import Counter

from lstar.schema.content import EMPTY, Content, any_of
from lstar.schema.markup import unordered_note
from lstar.schema.model import ElementType, Schema
from lstar.schema.names import local_part

_MAX_PERMUTED = 3  # unordered children; a DTD must spell out their n! orders


def dtd_contents(schema: Schema) -> tuple[dict[str, Content], list[str]]:
    """The children that each element may have in the DTD, and what had to be widened."""
    uses = Counter(kind.name for kind in schema.types.values())
    widened = [
        f"{local_part(name)}: a DTD has one type for a name, so its {count} are joined"
        for name, count in uses.items()
        if count > 1
    ]
    widened += [
        f"{label}: a DTD has no wildcard, so only declared names are allowed"
        for label, kind in schema.types.items()
        if kind.wildcard
    ]
    contents = {}
    for name, kind in schema.by_name.items():
        content = any_of(schema.by_name) if kind.is_open else kind.content
        if kind.has_unread:
            widened.append(f"{name}: the elements of an entity that was not loaded are undeclared")
        elif _is_spaced(kind):
            content = any_of(content.names)
            widened.append(
                f"{name}: a DTD takes blanks in a standalone document for text, so it is mixed"
            )
        elif kind.text and content != any_of(content.names):
            content = any_of(content.names)
            widened.append(f"{name}: a DTD cannot order mixed content")
        elif content.shape == "all":
            content = _permuted(content) or kind.in_order
            if content == kind.in_order:
                widened.append(unordered_note(name, content, "a DTD"))
        if kind.widened:
            widened.append(f"{name}: {kind.widened}")
        contents[name] = content
    return contents, widened


def _is_spaced(kind: ElementType) -> bool:
    return kind.has_standalone_blanks and not (kind.text or kind.wildcard)


def _permuted(content: Content) -> Content | None:
    if len(content.parts) > _MAX_PERMUTED:
        return None
    from lstar.schema.deterministic import express

    found = express(content.automaton())
    return None if found.widened else found.content


def to_dtd(schema: Schema) -> tuple[bytes, list[str]]:
    contents, widened = dtd_contents(schema)
    lines = []
    for name, kind in schema.by_name.items():
        lines.append(f"<!ELEMENT {name} {_model(kind, contents[name])}>")
        for key, (_, required) in kind.attributes.items():
            # The specification of xml:id allows no other type.
            declared = (
                f"{'ID' if key == 'xml:id' else 'CDATA'} #{'REQUIRED' if required else 'IMPLIED'}"
            )
            lines.append(f"<!ATTLIST {name} {key} {declared}>")
    return "".join(line + "\n" for line in lines).encode(), widened


def _model(kind: ElementType, content: Content) -> str:
    if kind.is_open:
        return "ANY"
    if kind.text or _is_spaced(kind):
        return f"({' | '.join(['#PCDATA', *content.names])}){'*' if content.names else ''}"
    if content == EMPTY:
        return "EMPTY"
    return f"({content.text()})" if content.name else content.text()
