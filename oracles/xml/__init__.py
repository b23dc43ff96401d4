"""XML schemas from documents and a validator."""

from oracles.xml.learning import learn_schema

__all__ = ["learn_schema"]
