"""Inverses, linear systems and distances, by their names in ATen. Each is exact, and then rounded once."""

from typing import Any

import numpy as np

from .._array import Array, as_array, joined, stacked, where
from .._core import Undefined
from .layers import withheld
from .reductions import Table, rounded_once, vector_norm
from .stores import REALS

_FACTORS = withheld("an LU factorisation"), withheld("the pivots of an LU factorisation")


def _eliminated(matrices: Array) -> tuple[list[Array], Array]:
    """Gauss-Jordan elimination on the leading square of each matrix. It gives the rows, and the determinant.

    A row whose pivot is 0 gains a later row. That changes no determinant, and needs no branch on an unknown.
    """
    rows = [matrices[..., i, :] for i in range(matrices.shape[-2])]
    determinant = as_array(1).broadcast_to(matrices.shape[:-2])
    for k in range(len(rows)):
        for later in rows[k + 1:]:
            rows[k] = rows[k] + where(rows[k][..., k, None].equals(0), later, 0)
        pivot = rows[k][..., k, None]
        determinant = determinant * pivot[..., 0]
        unit = rows[k] / where(pivot.equals(0), 1, pivot)
        rows = [unit if i == k else row - row[..., k, None] * unit for i, row in enumerate(rows)]
    return rows, determinant


def _solved(a: Array, b: Array) -> Array:
    batch, size = np.broadcast_shapes(a.shape[:-2], b.shape[:-2]), a.shape[-1]
    rows, determinant = _eliminated(joined([x.broadcast_to([*batch, *x.shape[-2:]]) for x in (a, b)], -1))
    try:
        1 / determinant
    except Undefined:
        raise Undefined("the matrix is singular") from None
    return stacked(rows, -2)[..., size:] if rows else b.broadcast_to([*batch, *b.shape[-2:]])


def _no_errors(a: Array) -> Array:
    return as_array(0).broadcast_to(a.shape[:-2])


def _solve(a: Array, b: Array, left: bool = True) -> tuple[Any, ...]:
    if len(b.shape) == 1 or b.shape == a.shape[:-1]:
        b = b[..., None] if left else b[..., None, :]
    x = _solved(a, b) if left else _solved(a.swapaxes(-1, -2), b.swapaxes(-1, -2)).swapaxes(-1, -2)
    return x, *_FACTORS, _no_errors(a)


def _distances(x: Array, y: Array, order: float = 2, mode: int | None = None) -> Array:
    return vector_norm(REALS, x[..., :, None, :] - y[..., None, :, :], order, -1)


def _cross(x: Array, y: Array, dim: int = -1) -> Array:
    def turned(z: Array, steps: int) -> Array:
        return z.moved(lambda at: np.roll(at, -steps, dim))
    return turned(x, 1) * turned(y, 2) - turned(x, 2) * turned(y, 1)


LINEAR_ALGEBRA: Table = {
    "linalg_inv_ex": rounded_once(lambda a: (_solved(a, as_array(np.eye(a.shape[-1]))), _no_errors(a))),
    "_linalg_solve_ex": rounded_once(_solve),
    "_linalg_det": rounded_once(lambda a: (_eliminated(a)[1], *_FACTORS)),
    "linalg_cross": rounded_once(_cross),
    "_cdist_forward": rounded_once(_distances),
    "_euclidean_dist": rounded_once(_distances),
    "dist": rounded_once(lambda x, y, order=2: vector_norm(REALS, x - y, order)),
}
