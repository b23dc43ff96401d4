"""W3C XML Schema 1.0.

One file can declare names of one namespace only. So all types stand in the main file, and a name of
another namespace is a group in a file beside it. Unlike a global element, that can vary by place.
"""

from __future__ import annotations

from urllib.parse import quote
from xml.etree.ElementTree import Element

from lstar.errors import FormatError
from lstar.schema.content import EMPTY, Content
from lstar.schema.markup import child, serialised, unordered_note
from lstar.schema.model import ElementType, Schema
from lstar.schema.names import XML, XSD, XSI, local_part, namespace_of


def to_xsd(schema: Schema, stem: str, suffix: str) -> tuple[dict[str, bytes], list[str]]:
    """The files by name, the main one last, and what had to be widened."""
    writer = _Writer(schema)
    names = {ns: f"{stem}.{n}{suffix}" if n else stem + suffix for n, ns in enumerate(writer.files)}
    for namespace, root in writer.files.items():
        others = [ns for ns in names if ns != namespace and writer.main in (ns, namespace)]
        root.attrib.update(
            (f"xmlns:{writer.prefixes[ns]}", ns) for ns in (namespace, *others) if ns
        )
        root[:0] = [
            Element("xs:import", {"namespace": ns} if ns else {}, schemaLocation=quote(names[ns]))
            for ns in others
        ]
    return {names[ns]: serialised(writer.files[ns]) for ns in reversed(names)}, writer.widened


class _Writer:
    def __init__(self, schema: Schema) -> None:
        self.files: dict[str, Element] = {}
        self.prefixes: dict[str, str] = {}
        self.widened: list[str] = []
        self.main = namespace_of(next(iter(schema.roots)))
        self._file(self.main)
        self._groups: set[ElementType] = set()
        claimed = {name for kind in schema.types.values() for name in kind.xsi_types}
        self._labels = {}
        for label, kind in schema.types.items():
            while any(local_part(name) == label for name in claimed):
                label += ".type"
            self._labels[kind] = label
        for name, kind in schema.roots.items():
            if kind.misuses_xsi:
                raise FormatError(
                    f"no XSD can accept the xsi attributes of the root {local_part(name)}, such "
                    "as xsi:nil on an element with content; write .rng or .dtd"
                )
            self._element(self._file(namespace_of(name)), kind)
        for kind, label in self._labels.items():
            if kind.xsi_types:
                self.widened.append(f"{label}: it has xsi:type, so its content is left open")
            elif not self._is_simple(kind):
                self._complex_type(kind, label)
        for name in sorted(claimed):
            if namespace_of(name) != XSD:
                self._open_type(name)

    def _file(self, namespace: str) -> Element:
        if namespace not in self.files:
            self.prefixes[namespace] = f"n{len(self.files)}" if self.files else "t"
            root = self.files[namespace] = Element("xs:schema", {"xmlns:xs": XSD})
            if namespace:
                root.attrib |= {"targetNamespace": namespace, "elementFormDefault": "qualified"}
        return self.files[namespace]

    def _reference(self, namespace: str, local: str) -> str:
        return f"{self.prefixes[namespace]}:{local}" if namespace else local

    def _is_simple(self, kind: ElementType) -> bool:
        has_attributes = any(namespace_of(name) != XSI for name in kind.attributes)
        return bool(kind.text) and kind.content == EMPTY and not (has_attributes or kind.wildcard)

    def _element(self, parent: Element, kind: ElementType) -> Element:
        if kind.xsi_types:
            reference = "xs:anyType"
        elif self._is_simple(kind):
            reference = f"xs:{kind.text}"
        else:
            reference = self._reference(self.main, self._labels[kind])
        nillable = "true" if kind.nillable else None
        name = local_part(kind.name)
        return child(parent, "xs:element", name=name, type=reference, nillable=nillable)

    def _complex_type(self, kind: ElementType, label: str) -> None:
        node = child(self.files[self.main], "xs:complexType", name=label)
        content = kind.content
        if kind.text and content == EMPTY and not kind.wildcard:
            node = child(child(node, "xs:simpleContent"), "xs:extension", base=f"xs:{kind.text}")
        elif kind.text:
            node.set("mixed", "true")
        if misfits := [c.name for c in kind.children.values() if c.misuses_xsi]:
            self.widened.append(
                f"{label}: XSD forbids the xsi attributes of {local_part(misfits[0])}, so any "
                "children are allowed"
            )
        if kind.wildcard or misfits:
            _anything(node)
        elif content != EMPTY:
            if content.shape == "all" and any(
                part.repeated or self._is_foreign(part.name) for part in content.parts
            ):
                content = kind.in_order
                self.widened.append(unordered_note(label, content, "XSD 1.0"))
            self._particle(child(node, "xs:sequence") if content.name else node, content, kind)
        self._attributes(node, kind, label)

    def _is_foreign(self, name: str) -> bool:
        return namespace_of(name) not in (self.main, "")

    def _particle(self, parent: Element, content: Content, owner: ElementType) -> None:
        if content.shape != "name":
            node = child(parent, f"xs:{content.shape}")
            for part in content.parts:
                self._particle(node, part, owner)
        elif self._is_foreign(content.name):
            node = child(parent, "xs:group", ref=self._group(owner.children[content.name]))
        else:
            node = self._element(parent, owner.children[content.name])
            if namespace_of(content.name) != self.main:
                node.set("form", "unqualified")
        if content.optional:
            node.set("minOccurs", "0")
        if content.repeated:
            node.set("maxOccurs", "unbounded")

    def _group(self, kind: ElementType) -> str:
        namespace, label = namespace_of(kind.name), self._labels[kind]
        if kind not in self._groups:
            self._groups.add(kind)
            group = child(self._file(namespace), "xs:group", name=label)
            self._element(child(group, "xs:sequence"), kind)
        return self._reference(namespace, label)

    def _attributes(self, node: Element, kind: ElementType, label: str) -> None:
        groups = {}
        for name, (datatype, required) in kind.attributes.items():
            namespace, parent = namespace_of(name), node
            if namespace in (XSI, XML):
                continue
            if self._is_foreign(name):
                if namespace not in groups:
                    groups[namespace] = child(
                        self._file(namespace), "xs:attributeGroup", name=label
                    )
                    child(node, "xs:attributeGroup", ref=self._reference(namespace, label))
                parent = groups[namespace]
            child(
                parent,
                "xs:attribute",
                name=local_part(name),
                type=f"xs:{datatype}",
                use="required" if required else None,
                form="qualified" if namespace else None,
            )
        # Declaring xml:lang and its kin would take an import that validators fetch or replace.
        if own := [name for name in kind.attributes if namespace_of(name) == XML]:
            child(node, "xs:anyAttribute", namespace=XML, processContents="skip")
            if any(kind.attributes[name].required for name in own):
                self.widened.append(f"{label}: its xml: attributes are allowed, but not required")

    def _open_type(self, name: str) -> None:
        file = self._file(namespace_of(name))
        node = child(file, "xs:complexType", name=local_part(name), mixed="true")
        _anything(node)
        child(node, "xs:anyAttribute", processContents="skip")


def _anything(node: Element) -> None:
    sequence = child(node, "xs:sequence")
    child(sequence, "xs:any", processContents="skip", minOccurs="0", maxOccurs="unbounded")
