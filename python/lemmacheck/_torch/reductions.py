"""Products, sums, extremes and orders along axes, by their names in ATen.

Each takes the arithmetic, and then ATen's arguments with arrays in place of tensors. A result may have any shape
with the right elements in order.
"""

import math
from typing import Any, Callable, Sequence

import numpy as np

from .._array import Array, Operand, as_array, exp, fabs, log, sqrt, stacked, where
from .._core import Arithmetic, Flat, Real
from .._refusals import Unsupported
from .stores import REALS

Axes = int | Sequence[int] | None
Table = dict[str, Callable[..., Any]]


def rounded_once(function: Callable[..., Any]) -> Callable[..., Any]:
    """Adapts a function that needs no arithmetic, because only its result is rounded."""
    return lambda numbers, *args, **kwargs: function(*args, **kwargs)


def constant(numbers: Arithmetic, x: Operand) -> Array:
    """Rounds a scale or a count in F_s. In the rationals it may stay irrational, if the result is a fraction."""
    return as_array(x).rounded(numbers) if numbers.is_fixed else as_array(x)


def elements(numbers: Arithmetic, x: Array | None) -> Flat:
    return Flat([]) if x is None else x.rounded(numbers).dense()


def product(numbers: Arithmetic, x: Array, y: Array, bias: Array | None = None) -> Array:
    """x @ y + bias, for matrices or batches of them."""
    batch = np.broadcast_shapes(x.shape[:-2], y.shape[:-2])
    (rows, size), outputs = x.shape[-2:], y.shape[-1]
    x, w = x.broadcast_to([*batch, rows, size]), y.swapaxes(-1, -2).broadcast_to([*batch, outputs, size])
    flat = numbers.affine(elements(numbers, x), elements(numbers, w), elements(numbers, bias),
                          (math.prod(batch), rows, size, outputs))
    return Array.of(flat, [*batch, rows, outputs], numbers)


def total(numbers: Arithmetic, x: Array, axes: Axes = None, keepdim: bool = False) -> Array:
    rows = x.rows(axes)
    if not x.is_finite():
        return running_sum(numbers, rows, -1)[..., -1]
    ones = as_array(1).broadcast_to([rows.shape[-1], 1])
    return product(numbers, rows.reshape([math.prod(rows.shape[:-1]), rows.shape[-1]]), ones).reshape(rows.shape[:-1])


def mean(numbers: Arithmetic, x: Array, axes: Axes = None, keepdim: bool = False) -> Array:
    return (total(numbers, x, axes) / constant(numbers, x.rows(axes).shape[-1])).rounded(numbers)


def variance(numbers: Arithmetic, x: Array, axes: Axes = None, correction: float | None = None,
             keepdim: bool = False) -> Array:
    rows = x.rows(axes)
    centred = (rows - mean(numbers, rows, -1)[..., None]).rounded(numbers)
    freedom = (Real(rows.shape[-1]) - (1 if correction is None else correction)).relu()
    return (total(numbers, centred * centred, -1) / constant(numbers, freedom)).rounded(numbers)


def _deviation(*args: Any, **kwargs: Any) -> Array:
    return sqrt(variance(*args, **kwargs))


def _with_mean(spread: Callable[..., Array]) -> Callable[..., tuple[Array, Array]]:
    return lambda numbers, x, axes=None, **options: (spread(numbers, x, axes, **options), mean(numbers, x, axes))


def vector_norm(numbers: Arithmetic, x: Array, order: float | None = 2, axes: Axes = None,
                keepdim: bool = False) -> Array:
    order = 2 if order is None else order
    if abs(order) == math.inf:
        return (largest if order > 0 else least)(fabs(x), axes)[0]
    if order == 0:
        return count(x, axes)
    if order < 0:
        is_zero = x.equals(0)
        of_the_others = total(numbers, where(is_zero, 1, fabs(x)) ** order, axes) ** (1 / Real(order))
        return where(count(is_zero, axes) > 0, 0, of_the_others)
    return total(numbers, (x if order == 2 else fabs(x)) ** order, axes) ** (1 / Real(order))


def _running(step: Callable[[Array, Array], Array], start: int) -> Callable[..., Array]:
    def folded(numbers: Arithmetic, x: Array, axis: int) -> Array:
        rows = x.rounded(numbers).swapaxes(axis, -1)
        totals = [as_array(start).broadcast_to(rows.shape[:-1])]
        for j in range(rows.shape[-1]):
            totals.append(step(totals[-1], rows[..., j]).rounded(numbers))
        return stacked(totals, -1)[..., 1:].swapaxes(axis, -1)
    return folded


running_sum = _running(Array.__add__, 0)
_running_product = _running(Array.__mul__, 1)


def _whole_product(numbers: Arithmetic, x: Array, axis: int | None = None, keepdim: bool = False) -> Array:
    rows = x.rows(axis)
    return _running_product(numbers, rows, -1)[..., -1] if rows.shape[-1] else as_array(np.ones(rows.shape[:-1]))


def largest(x: Array, axes: Axes = None, keepdim: bool = False) -> tuple[Array, Array]:
    rows = x.rows(axes)
    values, indices = rows.dense().largest(rows.shape[-1])
    return Array.of(values, rows.shape[:-1], x.rounded_in), Array.of(indices, rows.shape[:-1])


def least(x: Array, axes: Axes = None, keepdim: bool = False) -> tuple[Array, Array]:
    values, indices = largest(-x, axes)
    return -values, indices


