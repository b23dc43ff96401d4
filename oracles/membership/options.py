"""The keywords that every teacher of a black box takes."""

from __future__ import annotations

import os
from concurrent.futures import Executor
from typing import Any, TypedDict


class CallOptions(TypedDict, total=False):
    workers: int | Executor
    timeout: float | None


class CacheOptions(TypedDict, total=False):
    votes: int
    cache: str | os.PathLike[str] | None
    trust_cache: bool


class BoxOptions(CallOptions, CacheOptions, total=False):
    pass


def split_options(options: BoxOptions) -> tuple[CallOptions, CacheOptions]:
    """Those for the target, and the rest for its cache."""
    rest: Any = dict(options)
    calling: Any = {name: rest.pop(name) for name in CallOptions.__annotations__ if name in rest}
    return calling, rest
