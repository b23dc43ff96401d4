"""Hyperplanes between two sets of points, by linear programming."""

from collections.abc import Iterator, Sequence

import numpy as np

from lstar.core.extras import optional
from lstar.pac.concepts.base import Table

_ZOOMS = 8
_MAX_ZOOM = 1e4  # at one go; the solver's tolerance is 1e-7
_LEAST_ZOOM = 10  # less would show the solver nothing new
_LEAST_POSITIVE, _LEAST_MARGIN = 1e-7, 1e-13  # smaller weights and margins count as zero
_FIRST_ROWS, _ADDED_ROWS = 200, 50  # for the solver at first, and in each round; few rows decide


def separators(points: Table, positives: int, last_is_positive: bool = False) -> Iterator[Table]:
    """Weights and an offset that may put just the first rows on the positive side; check them.

    The first has the widest margin. But the solver cannot see a gap that is small beside the
    points' extent, so each later one magnifies the directions in which the closest points are flat.
    """
    rows = np.column_stack([points, np.ones(len(points))])
    rows[positives:] *= -1
    width = rows.shape[1]
    last = (_LEAST_POSITIVE if last_is_positive else -1, 1)
    found, _ = _widest(rows, [*[(-1, 1)] * (width - 2), last, (None, None)], positives)
    if found is not None:
        yield found
    if last_is_positive:
        rows = np.vstack([rows, np.eye(width)[-2]])
    lens = np.diag([1 / np.median(abs(c[c != 0])) if c.any() else 1 for c in rows.T])
    for _ in range(_ZOOMS):
        seen = rows @ lens
        seen /= np.linalg.norm(seen, axis=1, keepdims=True)
        found, blame = _widest(seen, [(-1, 1)] * width, positives)
        if found is not None:
            yield lens @ found
        squares, directions = np.linalg.eigh(seen.T @ (blame[:, None] * seen))
        if squares[0] * _LEAST_ZOOM**2 >= squares[-1]:
            return
        lens = lens @ directions / np.sqrt(np.maximum(squares / squares[-1], _MAX_ZOOM**-2))


def _widest(
    rows: Table, bounds: Sequence[tuple[float | None, float | None]], positives: int
) -> tuple[Table | None, Table]:
    """The vector whose least product with a row is greatest, if positive; and each row's part in
    limiting it. Few rows decide, so the solver gets only those that earlier answers violated.
    """
    solve = optional("scipy.optimize", "pac").linprog
    margin_only = [0] * rows.shape[1] + [-1]
    active = np.unique(np.r_[0, positives, np.linspace(0, len(rows) - 1, _FIRST_ROWS).astype(int)])
    while True:
        limits = np.column_stack([-rows[active], np.ones(len(active))])
        answer = solve(margin_only, limits, np.zeros(len(active)), bounds=[*bounds, (None, 1)])
        blame = np.zeros(len(rows))
        blame[active] = abs(answer.ineqlin.marginals) if answer.success else 1
        if not answer.success or answer.x[-1] <= _LEAST_MARGIN:
            return None, blame
        found: Table = answer.x[:-1]
        margins = rows @ found
        worst = np.argsort(margins)[: _ADDED_ROWS + 2 * rows.shape[1]]
        violated = np.setdiff1d(worst[margins[worst] < answer.x[-1] / 2], active)
        if not violated.size:
            return found, blame
        active = np.concatenate([active, violated])
