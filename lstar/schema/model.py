"""A schema, apart from any format."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from lstar.core.result import Guarantee, Result, Stop, counted, guarantee_facts, percent
from lstar.schema.content import EMPTY, Content, any_of
from lstar.schema.names import local_part
from lstar.schema.usage import Usage


class Attribute(NamedTuple):
    datatype: str
    required: bool


@dataclass(eq=False)
class ElementType:
    """What an element may hold in some places. Names are `{namespace}local`."""

    name: str
    content: Content = EMPTY
    children: dict[str, ElementType] = field(default_factory=dict, repr=False)
    attributes: dict[str, Attribute] = field(default_factory=dict)
    text: str | None = None
    """The datatype of its text, if it may have any. With children, that is mixed content."""
    wildcard: bool = False
    """Whether it may have any children at all."""
    ordered: Content | None = None
    """A wider content, for formats that cannot say an unordered one."""
    nillable: bool = False
    xsi_types: frozenset[str] = frozenset()
    misuses_xsi: bool = False
    has_unread: bool = False
    """Whether it holds an entity that was not loaded, so that files must allow any children."""
    has_standalone_blanks: bool = False
    widened: str | None = None
    """Why the content accepts more than what was learned."""
    guarantee: Guarantee | None = None
    basis: str = "the documents alone"

    @property
    def is_open(self) -> bool:
        """Whether files must allow it any children."""
        return self.wildcard or self.has_unread

    @property
    def in_order(self) -> Content:
        if self.content.shape != "all":
            return self.content
        return self.ordered or any_of(self.content.names, self.content.nullable)

    def to_dict(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "content": str(self),
            "attributes": {name: each._asdict() for name, each in self.attributes.items()},
            "basis": self.basis,
            "guarantee": guarantee_facts(self.guarantee),
        }

    def __str__(self) -> str:
        if self.wildcard:
            return "any elements"
        if self.content == EMPTY:
            return self.text or "empty"
        return f"{self.content}{' with text' if self.text else ''}"


@dataclass(frozen=True, eq=False)
class Schema(Result):
    """The result of XML learning. It has a `cost` if a validator was asked."""

    automaton: dict[str, ElementType]
    """A top-down tree automaton, given by the type of each root: its states are the types."""
    stop: Stop = Stop.PASSED
    reason: str = ""
    _: KW_ONLY
    flatten: Callable[[Schema], dict[str, ElementType]] = field(repr=False)
    documents: int
    accuracy: tuple[float, float] | None = None
    """The ε and δ to which content models were tested."""
    as_roots: dict[str, Usage] = field(default_factory=dict, repr=False)
    """How each root's name is used as a root, which may be tamer than its type."""

    __eq__, __hash__ = object.__eq__, object.__hash__

    @property
    def roots(self) -> dict[str, ElementType]:
        return self.automaton

    @cached_property
    def types(self) -> dict[str, ElementType]:
        """Breadth first. The labels are local names, with the parent's where a name has several."""
        parents = dict.fromkeys(self.roots.values(), "")
        found = list(parents)
        for kind in found:
            for name in kind.content.occurrences:
                if (child := kind.children[name]) not in parents:
                    parents[child] = local_part(kind.name) + "."
                    found.append(child)
        uses = Counter(local_part(kind.name) for kind in found)
        labelled: dict[str, ElementType] = {}
        taken: Counter[str] = Counter()
        for kind in found:
            label = local_part(kind.name)
            label = wanted = parents[kind] + label if uses[label] > 1 else label
            while label in labelled:
                taken[wanted] += 1
                label = f"{wanted}.{taken[wanted] + 1}"
            labelled[label] = kind
        return labelled

    @cached_property
    def by_name(self) -> dict[str, ElementType]:
        """As a DTD sees it: one type for each name, spelled with its prefix."""
        return self.flatten(self)

    def describe_model(self) -> str:
        types = counted(len(self.types), "element type")
        return f"{types} from {counted(self.documents, 'document')}."

    def model_facts(self) -> dict[str, Any]:
        types = {label: kind.to_dict() for label, kind in self.types.items()}
        return {"documents": self.documents, "types": types}

    def summary(self) -> dict[str, str]:
        sections = {
            "Learned": self.describe_model(),
            "Guarantee": "it accepts these documents; others may differ.",
        }
        if self.cost and self.accuracy:
            epsilon, delta = self.accuracy
            tested = sum(kind.guarantee is not None for kind in self.types.values())
            sections["Cost"] = f"{counted(self.cost.calls, 'call')}, {self.cost.seconds:.2f} s."
            sections["Guarantee"] = (
                f"it accepts these documents. {counted(tested, 'content model')} passed a PAC "
                f"test: each, with {percent(1 - delta)} confidence, is wrong on at most "
                f"{percent(epsilon)} of the sequences in and near it, over the names seen, at "
                "the place where it was learned."
            )
        return sections | ({"Note": " ".join(self.notes)} if self.notes else {})

    def to_dict(self) -> dict[str, Any]:
        # From documents alone there is no test that could have been passed.
        return super().to_dict() | ({} if self.cost else {"stop": None})

    def __str__(self) -> str:
        return "\n".join(f"{label}: {kind}" for label, kind in self.types.items())
