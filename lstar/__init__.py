"""Learn automata from black boxes. The teachers are in the `oracles` package."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lstar import pac as pac
    from lstar import passive as passive
    from lstar import schema as schema
    from lstar.core.result import Result as Result
    from lstar.core.result import Stop as Stop
    from lstar.errors import LstarError as LstarError
    from lstar.formats import load as load
    from lstar.formats import save as save
    from lstar.learners.table import ObservationTable as ObservationTable
    from lstar.learning import learn as learn
    from lstar.learning import rounds as rounds
    from lstar.models.finite import Automaton as Automaton
    from lstar.models.finite import Dfa as Dfa
    from lstar.models.finite import Mealy as Mealy
    from lstar.models.finite import Moore as Moore
    from lstar.passive import infer as infer
    from lstar.regex import from_regex as from_regex
    from lstar.regex import to_regex as to_regex
    from lstar.report import Report as Report
    from lstar.teacher import Teacher as Teacher

# Names load on first use, so that `lstar --help` does not wait for NumPy.
_HOMES = {
    "Automaton": "models.finite",
    "Dfa": "models.finite",
    "LstarError": "errors",
    "Mealy": "models.finite",
    "Moore": "models.finite",
    "ObservationTable": "learners.table",
    "Report": "report",
    "Result": "core.result",
    "Stop": "core.result",
    "Teacher": "teacher",
    "from_regex": "regex",
    "infer": "passive",
    "learn": "learning",
    "load": "formats",
    "rounds": "learning",
    "save": "formats",
    "to_regex": "regex",
}
_MODULES = ("errors", "pac", "passive", "schema")

if not TYPE_CHECKING:
    __all__ = [*_HOMES, *_MODULES]

    def __getattr__(name: str) -> Any:
        if name in _MODULES:
            return import_module(f"lstar.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'lstar' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"lstar.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
