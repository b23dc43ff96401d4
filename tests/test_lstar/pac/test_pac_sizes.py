import math
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from machines import INT
from scipy.stats import beta

from lstar import pac
from lstar.errors import InputError


@pytest.mark.parametrize(
    ("bound", "arguments", "expected"),
    [
        (pac.occam_samples, (3**10, 0.1, 0.05), 140),
        (pac.conjunction_samples, (10, 0.1, 0.05), 140),
        (pac.boolean_function_samples, (10, 0.1, 0.05), 7128),
        (pac.dnf_samples, (10, 3, 0.1, 0.05), 360),
        (pac.lexicographic_samples, (0.01, 0.01), 459),
        (partial(pac.lexicographic_samples, polynomial=True), (0.01, 0.01), 10_000),
        (pac.threshold_samples, (0.1, 0.05), 37),
        (pac.vc_samples, (2, 0.1, 0.05), 1337),
        (pac.natarajan_samples, (10, 5, 0.1, 0.05), 412),
        (pac.lstar_samples, (3, 0.01, 0.01), 530 + 600 + 669),
        (partial(pac.lstar_samples, schedule="tight"), (3, 0.01, 0.01), 528 + 637 + 706),
        (pac.dfa_samples, (3, 2, 0.1, 0.05), math.ceil(math.log(3**6 * 8 * 20) / 0.1)),
        (pac.cnf_samples, (3, 2, 0.1, 0.05), math.ceil(math.log(2 ** (1 + 6 + 12) * 20) / 0.1)),
        (pac.occam_samples, (2**4096, 0.1, 0.05), 28_422),
        (partial(pac.occam_samples, log=True), (4096 * math.log(2), 0.1, 0.05), 28_422),
    ],
)
def test_reference_values(bound, arguments, expected):
    assert bound(*arguments) == expected


def test_sizes_beyond_floating_point():
    assert pac.occam_samples(10**400, 0.5, 0.5, log=True) == 2 * 10**400 + 2


@given(st.integers(1, 10**7), st.integers(1, 9))
def test_the_inverse_is_the_least_epsilon(examples, dimension):
    bound = partial(pac.vc_samples, dimension)
    epsilon = pac.epsilon_for(examples, bound, 0.05)
    assert epsilon == 1 or bound(epsilon, 0.05) <= examples
    assert bound(epsilon * 0.9999, 0.05) > examples


@pytest.mark.parametrize(
    "call",
    [
        lambda: pac.occam_samples(0, 0.1, 0.1),
        lambda: pac.occam_samples(math.inf, 0.1, 0.1),
        lambda: pac.occam_samples(8, 1, 0.1),
        lambda: pac.vc_samples(math.inf, 0.1, 0.1),
        lambda: pac.vc_samples(-1, 0.1, 0.1),
        lambda: pac.dfa_samples(0, 2, 0.1, 0.1),
        lambda: pac.clopper_pearson(3, 2, 0.1),
        lambda: pac.error_bound(INT, []),
        lambda: pac.error_bound(INT, [("1", "false")]),
    ],
)
def test_nonsense_is_refused(call):
    with pytest.raises(InputError):
        call()


@given(st.integers(0, 300), st.integers(1, 10**6), st.sampled_from([1e-9, 0.01, 0.5]))
def test_clopper_pearson_against_scipy(errors, right, delta):
    expected = beta.isf(delta, errors + 1, right)
    assert pac.clopper_pearson(errors, errors + right, delta) == pytest.approx(expected, rel=1e-6)


def test_the_error_of_an_automaton():
    found = pac.error_bound(INT, [("1", True), ("x", False), ("_", True), ("", 0)], 0.05)
    assert (found.errors, found.draws) == (1, 4)
    assert "at most 75.2%" in str(found)  # 75.14%, never rounded down
    assert pac.error_bound(INT, lambda rng: ("7", True), draws=459).bound < 0.01
    assert pac.clopper_pearson(5, 5, 0.05) == 1
