"""The one list of kinds. A `Model` that is listed here can be loaded, so commands take it too."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

# By each class's `key`. Classes load on first use, so that `lstar --help` does not wait for NumPy.
CLASS_PATHS = {
    "dfa": "lstar.models.finite:Dfa",
    "moore": "lstar.models.finite:Moore",
    "mealy": "lstar.models.finite:Mealy",
}

if TYPE_CHECKING:
    from lstar.models.protocol import Model

    KINDS: dict[str, type[Model]]
else:

    def __getattr__(name: str) -> object:
        if name != "KINDS":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = {key: resolve_name(path) for key, path in CLASS_PATHS.items()}
        return globals()[name]
