"""W3C XML Schema 1.0.

One file can declare names of one namespace only. So all types stand in the main file, and a name of
another namespace is a group in a file beside it. Unlike a global element, that can vary by place.
"""

from __future__ import annotations

from collections.abc import Iterable
from urllib.parse import quote
from xml.etree.ElementTree import Element

from lstar.errors import FormatError
from lstar.schema.content import EMPTY, Content
from lstar.schema.lexical import is_schema_name
from lstar.schema.markup import (
    child,
    name_note,
    serialised,
    type_names,
    unordered_note,
    unread_note,
    unused,
)
from lstar.schema.model import ElementType, Schema
from lstar.schema.names import XML, XSD, XSI, local_part, namespace_of


def to_xsd(schema: Schema, stem: str, suffix: str) -> tuple[dict[str, bytes], list[str]]:
    """The files by name, the main one last, and what had to be widened."""
    writer = _Writer(schema)
    names = {ns: f"{stem}.{n}{suffix}" if n else stem + suffix for n, ns in enumerate(writer.files)}
    for namespace, root in writer.files.items():
        others = [ns for ns in names if ns != namespace and writer.main in (ns, namespace)]
        root.attrib.update(
            (f"xmlns:{writer.prefixes[ns]}", ns)
            for ns in (namespace, *others)
            if ns not in ("", XML)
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
        self._roots = schema.roots
        self._claimed = {name for kind in schema.types.values() for name in kind.xsi_types}
        taken = set(map(local_part, self._claimed))
        # In XSD's own namespace, any label might be the name of a datatype.
        self._labels = type_names(schema, taken | set(schema.types) if self.main == XSD else taken)
        self._open = unused("anything", {*taken, *self._labels.values()})
        self._declare_roots(schema)
        for label, kind in schema.types.items():
            if kind.xsi_types:
                self.widened.append(f"{label}: it has xsi:type, so its content is left open")
            elif not self._is_simple(kind):
                self._complex_type(kind, label)
        if self._claimed:
            self._open_types()

    def _declare_roots(self, schema: Schema) -> None:
        lax = [name for name, usage in schema.as_roots.items() if _has_built_in(usage.xsi_types)]
        inner = {kind for name in lax for kind in _below(schema.roots[name])}
        for name, kind in schema.roots.items():
            if not is_schema_name(local := local_part(name)):
                raise FormatError(f"no XSD can declare a root named {local}; write .rng or .dtd")
            as_root = schema.as_roots.get(name, kind)
            if as_root.misuses_xsi or (name in lax and any(map(_fails_undeclared, _below(kind)))):
                raise FormatError(
                    f"no XSD can accept the xsi attributes of the root {local}, such as xsi:nil "
                    "on an element with content; write .rng or .dtd"
                )
            node = self._element(self._file(namespace_of(name)), kind)
            if namesakes := [each for each in inner if each.name == name]:
                claims = [claim for each in (kind, *namesakes) for claim in each.xsi_types]
                node.attrib |= {"type": self._base_of(claims), "nillable": "true"}
                self.widened.append(f"{local}: it also stands under xsi:type, so it is left open")
            elif kind.xsi_types:
                node.set("type", self._base_of(as_root.xsi_types))

    def _base_of(self, claims: Iterable[str]) -> str:
        """An xsi:type must derive from the declared type, and XSD's own derive only from one."""
        return "xs:anyType" if _has_built_in(claims) else self._reference(self.main, self._open)

    def _misfit_note(self, label: str, inner: ElementType) -> str | None:
        """Why no declaration would accept this child, so that only a wildcard can."""
        name, allowed = local_part(inner.name), "any children are allowed"
        if not is_schema_name(name) or namespace_of(inner.name) in (XML, XSI):
            return name_note(label, name, "XSD", allowed)
        # Below xs:anyType, validators still check xsi attributes, and the names of roots.
        lax = [inner, *_below(inner)] if _has_built_in(inner.xsi_types) else []
        if (
            inner.misuses_xsi
            or any(map(_fails_undeclared, lax[1:]))
            or any(kind.is_open for kind in lax)
            or any(name in self._roots for kind in lax for name in kind.children)
        ):
            return f"{label}: XSD forbids the xsi attributes of {name}, so {allowed}"
        return None

    def _file(self, namespace: str) -> Element:
        if namespace not in self.files:
            usual = f"n{len(self.files)}" if self.files else "t"
            self.prefixes[namespace] = "xml" if namespace == XML else usual
            root = self.files[namespace] = Element("xs:schema", {"xmlns:xs": XSD})
            if namespace:
                root.attrib |= {"targetNamespace": namespace, "elementFormDefault": "qualified"}
        return self.files[namespace]

    def _reference(self, namespace: str, local: str) -> str:
        return f"{self.prefixes[namespace]}:{local}" if namespace else local

    def _is_simple(self, kind: ElementType) -> bool:
        has_attributes = any(namespace_of(name) != XSI for name in kind.attributes)
        return _holds_a_value(kind) and not has_attributes

    def _element(self, parent: Element, kind: ElementType) -> Element:
        if kind.xsi_types:
            reference = self._base_of(kind.xsi_types)
        elif self._is_simple(kind):
            reference = f"xs:{kind.text}"
        else:
            reference = self._reference(self.main, self._labels[kind])
        nillable = "true" if kind.nillable else None
        name = local_part(kind.name)
        return child(parent, "xs:element", name=name, type=reference, nillable=nillable)

    def _complex_type(self, kind: ElementType, label: str) -> None:
        node = child(self.files[self.main], "xs:complexType", name=self._labels[kind])
        content = kind.content
        if _holds_a_value(kind):
            node = child(child(node, "xs:simpleContent"), "xs:extension", base=f"xs:{kind.text}")
        elif kind.text:
            node.set("mixed", "true")
        notes = [self._misfit_note(label, inner) for inner in kind.children.values()]
        reasons = [unread_note(label)] if kind.has_unread else [*filter(None, notes)]
        self.widened += reasons[:1]
        if kind.wildcard or reasons:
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
        groups, group = {}, self._labels[kind]
        unnamed = [name for name in kind.attributes if not is_schema_name(local_part(name))]
        for name, (datatype, required) in kind.attributes.items():
            namespace, parent = namespace_of(name), node
            if namespace in (XSI, XML) or name in unnamed:
                continue
            if self._is_foreign(name):
                if namespace not in groups:
                    groups[namespace] = child(
                        self._file(namespace), "xs:attributeGroup", name=group
                    )
                    child(node, "xs:attributeGroup", ref=self._reference(namespace, group))
                parent = groups[namespace]
            child(
                parent,
                "xs:attribute",
                name=local_part(name),
                type=f"xs:{datatype}",
                use="required" if required else None,
                form="qualified" if namespace else None,
            )
        if unnamed:
            child(node, "xs:anyAttribute", processContents="skip")
            allowed = "any other attributes are allowed"
            self.widened.append(name_note(label, local_part(unnamed[0]), "XSD", allowed))
        # Declaring xml:lang and its kin would take an import that validators fetch or replace.
        elif own := [name for name in kind.attributes if namespace_of(name) == XML]:
            child(node, "xs:anyAttribute", namespace=XML, processContents="skip")
            if any(kind.attributes[name].required for name in own):
                self.widened.append(f"{label}: its xml: attributes are allowed, but not required")

    def _open_types(self) -> None:
        """One that takes anything unchecked, and one like it for each name that xsi:type gives."""
        node = child(self.files[self.main], "xs:complexType", name=self._open, mixed="true")
        _anything(node)
        child(node, "xs:anyAttribute", processContents="skip")
        for name in sorted(self._claimed):
            if namespace_of(name) != XSD:
                file = self._file(namespace_of(name))
                node = child(file, "xs:complexType", name=local_part(name), mixed="true")
                child(child(node, "xs:complexContent"), "xs:extension", base=self._base_of([name]))


def _holds_a_value(kind: ElementType) -> bool:
    return bool(kind.text) and kind.content == EMPTY and not kind.is_open


def _has_built_in(claims: Iterable[str]) -> bool:
    return any(namespace_of(name) == XSD for name in claims)


def _fails_undeclared(kind: ElementType) -> bool:
    """Without a declaration, xsi:type is still checked, but xsi:nil excuses nothing."""
    return kind.misuses_xsi or (kind.nillable and _has_built_in(kind.xsi_types))


def _below(kind: ElementType) -> set[ElementType]:
    found, waiting = set[ElementType](), [kind]
    for each in waiting:
        waiting += (new := set(each.children.values()) - found)
        found |= new
    return found


def _anything(node: Element) -> None:
    sequence = child(node, "xs:sequence")
    child(sequence, "xs:any", processContents="skip", minOccurs="0", maxOccurs="unbounded")
