"""Two array routines shared by the minimiser and the learners."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def row_keys(matrix: NDArray[Any]) -> list[bytes]:
    """Each row's bytes: dictionary keys that are equal exactly when the rows are."""
    rows = np.ascontiguousarray(matrix)
    keys: list[bytes] = rows.view(f"V{rows.shape[1] * rows.itemsize}").ravel().tolist()
    return keys


def with_room(array: NDArray[Any], *shape: int) -> NDArray[Any]:
    """`array`, or a copy at least as large as `shape`. Doubling makes appends O(1) on average."""
    if all(have >= need for have, need in zip(array.shape, shape, strict=True)):
        return array
    room = [h if h >= n else max(n, 2 * h) for h, n in zip(array.shape, shape, strict=True)]
    grown = np.zeros(room, array.dtype)
    grown[tuple(map(slice, array.shape))] = array
    return grown