def _running_best(best: Callable[[Array, int], tuple[Array, Array]]) -> Callable[..., tuple[Array, Array]]:
    """On a tie it takes the later, as PyTorch does."""
    def scanned(x: Array, axis: int) -> tuple[Array, Array]:
        rows = x.swapaxes(axis, -1)
        bests = [best(rows[..., j::-1], -1) for j in range(rows.shape[-1])]
        values = stacked([value for value, _ in bests], -1)
        indices = stacked([j - back for j, (_, back) in enumerate(bests)], -1)
        return values.swapaxes(axis, -1), indices.swapaxes(axis, -1)
    return scanned


def count(x: Array, axes: Axes = None) -> Array:
    return total(REALS, x.is_nonzero(), axes)


def _any(x: Array, axes: Axes = None, keepdim: bool = False) -> Array:
    """Unlike a sum, it reduces no axis if it is given none."""
    return x.is_nonzero() if axes == [] else count(x, axes) > 0


def log_sum_exp(x: Array, axes: Axes, keepdim: bool = False) -> Array:
    return log(total(REALS, exp(x), axes))


def _sorted_by_rank(rows: Array) -> tuple[Array, Array]:
    """Sorts without a branch. The rank of an element is the number of those that come before it."""
    places, own, other = as_array(np.arange(rows.shape[-1])), rows[..., :, None], rows[..., None, :]
    ranks = count(where(places < places[:, None], other <= own, other < own), -1)
    is_here = ranks[..., None, :].equals(places[:, None])
    return total(REALS, where(is_here, other, 0), -1), total(REALS, where(is_here, places, 0), -1)


def _sorted(x: Array, dim: int = -1, descending: bool = False, kept: slice = slice(None),
            stable: bool | None = None) -> tuple[Array, Array]:
    """A tie keeps its order."""
    rows = x.swapaxes(dim, -1)
    if not rows.is_known():
        values, indices = _sorted_by_rank(-rows if descending else rows)
        values = -values if descending else values
        return values[..., kept].swapaxes(dim, -1), indices[..., kept].swapaxes(dim, -1)
    reals, order = rows.reals(), np.empty(rows.shape, np.int64)
    for row in np.ndindex(rows.shape[:-1]):
        order[row] = sorted(range(rows.shape[-1]), key=reals[row].__getitem__, reverse=descending)
    values = rows.moved(lambda indices: np.take_along_axis(indices, order[..., kept], -1))
    return values.swapaxes(dim, -1), as_array(order[..., kept]).swapaxes(dim, -1)


def _kth_value(x: Array, k: int, axis: int | None = -1, keepdim: bool = False) -> tuple[Array, Array]:
    return _sorted(x.rows(axis), kept=slice(k - 1, k))


def _median(x: Array, axis: int | None = None, keepdim: bool = False) -> tuple[Array, Array]:
    """Of two middle elements it is the lower."""
    size = x.rows(axis).shape[-1]
    if size == 0:
        raise Unsupported("lemmacheck has no median of no elements")
    return _kth_value(x, (size + 1) // 2, axis)


def _search(sequence: Array, values: Operand, out_int32: bool = False, right: bool = False, side: str | None = None,
            sorter: Array | None = None) -> Array:
    """PyTorch's binary search, with each branch as a choice. So it agrees with that on an unsorted sequence too."""
    if sorter is not None:
        order = sorter.doubles().astype(np.int64)
        sequence = sequence.moved(lambda indices: np.take_along_axis(indices, order, -1))
    wanted = as_array(values)
    entries = sequence if len(sequence.shape) == 1 else sequence[..., None, :]

    def place_between(start: int, end: int) -> Array:
        if start == end:
            return as_array(start).broadcast_to(wanted.shape)
        middle = (start + end) // 2
        is_later = entries[..., middle] <= wanted if right or side == "right" else entries[..., middle] < wanted
        return where(is_later, place_between(middle + 1, end), place_between(start, middle))
    return place_between(0, sequence.shape[-1])


def _is_in(x: Operand, candidates: Operand, assume_unique: bool = False, invert: bool = False) -> Array:
    is_there = count(as_array(x)[..., None].equals(as_array(candidates).reshape([-1])), -1) > 0
    return ~is_there if invert else is_there


REDUCTIONS: Table = {
    "sum": total,
    "nansum": total,
    "mean": mean,
    "var": variance,
    "std": _deviation,
    "var_mean": _with_mean(variance),
    "std_mean": _with_mean(_deviation),
    "linalg_vector_norm": vector_norm,
    "norm": vector_norm,
    "logsumexp": rounded_once(log_sum_exp),
    "trace": lambda numbers, x: total(numbers, x.moved(np.diagonal)),
    "prod": _whole_product,
    "cumsum": running_sum,
    "cumprod": _running_product,
    "logcumsumexp": rounded_once(lambda x, axis: log(running_sum(REALS, exp(x), axis))),
    "cummax": rounded_once(_running_best(largest)),
    "cummin": rounded_once(_running_best(least)),

    "max": rounded_once(largest),
    "min": rounded_once(least),
    "amax": rounded_once(largest),
    "amin": rounded_once(least),
    "aminmax": rounded_once(lambda x, dim=None, keepdim=False: (least(x, dim)[0], largest(x, dim)[0])),
    "argmax": rounded_once(lambda *args: largest(*args)[1]),
    "argmin": rounded_once(lambda *args: least(*args)[1]),
    "any": rounded_once(_any),
    "all": rounded_once(lambda x, *args: ~_any(~x, *args)),
    "count_nonzero": rounded_once(count),

    "sort": rounded_once(_sorted),
    "topk": rounded_once(lambda x, k, axis=-1, descending=True, is_sorted=True: _sorted(x, axis, descending, slice(k))),
    "kthvalue": rounded_once(_kth_value),
    "median": rounded_once(_median),
    "searchsorted": rounded_once(_search),
    "bucketize": rounded_once(lambda values, boundaries, **options: _search(boundaries, values, **options)),
    "isin": rounded_once(_is_in),
}
