"""The one list of kinds. A `Model` that is listed here can be loaded, so commands take it too."""

from lstar.models.finite import Dfa, Mealy, Moore
from lstar.models.protocol import Model

KINDS: dict[str, type[Model]] = {kind.key: kind for kind in (Dfa, Moore, Mealy)}
