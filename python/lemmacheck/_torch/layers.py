"""Linear layers, softmaxes, attention and norms, by their names in ATen.

Each is called as a reduction is. A result that is a function is computed only if it is read.
"""

import math
from typing import Any, Callable, NoReturn, Sequence

import numpy as np
import torch

from .._array import Array, as_array, exp, joined, log, sqrt, where
from .._core import Arithmetic, Real, Undefined
from .._refusals import Unsupported
from .block import current_block
from .pointwise import sigmoid, tanh_gelu
from .reductions import (Table, constant, count, elements, log_sum_exp, mean, product, rounded_once, running_sum, total,
                         variance)
from .scores import attention_in_one_step
from .stores import REALS

Later = Callable[[], Array]


def withheld(what: str) -> Later:
    """Stands for a result that only a gradient or another kernel needs. Reading it is refused."""
    def refuse() -> NoReturn:
        raise Unsupported(f"lemmacheck does not compute {what}")
    return refuse


def scaled_sum(numbers: Arithmetic, bias: Array, term: Array, beta: float = 1, alpha: float = 1) -> Array:
    term = (term * constant(numbers, alpha)).rounded(numbers)
    return term if beta == 0 else term + (bias * constant(numbers, beta)).rounded(numbers)


def _add_product(numbers: Arithmetic, bias: Array, x: Array, y: Array, beta: float = 1, alpha: float = 1) -> Array:
    if beta == alpha == 1 and bias.shape == y.shape[-1:] and bias.is_finite():
        return product(numbers, x, y, bias)
    return scaled_sum(numbers, bias, product(numbers, x, y), beta, alpha)


