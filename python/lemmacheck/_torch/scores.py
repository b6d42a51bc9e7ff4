"""Attention scores in the reals, whose elements are computed only if something reads them.

A formula for each score and each weight takes most of the time and memory of a long input. So the product of the
queries and the keys is deferred. Scaling, masking, a bias and the softmax are deferred with it. The product with the
values then computes the whole attention in one step, as the C++ pass does.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import Callable

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from .._array import Array, as_array, joined
from .._core import Flat, Real
from .block import Block
from .reductions import product
from .stores import REALS, Held, store_of

Shape = tuple[int, ...]
Operation = Callable[[Array], Array]

_LEAST_KEYS = 32
_LEAST_HEAD_SIZE = 4
# A bias this far below the highest of its row is a finite mask. This only orders the terms of a sum.
_MASKING_GAP = 1000


@dataclass(frozen=True, eq=False)
class Scores:
    """⟨query, key⟩ / temperature + bias, or, if `are_weights`, the softmax of each row of those.

    A method that may return None does so if its result is not of this form.
    """

    queries: Array  # [batches, rows, size]
    keys: Array  # [batches, keys, size]
    has_product: NDArray[np.bool_]  # [batches, rows, keys]
    """It is false where a mask has replaced the score, which is then the bias alone."""
    compute: Callable[[], Array]
    """Gives the elements one by one, by the operations that the code called."""
    temperature: Real = Real(1)
    bias: Array = as_array(0)
    """It is −∞ where a key is hidden. It has an element for each score, or at most two axes if all batches share it."""
    are_weights: bool = False
    depth: int = 0
    """The number of operations that follow the product in `compute`."""

    def __call__(self) -> Array:
        return self.compute()

    def in_shape(self, shape: Shape) -> Array:
        return self().reshape(shape)

    def followed_by(self, operation: Operation, shape: Shape) -> Scores:
        """Appends an operation to `compute`. The operation takes the elements in that shape."""
        return replace(self, compute=cache(lambda: operation(self.in_shape(shape))), depth=self.depth + 1)

    def with_new_bias(self, operation: Operation, shape: Shape) -> Scores | None:
        """Applies an elementwise operation, whose other operands broadcast to that shape, to the bias."""
        bias = operation(self._bias_in(shape))
        if self.are_weights or not bias.is_known() or bias.is_literally(math.inf).any():
            return None
        return replace(self, bias=bias if len(bias.shape) <= 2 else bias.broadcast_to(shape))

    def with_products_divided(self, divisor: Array) -> Scores:
        return replace(self, temperature=self.temperature * divisor.number())

    def with_products_only_at(self, is_kept: NDArray[np.bool_], shape: Shape) -> Scores:
        return replace(self, has_product=self.has_product & self._for_each_score(is_kept, shape))

    def normalised(self) -> Scores | None:
        """Takes the softmax of each row. Each query must see some key."""
        if self.are_weights or not self._is_seen().any(-1).all():
            return None
        return replace(self, are_weights=True)

    def attended(self, values: Array) -> Array | None:
        """Multiplies the weights by the values, of which there is a row for each key of each batch."""
        if not self.are_weights or not _is_known_and_finite(values):
            return None
        (batches, rows, size), count, outputs = self.queries.shape, self.keys.shape[1], values.shape[-1]
        is_seen = self._is_seen()
        begins, ends = is_seen.argmax(-1), count - is_seen[..., ::-1].argmax(-1)
        sees_a_range = is_seen.sum(-1) == ends - begins
        if sees_a_range.all() and (~is_seen | (self.has_product & self._bias_is(0))).all():
            flat = REALS.attention(self.queries.dense(), self.keys.dense(), values.dense(), self.temperature,
                                   np.stack([begins, ends], -1), (batches, rows, size, outputs))
        else:
            flat = self._attended_row_by_row(values.reshape([batches, count, outputs]), is_seen)
        return Array.of(flat, [batches, rows, outputs], REALS)

    def _attended_row_by_row(self, values: Array, is_seen: NDArray[np.bool_]) -> Flat:
        """The core takes no bias, so each query gets its own list of keys, with the bias as one more coordinate.

        Equal keys share their memory. So each row subtracts its first bias from all, which changes no weight and makes
        a bias such as ALiBi's the same for every query.
        """
        batches, rows, size = self.queries.shape
        scaled = as_array(1 / self.temperature) * self.queries
        queries = joined([scaled, as_array(1).broadcast_to([batches, rows, 1])], -1)
        zero_key_at = self.keys.shape[1]
        keys = joined([self.keys, as_array(0).broadcast_to([batches, 1, size])], 1)
        biases = self._bias_in(is_seen.shape).broadcast_to(is_seen.shape)
        results = []
        for batch, row in np.ndindex(batches, rows):
            seen = np.flatnonzero(is_seen[batch, row])
            seen = seen[_masked_last(biases[batch, row, seen])]
            bias = biases[batch, row, seen]
            own_keys = keys[batch, np.where(self.has_product[batch, row, seen], seen, zero_key_at)]
            own_keys = joined([own_keys, (bias - bias[0])[:, None]], -1)
            results.append(REALS.attention(queries[batch, row].dense(), own_keys.dense(), values[batch, seen].dense(),
                                           1, np.array([0, len(seen)]), (1, 1, size + 1, values.shape[-1])))
        return Flat.joined(results)

    def _bias_in(self, shape: Shape) -> Array:
        """The result broadcasts to the shape, which may be that of any view of the scores with the same rows."""
        return self.bias if len(self.bias.shape) <= 2 else self.bias.reshape(shape)

    def _for_each_score(self, truths: NDArray[np.bool_], shape: Shape) -> NDArray[np.bool_]:
        return np.broadcast_to(truths, shape).reshape(self.has_product.shape)

    def _bias_is(self, number: float) -> NDArray[np.bool_]:
        shape = self.has_product.shape
        return self._for_each_score(self._bias_in(shape).is_literally(number), shape)

    def _is_seen(self) -> NDArray[np.bool_]:
        return ~self._bias_is(-math.inf)


def _masked_last(bias: Array) -> NDArray[np.intp]:
    """Orders the keys of a row, so that the first is not behind a finite mask.

    The core subtracts the first score from all. It decides a tie behind a mask only if the masked terms are then tiny.
    """
    roughly = bias.doubles()
    return np.argsort(roughly < roughly.max() - _MASKING_GAP, kind="stable")


def _is_known_and_finite(x: Array) -> bool:
    return x.is_finite() and x.is_known()


def is_a_scale(x: Array) -> bool:
    return x.indices.size == 1 and _is_known_and_finite(x) and float(x.number()) > 0


def scores_of(block: Block, queries: Array, keys: Array) -> Scores | None:
    """The product of two batches of rows, if it is worth deferring.

    Hand-built weights give vectors with integers, and scores that tie. A tie is decided best from each score's formula.
    """
    (rows, size), count = queries.shape[-2:], keys.shape[-2]
    if not block.numbers.is_real or block.is_a_proof or count < _LEAST_KEYS or size < _LEAST_HEAD_SIZE:
        return None
    batch = np.broadcast_shapes(queries.shape[:-2], keys.shape[:-2])
    queries, keys = (x.broadcast_to([*batch, *x.shape[-2:]]).copied().reshape([math.prod(batch), *x.shape[-2:]])
                     for x in (queries, keys))
    if not all(x.is_finite() and x.flat.is_known() and not x.flat.has_an_integer() for x in (queries, keys)):
        return None
    return Scores(queries, keys, np.ones([math.prod(batch), rows, count], bool),
                  cache(lambda: product(REALS, queries, keys.swapaxes(-1, -2))))


def scores_in(data: object) -> Scores | None:
    """The scores of a tensor that has all their elements, in their order and in their rows."""
    if not isinstance(data, Tensor) or not isinstance(store := store_of(data), Held):
        return None
    if not isinstance(scores := store.recipe, Scores):
        return None
    is_whole = data.numel() == scores.has_product.size and data.shape[-2:] == scores.has_product.shape[-2:]
    return scores if is_whole and data.is_contiguous() and data.storage_offset() == 0 and not data.is_neg() else None


def attention_in_one_step(block: Block, query: Array, key: Array, value: Array, mask: Array | None, is_causal: bool,
                          scale: float | None) -> Array | None:
    """PyTorch's `scaled_dot_product_attention`, or None if it must be computed score by score."""
    batch = np.broadcast_shapes(query.shape[:-2], key.shape[:-2], value.shape[:-2])
    query, key, value = (x.broadcast_to([*batch, *x.shape[-2:]]) for x in (query, key, value))
    shape = (*query.shape[:-1], key.shape[-2])
    scores = scores_of(block, query, key)
    if scores is None or not (scale is None or is_a_scale(as_array(scale))):
        return None
    bias = as_array(np.where(np.tri(shape[-2], shape[-1]), 0, -math.inf) if is_causal else 0)
    scores = scores.with_products_divided(as_array(Real(query.shape[-1]).sqrt() if scale is None else 1 / Real(scale)))
    scores = scores.with_new_bias(lambda _: bias if mask is None else bias + mask, shape)
    weights = None if scores is None else scores.normalised()
    return None if weights is None else weights.attended(value)
