"""XML schemas from documents and a validator."""

from oracles.schemas.learning import learn_schema

__all__ = ["learn_schema"]
