"""The theory of probably approximately correct learning, and its classic learners."""

from lstar.pac.concepts.boolean import Conjunction, KCnf, KTermDnf, LexicographicThreshold
from lstar.pac.concepts.finite import VersionSpace
from lstar.pac.concepts.geometric import Box, ConvexPolygon, Disc, HalfSpace, Interval, Step
from lstar.pac.confidence import clopper_pearson, error_bound
from lstar.pac.experiments import experiment
from lstar.pac.plots import plot_experiment, plot_labellings
from lstar.pac.schedules import angluin_samples, tight_samples
from lstar.pac.shattering import (
    automata_dimension,
    growth,
    largest_shattered,
    sauer_bound,
    shatters,
    vc_dimension,
)
from lstar.pac.sizes import (
    boolean_function_samples,
    cnf_samples,
    conjunction_samples,
    dfa_samples,
    dnf_samples,
    epsilon_for,
    lexicographic_samples,
    lstar_samples,
    natarajan_samples,
    occam_samples,
    threshold_samples,
    vc_samples,
)

__all__ = [
    "Box",
    "Conjunction",
    "ConvexPolygon",
    "Disc",
    "HalfSpace",
    "Interval",
    "KCnf",
    "KTermDnf",
    "LexicographicThreshold",
    "Step",
    "VersionSpace",
    "angluin_samples",
    "automata_dimension",
    "boolean_function_samples",
    "clopper_pearson",
    "cnf_samples",
    "conjunction_samples",
    "dfa_samples",
    "dnf_samples",
    "epsilon_for",
    "error_bound",
    "experiment",
    "growth",
    "largest_shattered",
    "lexicographic_samples",
    "lstar_samples",
    "natarajan_samples",
    "occam_samples",
    "plot_experiment",
    "plot_labellings",
    "sauer_bound",
    "shatters",
    "threshold_samples",
    "tight_samples",
    "vc_dimension",
    "vc_samples",
]
