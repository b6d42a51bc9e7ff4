"""Products, softmaxes, norms and reductions, by their names in ATen.

Each takes the arithmetic, and then ATen's arguments with arrays in place of tensors. A result may have any shape
with the right elements in order. A second result that only a gradient needs is None.
"""

import math
from typing import Any, Callable, Sequence

import numpy as np

from .._arithmetic import Unsupported
from .._array import Array, Operand, as_array, cos, exp, fabs, log, sin, sqrt, stacked, where
from .._core import Arithmetic, Flat, Real, Undefined
from .pointwise import FUNCTIONS, tanh_gelu

Axes = int | Sequence[int] | None
REALS = Arithmetic("real")
DOUBLES = Arithmetic("float64")
_NO_REDUCTION, _MEAN = 0, 1  # of a loss


def _inside(numbers: Arithmetic) -> Arithmetic:
    """What rounds the steps of one operation."""
    return DOUBLES if numbers.is_float else numbers


def _constant(numbers: Arithmetic, x: Operand) -> Array:
    """A scale or a count. Where nothing is rounded, only the result needs to be a fraction."""
    return as_array(x).rounded(_inside(numbers)) if numbers.is_fixed or numbers.is_float else as_array(x)


def _elements(numbers: Arithmetic, x: Array | None) -> Flat:
    return Flat([]) if x is None else x.rounded(numbers).dense()


def _product(numbers: Arithmetic, x: Array, y: Array, bias: Array | None = None) -> Array:
    """x @ y + bias, for matrices or batches of them."""
    batch = np.broadcast_shapes(x.shape[:-2], y.shape[:-2])
    (rows, size), outputs = x.shape[-2:], y.shape[-1]
    x, w = x.broadcast_to([*batch, rows, size]), y.swapaxes(-1, -2).broadcast_to([*batch, outputs, size])
    flat = numbers.affine(_elements(numbers, x), _elements(numbers, w), _elements(numbers, bias),
                          (math.prod(batch), rows, size, outputs))
    return Array.of(flat, [*batch, rows, outputs], numbers)


def _add_product(numbers: Arithmetic, bias: Array, x: Array, y: Array, beta: float = 1, alpha: float = 1) -> Array:
    if beta == alpha == 1 and bias.shape == y.shape[-1:] and bias.dense().is_finite():
        return _product(numbers, x, y, bias)
    inside = _inside(numbers)
    product = (_product(inside, x, y) * _constant(numbers, alpha)).rounded(inside)
    return product if beta == 0 else product + (bias * _constant(numbers, beta)).rounded(inside)


def _sum(numbers: Arithmetic, x: Array, axes: Axes = None, keepdim: bool = False, dtype: Any = None) -> Array:
    rows = x.rows(axes)
    if not x.dense().is_finite():
        return _running_sum(numbers, rows, -1)[..., -1]
    ones = as_array(1).broadcast_to([rows.shape[-1], 1])
    return _product(numbers, rows.reshape([math.prod(rows.shape[:-1]), rows.shape[-1]]), ones).reshape(rows.shape[:-1])


def _mean(numbers: Arithmetic, x: Array, axes: Axes = None, keepdim: bool = False, dtype: Any = None) -> Array:
    return _sum(_inside(numbers), x, axes) / _constant(numbers, x.rows(axes).shape[-1])


def _variance(numbers: Arithmetic, x: Array, axes: Axes = None, correction: float | None = None,
              keepdim: bool = False) -> Array:
    inside, rows = _inside(numbers), x.rows(axes)
    centred = (rows - _mean(inside, rows, -1).rounded(inside)[..., None]).rounded(inside)
    count = rows.shape[-1] - (1 if correction is None else correction)
    return (_sum(inside, centred * centred, -1) / _constant(numbers, count)).rounded(inside)


def _vector_norm(numbers: Arithmetic, x: Array, order: float = 2, axes: Axes = None, keepdim: bool = False,
                 dtype: Any = None) -> Array:
    if order == math.inf:
        return _largest(fabs(x), axes)[0]
    if not 0 < order < math.inf:
        raise Unsupported(f"lemmacheck has no vector_norm of order {order}")
    return _sum(_inside(numbers), (x if order == 2 else fabs(x)) ** order, axes) ** (1 / Real(order))


