"""Exact numbers in a shape. NumPy moves their indices about, and C++ computes with them."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, Callable, Sequence, Union

import numpy as np
from numpy.typing import NDArray

from ._core import Arithmetic, Flat, Real

Indices = NDArray[np.int64]
Operand = Union["Array", Real, float]


def _each(function: Callable[..., Flat]) -> Callable[..., Array]:
    def applied(*operands: Operand) -> Array:
        arrays = [as_array(operand) for operand in operands]
        indices = np.broadcast_arrays(*(array.indices for array in arrays))
        return Array.of(function(*(array.flat.take(at) for array, at in zip(arrays, indices))), indices[0].shape)
    return applied


def _swapped(function: Callable[..., Array]) -> Callable[..., Array]:
    return lambda x, y: function(y, x)


@dataclass(frozen=True, eq=False)
class Array:
    """Its operators are exact, and broadcast. A statement about its elements is an array of 1s and 0s."""

    flat: Flat
    indices: Indices  # of each element in `flat`
    rounded_in: Arithmetic | None = None

    @staticmethod
    def of(flat: Flat, shape: Sequence[int], rounded_in: Arithmetic | None = None) -> Array:
        return Array(flat, np.arange(len(flat)).reshape(shape), rounded_in)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.indices.shape

    def dense(self) -> Flat:
        return self.flat.take(self.indices)

    def reals(self) -> NDArray[np.object_]:
        return np.fromiter(self.dense().reals(), object).reshape(self.shape)

    def doubles(self) -> NDArray[np.float64]:
        return self.dense().doubles().reshape(self.shape)

    def is_known(self) -> bool:
        return self.dense().is_known()

    def is_finite(self) -> bool:
        """Whether the formulas alone show that every element is finite, whatever values the unknowns have."""
        return self.flat.is_finite_at(self.indices)

    def is_literally(self, number: float) -> NDArray[np.bool_]:
        """Where an element is written as that number. Unlike `equals`, it never has a tie to decide."""
        return self.dense().is_literally(number).reshape(self.shape)

    def require_written(self) -> None:
        if not self.is_finite():
            self.dense().require_written()

    def is_written(self) -> Array:
        """False where an element is uninitialised memory."""
        return self <= math.inf

    def copied(self) -> Array:
        """A copy that later writes to `flat` do not change."""
        return Array.of(self.dense(), self.shape, self.rounded_in)

    def number(self) -> Real:
        (only,) = self.dense().reals()
        return only

    def rounded(self, numbers: Arithmetic) -> Array:
        if self.rounded_in is numbers or numbers.is_real:
            return self
        return Array.of(numbers.round(self.dense()), self.shape, numbers)

    def tagged(self, numbers: Arithmetic | None) -> Array:
        """The same numbers, which are known to be elements of that arithmetic, or else integers."""
        return Array(self.flat, self.indices, numbers)

    def moved(self, move: Callable[[Indices], Any]) -> Array:
        return Array(self.flat, np.asarray(move(self.indices)), self.rounded_in)

    def __getitem__(self, key: Any) -> Array:
        return self.moved(lambda indices: indices[key])

    def reshape(self, shape: Sequence[int]) -> Array:
        return self.moved(lambda indices: indices.reshape(shape))

    def swapaxes(self, first: int, second: int) -> Array:
        return self.moved(lambda indices: np.atleast_1d(indices).swapaxes(first, second))

    def broadcast_to(self, shape: Sequence[int]) -> Array:
        return self.moved(lambda indices: np.broadcast_to(indices, shape))

    def rows(self, axes: int | Sequence[int] | None) -> Array:
        """Merges those axes, or else all of them, into one last axis."""
        if axes is None or axes == [] or not self.shape:
            return self.reshape([-1])
        along = [axes] if isinstance(axes, int) else sorted(axis % len(self.shape) for axis in axes)
        last = self.moved(lambda indices: np.moveaxis(indices, along, range(-len(along), 0)))
        return last.reshape([*last.shape[:-len(along)], math.prod(last.shape[-len(along):])])

    __add__ = __radd__ = _each(Flat.add)
    __mul__ = __rmul__ = _each(Flat.multiply)
    __sub__ = _each(Flat.subtract)
    __truediv__ = _each(Flat.divide)
    __floordiv__ = _each(Flat.floor_divide)
    __pow__ = _each(Flat.power)
    __le__ = _each(Flat.at_most)
    __and__ = _each(Flat.both)
    __invert__ = _each(Flat.negation)
    __rsub__ = _swapped(__sub__)
    __rtruediv__ = _swapped(__truediv__)
    __rpow__ = _swapped(__pow__)
    __ge__ = _swapped(__le__)
    equals = _each(Flat.equal)

    def is_nonzero(self) -> Array:
        return ~self.equals(0)

    def __neg__(self) -> Array:
        return 0 - self

    def __lt__(self, other: Operand) -> Array:
        return ~(self >= other)

    def __gt__(self, other: Operand) -> Array:
        return ~(self <= other)

    def __or__(self, other: Array) -> Array:
        return ~(~self & ~other)


exp, log, sqrt = _each(Flat.exp), _each(Flat.log), _each(Flat.sqrt)
sin, cos, tanh, erf = _each(Flat.sin), _each(Flat.cos), _each(Flat.tanh), _each(Flat.erf)
relu, fabs, floor, rint = _each(Flat.relu), _each(Flat.fabs), _each(Flat.floor), _each(Flat.rint)
_choose = _each(Flat.choose)


def where(condition: Operand, then: Operand, otherwise: Operand) -> Array:
    then, otherwise = as_array(then), as_array(otherwise)
    shared = then.rounded_in if then.rounded_in is otherwise.rounded_in else None
    return _choose(condition, then, otherwise).tagged(shared)


def trunc(x: Array) -> Array:
    return where(x < 0, -floor(-x), floor(x))


def joined(parts: Sequence[Array], axis: int) -> Array:
    """Joins the parts along an axis, as NumPy's `concatenate` does."""
    starts = np.cumsum([0, *(part.indices.size for part in parts)])
    indices = [start + np.arange(part.indices.size).reshape(part.shape) for start, part in zip(starts, parts)]
    return Array(Flat.joined([part.dense() for part in parts]), np.concatenate(indices, axis))


def stacked(parts: Sequence[Array], axis: int = 0) -> Array:
    """The parts have one shape."""
    flat = Flat.joined([part.dense() for part in parts])
    return Array.of(flat, [len(parts), *parts[0].shape]).moved(lambda indices: np.moveaxis(indices, 0, axis))


def as_array(data: Any) -> Array:
    """A number, or a NumPy array of them, at its exact values."""
    if isinstance(data, Array):
        return data
    if not isinstance(data, np.ndarray):
        return Array.of(Flat([data]), [])
    is_of_doubles = data.dtype.kind == "f" and data.itemsize <= 8
    return Array.of(Flat.of_doubles(data) if is_of_doubles else Flat(data.ravel().tolist()), data.shape)


def nested_array(data: Any, read: Callable[[Any], Array] = as_array) -> Array:
    """Nested lists of whatever `read` takes."""
    if not isinstance(data, (list, tuple, range)):
        return read(data)
    parts = [nested_array(part, read) for part in data]
    if len({part.shape for part in parts}) > 1:
        raise ValueError(f"these rows differ in shape: {sorted({part.shape for part in parts})}")
    return stacked(parts) if parts else as_array(np.empty(0))
