"""XML schemas from documents. `oracles.learn_schema` also asks a validator."""

from lstar.schema.comparing import Comparison, compare
from lstar.schema.content import Content
from lstar.schema.inference import infer
from lstar.schema.model import ElementType, Schema
from lstar.schema.saving import draw, save

__all__ = ["Comparison", "Content", "ElementType", "Schema", "compare", "draw", "infer", "save"]
