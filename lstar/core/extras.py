"""Libraries that only some users need."""

from importlib import import_module
from typing import Any

from lstar.errors import MissingExtraError


def optional(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        library = module.partition(".")[0]
        raise MissingExtraError(
            f"this needs the extra lstar-pac[{extra}]: run pip install {library}"
        ) from None
