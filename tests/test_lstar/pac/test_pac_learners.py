import math
import sys
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import Delaunay

import lstar
from lstar import pac
from lstar.errors import InputError, MissingExtraError, NoFitError, TooLargeError
from lstar.pac.catalogue import CLASSES


def examples(entry, skewed, rng):
    while True:
        points = entry.draw(rng, 500, skewed)
        yield from zip(points, entry.target.contains(points), strict=True)


@pytest.mark.parametrize("skewed", [False, True])
@pytest.mark.parametrize("name", [name for name in CLASSES if name != "polygon"])
def test_the_guarantee_holds_and_fewer_examples_would_break_it(name, skewed):
    entry, rng, epsilon, delta, runs = CLASSES[name], np.random.default_rng(1), 0.15, 0.2, 30
    test = entry.draw(rng, 4000, skewed)
    truth, source = entry.target.contains(test), examples(entry, skewed, rng)
    errors = [
        1 - entry.make().learn(source, epsilon, delta).score(test, truth) for _ in range(runs)
    ]
    # The lexicographic bound is tight, so allow for chance.
    assert sum(e > epsilon for e in errors) <= runs * delta + 2 * math.sqrt(
        runs * delta * (1 - delta)
    )
    few = [entry.make().fit(test[[i]], truth[[i]]).score(test, truth) for i in range(runs)]
    assert sum(1 - score > epsilon for score in few) > runs * delta


@pytest.mark.parametrize("power", [1, 4])
def test_the_version_spaces_guarantee(power):
    learner = pac.VersionSpace({f"x < {t}": t.__gt__ for t in range(101)})
    shares = np.arange(1, 101.0) ** power / (np.arange(1, 101.0) ** power).sum()

    def source(rng):
        return (x := int(rng.choice(100, p=shares))), x < 80

    errors = [
        shares
        @ (learner.learn(source, 0.1, 0.1, seed).predict(range(100)) != (np.arange(100) < 80))
        for seed in range(30)
    ]
    assert sum(error > 0.1 for error in errors) <= 3
    assert str(learner.fit([3, 6], [1, 0])) == "x < 4 (or 2 more: x < 5, x < 6)"


def test_polygons_converge_but_have_no_sample_size():
    rng = np.random.default_rng(0)
    points, test = rng.random((300, 2)), rng.random((2000, 2))
    labels = CLASSES["polygon"].target.contains(points)
    inside = Delaunay(points[labels]).find_simplex(test) >= 0
    assert (pac.ConvexPolygon().fit(points, labels).predict(test) == inside).all()
    with pytest.raises(InputError, match="circle"):
        pac.ConvexPolygon().learn(lambda rng: ((0, 0), True), 0.1, 0.1)


CUBE = np.array(list(product([0, 1], repeat=4)))


@given(
    st.dictionaries(st.integers(0, 15), st.booleans(), min_size=1, max_size=8), st.integers(1, 3)
)
def test_cnf_is_what_its_definition_says(labelled, k):
    points, labels = CUBE[list(labelled)], np.array(list(labelled.values()))
    clauses = [
        (CUBE[:, list(variables)] == signs).any(axis=1)
        for size in range(1, k + 1)
        for variables in combinations(range(4), size)
        for signs in product([0, 1], repeat=size)
    ]
    kept = [c for c in clauses if c[list(labelled)][labels].all()]
    expected = np.all([np.ones(16, bool), *kept], axis=0)
    learner = pac.Conjunction() if k == 1 else pac.KCnf(k)
    if (expected[list(labelled)] == labels).all():
        assert learner.fit(points, labels).predict(CUBE).tolist() == expected.tolist()
    else:
        with pytest.raises(NoFitError):
            learner.fit(points, labels)


@pytest.mark.parametrize(
    ("learner", "points", "labels", "text"),
    [
        (pac.Conjunction(), CUBE, CUBE[:, 0] > CUBE[:, 2], "x1 and not x3"),
        (
            pac.KTermDnf(2),
            CUBE,
            CUBE[:, 0] | (CUBE[:, 1] & CUBE[:, 2]),
            "(x1 or x2) and (x1 or x3)",
        ),
        (pac.LexicographicThreshold(), CUBE, np.arange(16) > 6, "(x1, x2, x3, x4) > 0110"),
        (pac.LexicographicThreshold(), [[0, 1]], [1], "(x1, x2) > 00"),
        (pac.Step("either"), [1, 2, 3], [1, 1, -1], "x ≤ 2"),
        (pac.Interval(True), [1, 2, 3, 4], [1, 0, 0, 1], "not (2 ≤ x ≤ 3)"),
        (pac.Box(), [[1, 5], [2, 3], [9, 9]], [1, 1, 0], "1 ≤ x1 ≤ 2 and 3 ≤ x2 ≤ 5"),
        (pac.HalfSpace(), [0, 1], [0, 1], "1·x ≥ 0.5"),
        (
            pac.ConvexPolygon(),
            [[0, 0], [2, 2], [1, 1], [3, 3]],
            [1, 1, 1, 0],
            "polygon (0, 0), (2, 2)",
        ),
    ],
    ids=repr,
)
def test_hypotheses_read_well_and_predict_in_the_given_labels(learner, points, labels, text):
    assert str(learner.fit(points, labels)).endswith(text)
    assert learner.predict(points).tolist() == np.asarray(labels).tolist()


@pytest.mark.parametrize("name", CLASSES)
def test_contradictory_examples_never_give_a_hypothesis(name):
    learner, point = CLASSES[name].make(), [1] * CLASSES[name].features
    learner.fit([point], [True])
    with pytest.raises(NoFitError):
        learner.fit([point, point], [True, False])
    with pytest.raises(InputError, match="fit it first"):
        learner.predict([point])