def _running(step: Callable[[Array, Array], Array], start: int) -> Callable[..., Array]:
    def folded(numbers: Arithmetic, x: Array, axis: int, dtype: Any = None) -> Array:
        rows = x.rounded(numbers).swapaxes(axis, -1)
        totals = [as_array(start).broadcast_to(rows.shape[:-1])]
        for j in range(rows.shape[-1]):
            totals.append(step(totals[-1], rows[..., j]).rounded(_inside(numbers)))
        return stacked(totals, -1)[..., 1:].swapaxes(axis, -1)
    return folded


_running_sum = _running(Array.__add__, 0)
_running_product = _running(Array.__mul__, 1)


def _whole_product(numbers: Arithmetic, x: Array, axis: int | None = None, keepdim: bool = False,
                   dtype: Any = None) -> Array:
    rows = x.rows(axis)
    return _running_product(numbers, rows, -1)[..., -1] if rows.shape[-1] else as_array(np.ones(rows.shape[:-1]))


def _running_largest(x: Array, axis: int) -> tuple[Array, Array]:
    """On a tie it takes the later, as PyTorch does."""
    rows = x.swapaxes(axis, -1)
    bests = [_largest(rows[..., j::-1], -1) for j in range(rows.shape[-1])]
    values, indices = stacked([best for best, _ in bests], -1), stacked([j - at for j, (_, at) in enumerate(bests)], -1)
    return values.swapaxes(axis, -1), indices.swapaxes(axis, -1)


def _largest(x: Array, axes: Axes = None, keepdim: bool = False) -> tuple[Array, Array]:
    rows = x.rows(axes)
    values, indices = rows.dense().largest(rows.shape[-1])
    return Array.of(values, rows.shape[:-1], x.rounded_in), Array.of(indices, rows.shape[:-1])


def _least(x: Array, axes: Axes = None, keepdim: bool = False) -> tuple[Array, Array]:
    values, indices = _largest(-x, axes)
    return -values, indices


def _count(x: Array, axes: Axes = None, keepdim: bool = False) -> Array:
    return _sum(REALS, x.is_nonzero(), axes)


def _sorted_by_rank(rows: Array) -> tuple[Array, Array]:
    """With no branch: the rank of an element is the number of those that come before it."""
    places, own, other = as_array(np.arange(rows.shape[-1])), rows[..., :, None], rows[..., None, :]
    ranks = _count(where(places < places[:, None], other <= own, other < own), -1)
    is_here = ranks[..., None, :].equals(places[:, None])
    return _sum(REALS, where(is_here, other, 0), -1), _sum(REALS, where(is_here, places, 0), -1)


def _sorted(x: Array, dim: int = -1, descending: bool = False, count: int | None = None,
            stable: bool | None = None) -> tuple[Array, Array]:
    """A tie keeps its order."""
    rows = x.swapaxes(dim, -1)
    if not rows.is_known():
        values, indices = _sorted_by_rank(-rows if descending else rows)
        values = -values if descending else values
        return values[..., :count].swapaxes(dim, -1), indices[..., :count].swapaxes(dim, -1)
    reals, order = rows.reals(), np.empty(rows.shape, np.int64)
    for row in np.ndindex(rows.shape[:-1]):
        order[row] = sorted(range(rows.shape[-1]), key=reals[row].__getitem__, reverse=descending)
    values = rows.moved(lambda indices: np.take_along_axis(indices, order[..., :count], -1))
    return values.swapaxes(dim, -1), as_array(order[..., :count]).swapaxes(dim, -1)


def _softmax(numbers: Arithmetic, x: Array, axis: int, may_hide_all: bool = False) -> Array:
    rows = x.swapaxes(axis, -1)
    weights = numbers.softmax(_elements(numbers, rows), rows.shape[-1], may_hide_all)
    return Array.of(weights, rows.shape, numbers).swapaxes(axis, -1)


