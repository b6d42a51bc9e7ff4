"""Losses, by their names in ATen. Each is called as a reduction is."""

from typing import Any, Callable

import numpy as np

from .._array import Array, as_array, exp, fabs, log, where
from .._core import Arithmetic, Real
from .layers import log_softmax
from .reductions import Table, mean, total
from .stores import REALS

_NO_REDUCTION, _MEAN = 0, 1


def _reduced(numbers: Arithmetic, losses: Array, reduction: int) -> Array:
    if reduction == _NO_REDUCTION:
        return losses
    return mean(numbers, losses) if reduction == _MEAN else total(numbers, losses)


def _classes_last(x: Array) -> Array:
    return x.moved(lambda at: np.moveaxis(at, 1, -1) if at.ndim > 1 else at)


def _negative_log_likelihood(numbers: Arithmetic, logs: Array, targets: Array, weight: Array | None, reduction: int,
                             ignored: int, smoothing: float = 0) -> tuple[Array, Callable[[], Array]]:
    """The loss, and the sum of the targets' weights."""
    logs = _classes_last(logs)
    targets, classes = targets.reshape(logs.shape[:-1]), logs.shape[-1]
    is_counted, weights = ~targets.equals(ignored), as_array(1) if weight is None else weight
    where(is_counted, targets, 0).dense().require_indices(classes)
    is_target = targets[..., None].equals(as_array(np.arange(classes))) & is_counted[..., None]
    losses = -total(REALS, where(is_target, logs, 0) * weights, -1)
    if smoothing > 0:
        spread = -total(REALS, where(is_counted[..., None], logs, 0) * weights, -1) / classes
        losses = losses * (1 - Real(smoothing)) + spread * smoothing
    mass = total(REALS, where(is_target, weights, 0))
    if reduction == _NO_REDUCTION:
        return losses, lambda: as_array(0)
    return total(numbers, losses) / (mass if reduction == _MEAN else 1), lambda: mass


def _cross_entropy(numbers: Arithmetic, x: Array, targets: Array, weight: Array | None, reduction: int, ignored: int,
                   smoothing: float) -> Array:
    """The targets are classes, or else probabilities in the shape of x."""
    logs = log_softmax(x, min(1, len(x.shape) - 1)).rounded(numbers)
    if targets.shape != x.shape:
        return _negative_log_likelihood(numbers, logs, targets, weight, reduction, ignored, smoothing)[0]
    logs, shares = _classes_last(logs), _classes_last(targets)
    shares = shares * (1 - Real(smoothing)) + Real(smoothing) / max(logs.shape[-1], 1)
    return _reduced(numbers, -total(REALS, logs * shares * (1 if weight is None else weight), -1), reduction)


def _binary_cross_entropy(numbers: Arithmetic, x: Array, y: Array, weight: Array | None = None,
                          reduction: int = _MEAN) -> Array:
    def bounded_log(z: Array) -> Array:
        """PyTorch cuts it off, so that the loss stays finite."""
        return where(log(z) < -100, -100, log(z))

    log(y * (1 - y))  # it has a value only if each target is from 0 to 1
    losses = -(y * bounded_log(x) + (1 - y) * bounded_log(1 - x))
    return _reduced(numbers, losses if weight is None else losses * weight, reduction)


def _binary_cross_entropy_of_logits(numbers: Arithmetic, x: Array, y: Array, weight: Array | None = None,
                                    of_positives: Array | None = None, reduction: int = _MEAN) -> Array:
    losses = (1 - y) * x + log(1 + exp(-x)) * (1 if of_positives is None else 1 + (of_positives - 1) * y)
    return _reduced(numbers, losses if weight is None else losses * weight, reduction)


def _huber(gap: Array, width: float) -> Array:
    return where(fabs(gap) < width, gap * gap / 2, (fabs(gap) - Real(width) / 2) * width)


def _of_the_gap(loss: Callable[..., Array]) -> Callable[..., Array]:
    def reduced(numbers: Arithmetic, x: Array, y: Array, reduction: int = _MEAN, *options: Any) -> Array:
        return _reduced(numbers, loss(x - y, *options), reduction)
    return reduced


LOSSES: Table = {
    "nll_loss_forward": _negative_log_likelihood,
    "nll_loss2d_forward": _negative_log_likelihood,
    "cross_entropy_loss": _cross_entropy,
    "binary_cross_entropy": _binary_cross_entropy,
    "binary_cross_entropy_with_logits": _binary_cross_entropy_of_logits,
    "mse_loss": _of_the_gap(lambda gap: gap * gap),
    "huber_loss": _of_the_gap(lambda gap, width=1: _huber(gap, width)),
    "smooth_l1_loss": _of_the_gap(lambda gap, width=1: _huber(gap, width) / width if width else fabs(gap)),
}