@pytest.mark.parametrize("name", ["disc", "half-space"])
@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-6, 0), (1e3, 1e9)])
def test_solvers_cope_with_many_points_and_odd_scales(name, scale, shift):
    points = np.random.default_rng(0).random((30_000, 2))
    labels = CLASSES[name].target.contains(points)
    assert (
        CLASSES[name].make().fit(moved := points * scale + shift, labels).score(moved, labels) == 1
    )


@pytest.mark.parametrize("gap", [1e-5, 1e-8, 1e-12])
@pytest.mark.parametrize("features", [2, 5])
def test_a_gap_may_be_tiny_beside_the_extent(gap, features):
    rng = np.random.default_rng(features)
    sphere = rng.normal(size=(61, features))
    sphere /= np.linalg.norm(sphere, axis=1, keepdims=True)
    normal, one, other = sphere[0], sphere[1:31], sphere[31:]
    flat = sphere[1:] - np.outer(sphere[1:] @ normal, normal)
    for learner, positive, negative in [
        (pac.Disc(), one, [*2 * other, normal / gap]),
        (pac.Disc(), 3 + one, 3 + other * (1 + gap)),
        (pac.HalfSpace(), [*flat[:30] + gap * normal, normal], [*flat[30:] - gap * normal]),
        (pac.HalfSpace(), [*flat[:30] + normal, (flat[0] + normal) / gap], flat[30:]),
    ]:
        points, labels = [*positive, *negative], [1] * len(positive) + [0] * len(negative)
        assert learner.fit(points, labels).predict(points).tolist() == labels
        with pytest.raises(NoFitError):
            learner.fit([*points, np.mean(positive, axis=0)], [*labels, 0])


def test_refusals(monkeypatch):
    with pytest.raises(TooLargeError, match="1,331,336,001 clauses"):
        pac.KCnf(3).fit(np.zeros((1, 1000)), [0])
    for points, labels in [
        ([[2]], [1]),
        ([[1]], ["yes"]),
        ([[1], [0, 1]], [1, 0]),
        ([[1]], [1, 0]),
    ]:
        with pytest.raises(InputError):
            pac.Conjunction().fit(points, labels)
    with pytest.raises(InputError, match="ran out after 1 of 37"):
        pac.Step().learn([(1, True)], 0.1, 0.05)
    monkeypatch.setitem(sys.modules, "scipy.optimize", None)
    with pytest.raises(MissingExtraError, match=r"\[pac\]"):
        pac.HalfSpace().fit([0, 1], [0, 1])


def circle(count):
    angles = 2 * np.pi * np.arange(count) / count
    return np.column_stack([np.cos(angles), np.sin(angles)])


@pytest.mark.parametrize(
    ("learner", "points"),
    [
        (pac.Step(), [[0]]),
        (pac.Step("either"), [[0], [1]]),
        (pac.Interval(), [[0], [1]]),
        (pac.Interval(complement=True), [[0], [1], [2]]),
        (pac.Disc(), circle(3)),
        (pac.Box(), circle(4)),
        *((pac.HalfSpace(), np.eye(n + 1, n)) for n in (1, 2, 3, 4)),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_the_table_of_dimensions(learner, points):
    count, features = np.shape(points)
    found = pac.shatters(learner, points)
    assert found
    assert len(found.hypotheses) == 2**count == 2 ** learner.dimension(features)
    assert all(tuple(h.predict(points)) == labelling for labelling, h in found.hypotheses.items())
    rng = np.random.default_rng(0)
    for _ in range(8):
        assert pac.shatters(learner, rng.random((count + 1, features))).failing


def test_polygons_shatter_any_circle_but_no_inner_point():
    assert pac.shatters(pac.ConvexPolygon(), circle(9))
    assert pac.shatters(pac.ConvexPolygon(), [*circle(3), [0, 0]]).failing == (
        True,
        True,
        True,
        False,
    )


matrices = st.integers(1, 6).flatmap(
    lambda n: st.lists(st.lists(st.booleans(), min_size=n, max_size=n), min_size=1, max_size=30)
)


def labellings(matrix, points):
    return len({tuple(row[point] for point in points) for row in matrix})


def check_against_brute_force(matrix):
    width = len(matrix[0])
    growth = [
        max(labellings(matrix, p) for p in combinations(range(width), m)) for m in range(width + 1)
    ]
    dimension = max(m for m, count in enumerate(growth) if count == 2**m)
    assert pac.vc_dimension(matrix) == dimension <= math.log2(len(matrix))
    assert labellings(matrix, pac.largest_shattered(matrix).points) == 2**dimension
    for m, count in enumerate(growth):
        assert pac.growth(matrix, m) == count <= pac.sauer_bound(dimension, m)


@given(matrices)
def test_dimension_and_growth_against_brute_force(matrix):
    check_against_brute_force(matrix)


@pytest.mark.parametrize("seed", range(20))
def test_dimension_of_random_classes(seed):
    rng = np.random.default_rng(seed)
    check_against_brute_force((rng.random((rng.integers(5, 120), 8)) < rng.random(8)).tolist())


def test_a_budget_gives_bounds():
    matrix = np.random.default_rng(0).random((5000, 60)) < 0.5
    found = pac.largest_shattered(matrix, max_seconds=0.1)
    assert 0 < found.lower < found.upper == 12
    with pytest.raises(TooLargeError, match="to 12"):
        pac.vc_dimension(matrix, max_seconds=0.01)


def test_the_dimension_of_automata_grows_with_the_length():
    spans = [lstar.from_regex(f"a{{{i},{j}}}", "ab") for i in range(4) for j in range(i, 4)]
    assert [pac.automata_dimension(spans, n).lower for n in range(3)] == [1, 2, 2]
    assert pac.automata_dimension(spans, 1).points == ("", "a")