def _taps(size: int, width: int, stride: int, padding: int, dilation: int, extra: int | None) -> Any:
    """Gives the index of the input for each output and each tap of a kernel. The padding has the index `size`."""
    reach, taps = dilation * (width - 1), dilation * np.arange(width)
    if extra is None:
        inputs = stride * np.arange((size + 2 * padding - reach - 1) // stride + 1)[:, None] - padding + taps
    else:
        spread = np.arange((size - 1) * stride - 2 * padding + reach + extra + 1)[:, None] + padding - taps
        inputs = np.where(spread % stride == 0, spread // stride, size)
    return np.where((0 <= inputs) & (inputs < size), inputs, size)


def _convolution(numbers: Arithmetic, x: Array, weight: Array, bias: Array | None, stride: list[int],
                 padding: list[int], dilation: list[int], is_transposed: bool, extra: list[int], groups: int) -> Array:
    """A product of each window with the kernels of its group."""
    (batch, channels), axes = x.shape[:2], len(x.shape) - 2
    for axis in range(axes):
        options = [each[axis % len(each)] for each in (stride, padding, dilation, extra)]
        taps = _taps(x.shape[2], weight.shape[2 + axis], options[0], options[1], options[2],
                     options[3] if is_transposed else None)
        padded = joined([x, as_array(0).broadcast_to([batch, channels, 1, *x.shape[3:]])], 2)
        x = padded.moved(lambda at: np.moveaxis(at[:, :, taps], (2, 3), (-2, -1)))
    positions, size = math.prod(x.shape[2::2]), channels // groups * math.prod(weight.shape[2:])
    windows = x.moved(lambda at: at.transpose(0, 1, *range(3, at.ndim, 2), *range(2, at.ndim, 2)))
    windows = windows.reshape([batch, groups, size, positions])

    kernels = weight.reshape([groups, weight.shape[0] // groups, *weight.shape[1:]])
    kernels = kernels.swapaxes(1, 2) if is_transposed else kernels
    sums = product(numbers, kernels.reshape([groups, kernels.shape[1], size]), windows)
    return sums if bias is None else sums + bias.reshape([groups, -1, 1])


def softmax(numbers: Arithmetic, x: Array, axis: int, may_hide_all: bool = False) -> Array:
    rows = x.swapaxes(axis, -1)
    weights = numbers.softmax(elements(numbers, rows), rows.shape[-1], may_hide_all)
    return Array.of(weights, rows.shape, numbers).swapaxes(axis, -1)


def log_softmax(x: Array, axis: int, half_to_float: bool = False) -> Array:
    rows = x.swapaxes(axis, -1)
    return (rows - log_sum_exp(rows, -1)[..., None]).swapaxes(axis, -1)


def _attention(numbers: Arithmetic, query: Array, key: Array, value: Array, attn_mask: Array | None = None,
               dropout_p: float = 0, is_causal: bool = False, scale: float | None = None,
               enable_gqa: bool = False) -> Array:
    """The mask is added. Without a scale, the scores are divided by the exact root of the head's size."""
    if enable_gqa:
        key, value = (x.moved(lambda at: at.repeat(query.shape[-3] // at.shape[-3], -3)) for x in (key, value))
    if dropout_p == 0:
        attended = attention_in_one_step(current_block(), query, key, value, attn_mask, is_causal, scale)
        if attended is not None:
            return attended
    scores = product(numbers, query, key.swapaxes(-1, -2))
    if scale is None:
        scores = (scores / constant(numbers, Real(query.shape[-1]).sqrt())).rounded(numbers)
    else:
        scores = (scores * constant(numbers, scale)).rounded(numbers)
    if is_causal:
        is_seen = as_array(np.tri(scores.shape[-2], scores.shape[-1]))
        scores = where(is_seen, scores, as_array(-math.inf).rounded(numbers))
    weights = softmax(numbers, scores if attn_mask is None else scores + attn_mask, -1, True)
    if dropout_p > 0:
        is_kept = torch.dropout(torch.ones(weights.shape), dropout_p, True).numpy() != 0
        weights = weights * as_array(is_kept) / constant(numbers, 1 - Real(dropout_p) or 1)
    return product(numbers, weights, value)


def _flash_attention(numbers: Arithmetic, query: Array, key: Array, value: Array, dropout_p: float = 0,
                     is_causal: bool = False, attn_mask: Array | None = None,
                     scale: float | None = None) -> tuple[Array, Later]:
    attended = _attention(numbers, query, key, value, attn_mask, dropout_p, is_causal, scale, enable_gqa=True)
    return attended, withheld("the log-sum-exp of flash attention")


def _normalised(numbers: Arithmetic, x: Array, size: int, centres: bool, gain: Array | None, bias: Array | None,
                epsilon: float) -> Array:
    flat = numbers.normalised(elements(numbers, x), size, centres, epsilon,
                              elements(numbers, gain), elements(numbers, bias))
    return Array.of(flat, x.shape, numbers)


def _statistics(numbers: Arithmetic, rows: Array, epsilon: float) -> tuple[Later, Later]:
    """The mean of each row, and 1 over its deviation."""
    return (lambda: mean(numbers, rows, -1),
            lambda: 1 / sqrt(variance(numbers, rows, -1, 0) + constant(numbers, epsilon)))


def _layer_norm(numbers: Arithmetic, x: Array, shape: Sequence[int], gain: Array | None, bias: Array | None,
                epsilon: float) -> tuple[Any, ...]:
    rows = x.copied().rows(range(-len(shape), 0))
    return _normalised(numbers, x, math.prod(shape), True, gain, bias, epsilon), *_statistics(numbers, rows, epsilon)


def _by_channel(numbers: Arithmetic, x: Array, gain: Array | None, bias: Array | None) -> Array:
    """x has its channels on its second axis of three."""
    x = x if gain is None else (x * gain[:, None]).rounded(numbers)
    return x if bias is None else x + bias[:, None]


def _group_norm(numbers: Arithmetic, x: Array, gain: Array | None, bias: Array | None, batch: int, channels: int,
                positions: int, groups: int, epsilon: float) -> tuple[Any, ...]:
    rows = x.copied().reshape([batch, groups, channels // groups * positions])
    normal = _normalised(numbers, rows, rows.shape[-1], True, None, None, epsilon).reshape([batch, channels, positions])
    return _by_channel(numbers, normal, gain, bias), *_statistics(numbers, rows, epsilon)


def _batch_norm(numbers: Arithmetic, x: Array, gain: Array | None, bias: Array | None, means: Array | None,
                variances: Array | None, is_training: bool, momentum: float, epsilon: float) -> tuple[Any, ...]:
    x = x.copied().reshape([*x.shape[:2], math.prod(x.shape[2:])])
    rows = x.rows([0, 2])
    if is_training:
        normal = _normalised(numbers, x.swapaxes(0, 1), rows.shape[-1], True, None, None, epsilon).swapaxes(0, 1)
    else:
        assert means is not None and variances is not None
        deviations = sqrt((variances + constant(numbers, epsilon)).rounded(numbers)).rounded(numbers)
        normal = ((x - means[:, None]).rounded(numbers) / deviations[:, None]).rounded(numbers)
    return _by_channel(numbers, normal, gain, bias), *_statistics(numbers, rows, epsilon)


def _gelu(numbers: Arithmetic, x: Array, approximate: str = "none") -> Array:
    return tanh_gelu(x) if approximate == "tanh" else Array.of(numbers.gelu(x.dense()), x.shape, numbers)


def _glu(x: Array, axis: int = -1) -> Array:
    return x.moved(lambda at: np.split(at, 2, axis)[0]) * sigmoid(x.moved(lambda at: np.split(at, 2, axis)[1]))


def _multinomial(weights: Array, draws: int, replacement: bool = False, generator: Any = None) -> Array:
    """PyTorch draws a double from 0 to 1, and the exact weights say which index that is."""
    if draws > 1 and not replacement:
        raise Unsupported("lemmacheck has no multinomial of several samples without replacement")
    totals = running_sum(REALS, weights, -1)[..., None, :]
    if count(weights < 0).number() > 0 or count(totals[..., -1] <= 0).number() > 0 or not weights.is_finite():
        raise Undefined("the weights of a multinomial are negative or infinite, or sum to 0")
    uniform = torch.rand(*weights.shape[:-1], draws, 1, dtype=torch.float64, generator=generator).numpy()
    return count(totals <= as_array(uniform) * totals[..., -1:], -1)


LAYERS: Table = {
    "mm": product,
    "bmm": product,
    "mv": lambda numbers, x, y: product(numbers, x, y[:, None]),
    "dot": lambda numbers, x, y: product(numbers, x[None], y[:, None]),
    "addmm": _add_product,
    "baddbmm": _add_product,
    "addmv": lambda numbers, bias, x, y, **scales: _add_product(numbers, bias[..., None], x, y[:, None], **scales),
    "addr": lambda numbers, bias, x, y, **scales: _add_product(numbers, bias, x[:, None], y[None], **scales),
    "addbmm": lambda numbers, bias, x, y, **scales:
        scaled_sum(numbers, bias, total(numbers, product(numbers, x, y), 0), **scales),
    "convolution": _convolution,

    "_softmax": lambda numbers, x, axis, half_to_float: softmax(numbers, x, axis),
    "_safe_softmax": lambda numbers, x, axis, dtype=None: softmax(numbers, x, axis, True),
    "_log_softmax": rounded_once(log_softmax),
    "scaled_dot_product_attention": _attention,
    "_scaled_dot_product_flash_attention_for_cpu": _flash_attention,

    "native_layer_norm": _layer_norm,
    "native_group_norm": _group_norm,
    "native_batch_norm": _batch_norm,
    "rms_norm": lambda numbers, x, shape, gain, epsilon:
        _normalised(numbers, x, math.prod(shape), False, gain, None, epsilon),

    "gelu": _gelu,
    "glu": rounded_once(_glu),
    "log_sigmoid_forward": rounded_once(lambda x: (-log(1 + exp(-x)), withheld("the buffer of logsigmoid"))),
    "multinomial": rounded_once(_multinomial),
}
