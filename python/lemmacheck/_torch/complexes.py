"""Operations on complex tensors, by their names in ATen. An array has a last axis for the real and imaginary parts."""

from typing import Callable

import numpy as np

from .._array import Array, Operand, as_array, cos, exp, sin, sqrt, stacked

_CONJUGATE = as_array(np.array([1, -1]))


def pairs(real: Operand, imaginary: Operand = 0) -> Array:
    parts = as_array(real), as_array(imaginary)
    shape = np.broadcast_shapes(*(part.shape for part in parts))
    return stacked([part.broadcast_to(shape) for part in parts], -1)


def _polar(size: Array, angle: Array) -> Array:
    return pairs(size * cos(angle), size * sin(angle))


def _product(x: Array, y: Array) -> Array:
    return pairs(x[..., 0] * y[..., 0] - x[..., 1] * y[..., 1], x[..., 0] * y[..., 1] + x[..., 1] * y[..., 0])


def _scaled(z: Array, factor: Array | None) -> Array:
    return z if factor is None else _product(z, factor)


def _squared_size(z: Array) -> Array:
    return z[..., 0] * z[..., 0] + z[..., 1] * z[..., 1]


def _quotient(x: Array, y: Array) -> Array:
    return _product(x, y * _CONJUGATE) / _squared_size(y)[..., None]


def _are_equal(x: Array, y: Array) -> Array:
    return x[..., 0].equals(y[..., 0]) & x[..., 1].equals(y[..., 1])


# These take real tensors.
MAKING_COMPLEX: dict[str, Callable[..., Array]] = {"complex": pairs, "polar": _polar}

COMPLEX: dict[str, Callable[..., Array]] = {
    "add": lambda x, y, alpha=None: x + _scaled(y, alpha),
    "sub": lambda x, y, alpha=None: x - _scaled(y, alpha),
    "rsub": lambda x, y, alpha=None: y - _scaled(x, alpha),
    "neg": lambda z: -z,
    "mul": _product,
    "div": _quotient,
    "reciprocal": lambda z: _quotient(pairs(1), z),
    "exp": lambda z: _polar(exp(z[..., 0]), z[..., 1]),
    "abs": lambda z: sqrt(_squared_size(z)),
    "eq": _are_equal,
    "ne": lambda x, y: ~_are_equal(x, y),
}