def _log_sum_exp(x: Array, axes: Axes, keepdim: bool = False) -> Array:
    return log(_sum(REALS, exp(x), axes))


def _log_softmax(x: Array, axis: int, half_to_float: bool = False) -> Array:
    rows = x.swapaxes(axis, -1)
    return (rows - _log_sum_exp(rows, -1)[..., None]).swapaxes(axis, -1)


def _norm(numbers: Arithmetic, x: Array, shape: Sequence[int], centres: bool, gain: Array | None, bias: Array | None,
          epsilon: float) -> Array:
    flat = numbers.normalised(_elements(numbers, x), math.prod(shape), centres, epsilon,
                              _elements(numbers, gain), _elements(numbers, bias))
    return Array.of(flat, x.shape, numbers)


def _gelu(numbers: Arithmetic, x: Array, approximate: str = "none") -> Array:
    return tanh_gelu(x) if approximate == "tanh" else Array.of(numbers.gelu(x.dense()), x.shape, numbers)


def _attention(numbers: Arithmetic, query: Array, key: Array, value: Array, attn_mask: Array | None = None,
               dropout_p: float = 0, is_causal: bool = False, scale: float | None = None,
               enable_gqa: bool = False) -> Array:
    """The mask is added. Without a scale, the scores are divided by the exact root of the head's size."""
    if dropout_p != 0:
        raise Unsupported("lemmacheck has no dropout inside scaled_dot_product_attention: call model.eval()")
    if len(key.shape) > 2 and len(query.shape) > 2 and 1 < key.shape[-3] < query.shape[-3]:
        key, value = (x.moved(lambda at: at.repeat(query.shape[-3] // at.shape[-3], -3)) for x in (key, value))
    scores = _product(numbers, query, key.swapaxes(-1, -2))
    if scale is None:
        scores = (scores / _constant(numbers, Real(query.shape[-1]).sqrt())).rounded(numbers)
    else:
        scores = (scores * _constant(numbers, scale)).rounded(numbers)
    if is_causal:
        is_seen = as_array(np.tri(scores.shape[-2], scores.shape[-1]))
        scores = where(is_seen, scores, as_array(-math.inf).rounded(numbers))
    return _product(numbers, _softmax(numbers, scores if attn_mask is None else scores + attn_mask, -1, True), value)


def _negative_log_likelihood(numbers: Arithmetic, x: Array, targets: Array, weight: Array | None, reduction: int,
                             ignored: int) -> tuple[Array, None]:
    if weight is not None:
        raise Unsupported("lemmacheck has no nll_loss with weights")
    where(targets.equals(ignored), 0, targets).dense().require_indices(x.shape[-1])
    is_target = targets[..., None].equals(as_array(np.arange(x.shape[-1]))) & ~targets[..., None].equals(ignored)
    losses = -_sum(REALS, where(is_target, x, 0), -1)
    if reduction == _NO_REDUCTION:
        return losses, None
    count = _count(~targets.equals(ignored)) if reduction == _MEAN else 1
    return _sum(_inside(numbers), losses) / count, None


def _squared_error(numbers: Arithmetic, x: Array, y: Array, reduction: int = _MEAN) -> Array:
    squares = (x - y) * (x - y)
    if reduction == _NO_REDUCTION:
        return squares
    return (_mean if reduction == _MEAN else _sum)(_inside(numbers), squares)


def _multinomial(numbers: Arithmetic, weights: Array, count: int, replacement: bool = False,
                 generator: Any = None) -> Array:
    """PyTorch draws a double from 0 to 1, and the exact weights say which index that is."""
    import torch
    if count > 1 and not replacement:
        raise Unsupported("lemmacheck has no multinomial of several samples without replacement")
    totals = _running_sum(REALS, weights, -1)[..., None, :]
    if not _count(totals[..., -1] <= 0).equals(0).doubles():
        raise Undefined("the weights of a multinomial sum to 0")
    draws = torch.rand(*weights.shape[:-1], count, 1, dtype=torch.float64, generator=generator).numpy()
    return _count(totals <= as_array(draws) * totals[..., -1:], -1)


def _polar(size: Array, angle: Array) -> Array:
    return stacked([size * cos(angle), size * sin(angle)], -1)


def _complex_product(x: Array, y: Array) -> Array:
    return stacked([x[..., 0] * y[..., 0] - x[..., 1] * y[..., 1], x[..., 0] * y[..., 1] + x[..., 1] * y[..., 0]], -1)


def _exact(function: Callable[..., Any]) -> Callable[..., Any]:
    """For an operation that is the same in every arithmetic, until its result is rounded."""
    return lambda numbers, *args, **kwargs: function(*args, **kwargs)


# What rotary positions need. Each array has a last axis for its real and imaginary parts.
COMPLEX: dict[str, Callable[..., Array]] = {
    "add": Array.__add__,
    "sub": Array.__sub__,
    "mul": _complex_product,
    "exp": lambda z: _polar(exp(z[..., 0]), z[..., 1]),
}

LAYERS: dict[str, Callable[..., Any]] = {
    "mm": _product,
    "bmm": _product,
    "mv": lambda numbers, x, y: _product(numbers, x, y[:, None]),
    "dot": lambda numbers, x, y: _product(numbers, x[None], y[:, None]),
    "addmm": _add_product,
    "baddbmm": _add_product,
    "addmv": lambda numbers, bias, x, y, **scales: _add_product(numbers, bias[..., None], x, y[:, None], **scales),

    "_softmax": lambda numbers, x, axis, half_to_float: _softmax(numbers, x, axis),
    "_safe_softmax": lambda numbers, x, axis, dtype=None: _softmax(numbers, x, axis, True),
    "_log_softmax": _exact(_log_softmax),
    "logsumexp": _exact(_log_sum_exp),
    "scaled_dot_product_attention": _attention,
    "_scaled_dot_product_flash_attention_for_cpu":
        lambda numbers, q, k, v, dropout=0, causal=False, attn_mask=None, scale=None:
            (_attention(numbers, q, k, v, attn_mask, dropout, causal, scale), None),
    "native_layer_norm": lambda numbers, x, shape, gain, bias, epsilon:
        (_norm(numbers, x, shape, True, gain, bias, epsilon), None, None),
    "rms_norm": lambda numbers, x, shape, gain, epsilon: _norm(numbers, x, shape, False, gain, None, epsilon),
    "gelu": _gelu,
    "glu": _exact(lambda x, axis=-1: x.moved(lambda at: np.split(at, 2, axis)[0])
                  * FUNCTIONS["sigmoid"](x.moved(lambda at: np.split(at, 2, axis)[1]))),
    "log_sigmoid_forward": _exact(lambda x: (-log(1 + exp(-x)), None)),
    "nll_loss_forward": _negative_log_likelihood,
    "multinomial": _multinomial,
    "polar": _exact(_polar),
    "complex": _exact(lambda x, y: stacked([x + 0 * y, y + 0 * x], -1)),
    "mse_loss": _squared_error,
    "trace": lambda numbers, x: _sum(numbers, x.moved(np.diagonal)),

    "sum": _sum,
    "mean": _mean,
    "var": _variance,
    "std": lambda *args, **kwargs: sqrt(_variance(*args, **kwargs)),
    "linalg_vector_norm": _vector_norm,
    "cumsum": _running_sum,
    "cummax": _exact(_running_largest),
    "cumprod": _running_product,
    "prod": _whole_product,
    "max": _exact(_largest),
    "min": _exact(_least),
    "amax": _exact(_largest),
    "amin": _exact(_least),
    "argmax": _exact(lambda *args: _largest(*args)[1]),
    "argmin": _exact(lambda *args: _least(*args)[1]),
    "any": _exact(lambda *args: _count(*args) > 0),
    "all": _exact(lambda x, *args: _count(~x, *args).equals(0)),
    "count_nonzero": _exact(_count),
    "sort": _exact(_sorted),
    "topk": _exact(lambda x, count, axis=-1, largest=True, is_sorted=True: _sorted(x, axis, largest, count)),
}
