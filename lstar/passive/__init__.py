"""Passive learning: from given words, when there is nothing to ask."""

from lstar.passive.files import read_sample
from lstar.passive.inference import fit, infer
from lstar.passive.lists import read_lists
from lstar.passive.result import Inferred
from lstar.passive.sample import Sample

__all__ = ["Inferred", "Sample", "fit", "infer", "read_lists", "read_sample"]
