"""What xsi:nil and xsi:type claim of elements, and whether an XSD could let that pass."""

from collections import defaultdict
from collections.abc import Callable
from itertools import compress

from lstar.schema.contexts import COMMENT
from lstar.schema.lexical import fit, is_schema_name
from lstar.schema.names import BLANKS, XML, XSD, XSI, local_part, namespace_of, qualified
from lstar.schema.parsing import Element
from lstar.schema.usage import Usage

NIL, TYPE = qualified(XSI, "nil"), qualified(XSI, "type")
_KNOWN = {"nil", "type", "schemaLocation", "noNamespaceSchemaLocation"}


def note_xsi(
    usage: Usage,
    names: list[str],
    elements: list[Element],
    words: list[tuple[str, ...]],
    text_of: Callable[[Element], str],
) -> list[bool]:
    """`names` are the xsi attributes that occur. Returns, for each element, that it is not nil."""
    usage.misuses_xsi |= not _KNOWN.issuperset(map(local_part, names))
    filled = [True] * len(elements)
    for index, element in enumerate(elements) if NIL in names else ():
        if (nil := element.get(NIL, "0").strip(BLANKS)) not in ("false", "0"):
            filled[index] = nil not in ("true", "1") or bool(words[index] or text_of(element))
            usage.misuses_xsi |= filled[index]
    usage.nils += filled.count(False)
    claimants = defaultdict(list)
    for index, element in enumerate(elements) if TYPE in names else ():
        if (claim := element.get(TYPE)) is not None:
            prefix, colon, _ = claim.strip(BLANKS).rpartition(":")
            claimants[element.nsmap.get(prefix if colon else None), claim].append(index)
    for (namespace, claim), indices in claimants.items():
        _, colon, local = claim.strip(BLANKS).rpartition(":")
        if not is_schema_name(local) or (colon and not namespace) or namespace in (XML, XSI):
            usage.misuses_xsi = True
            continue
        # xmllint finds no type under xmlns="" or within blanks. Only a root has no way around that.
        if namespace == "" or claim != claim.strip(BLANKS):
            usage.misuses_xsi |= elements[indices[0]].getparent() is not None
        usage.xsi_types.add(qualified(namespace, local))
        if namespace == XSD and local != "anyType":
            some = [elements[index] for index in indices]
            valued = compress(some, map(filled.__getitem__, indices))
            usage.misuses_xsi |= (
                any(map(words.__getitem__, indices))
                or any(namespace_of(name) != XSI for name in {n for e in some for n in e.attrib})
                or not fit(local, {text_of(each).replace(COMMENT, "") for each in valued})
            )
    return filled
