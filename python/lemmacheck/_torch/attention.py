"""Makes one step of an attention that PyTorch code writes as several operations, as the C++ pass does.

In the reals, a formula for each score and each weight takes most of the time and memory of a long input. So the
product of the queries and the keys is put off. Scaling, masking and the softmax are put off with it, and the product
with the values then computes only its own result. A score or a weight is still computed if anything else reads it.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cache
from typing import Callable

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from .._array import Array
from .._core import Real
from .block import Block
from .reductions import product
from .stores import REALS, Held, store_of

_LEAST_KEYS = 32
_LEAST_HEAD_SIZE = 4


@dataclass(frozen=True, eq=False)
class Scores:
    """⟨query, key⟩ / temperature where a key is seen and −∞ elsewhere, or else the softmax of each row of those."""

    queries: Array  # [batches, rows, size]
    keys: Array  # [batches, keys, size]
    is_seen: NDArray[np.bool_]  # [batches, rows, keys]
    compute: Callable[[], Array]
    """Gives the elements one by one, by the operations that the code called."""
    temperature: Real = Real(1)
    are_weights: bool = False

    def __call__(self) -> Array:
        return self.compute()

    def in_shape(self, shape: tuple[int, ...]) -> Array:
        return self().reshape(shape)

    def followed_by(self, operation: Callable[[Array], Array], shape: tuple[int, ...]) -> Scores:
        """With one more operation for `compute`, which takes the elements in that shape."""
        return replace(self, compute=cache(lambda: operation(self.in_shape(shape))))

    def divided(self, divisor: Array) -> Scores | None:
        """Each of these gives None if the result is no attention of this form."""
        if self.are_weights or not is_a_scale(divisor):
            return None
        return replace(self, temperature=self.temperature * divisor.number())

    def masked(self, added: Array, shape: tuple[int, ...]) -> Scores | None:
        """`added` broadcasts to the shape, and must hold only 0 and −∞."""
        is_zero = added.is_literally(0)
        if self.are_weights or not (is_zero | added.is_literally(-math.inf)).all():
            return None
        return replace(self, is_seen=self.is_seen & np.broadcast_to(is_zero, shape).reshape(self.is_seen.shape))

    def normalised(self) -> Scores | None:
        """Each query must see one unbroken range of keys, as it does under a causal mask or a window."""
        begins, ends = self._ranges()
        if self.are_weights or (self.is_seen.sum(-1) != ends - begins).any():
            return None
        return replace(self, are_weights=True)

    def attended(self, values: Array) -> Array | None:
        """The product of the weights and the values, of which there is a row for each key of each batch."""
        if not self.are_weights or not _is_known_and_finite(values):
            return None
        (batches, rows, size), outputs = self.queries.shape, values.shape[-1]
        flat = REALS.attention(self.queries.dense(), self.keys.dense(), values.dense(), self.temperature,
                               np.stack(self._ranges(), -1), (batches, rows, size, outputs))
        return Array.of(flat, [batches, rows, outputs], REALS)

    def _ranges(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The first key that each query sees, and the one after its last."""
        return self.is_seen.argmax(-1), self.is_seen.shape[-1] - self.is_seen[..., ::-1].argmax(-1)


def _is_known_and_finite(x: Array) -> bool:
    return x.is_finite() and x.is_known()


def is_a_scale(x: Array) -> bool:
    return x.indices.size == 1 and _is_known_and_finite(x) and float(x.number()) > 0


def scores_of(block: Block, queries: Array, keys: Array) -> Scores | None:
    """The product of two batches of rows, if it is worth putting off.

    Hand-built weights give vectors with integers, and scores that tie. A tie is decided best from each score's formula.
    """
    (rows, size), count = queries.shape[-2:], keys.shape[-2]
    if not block.numbers.is_real or block.is_a_proof or count < _LEAST_KEYS or size < _LEAST_HEAD_SIZE:
        return None
    if not all(_is_known_and_finite(x) and not x.dense().has_an_integer() for x in (queries, keys)):
        return None
    batch = np.broadcast_shapes(queries.shape[:-2], keys.shape[:-2])
    queries, keys = (x.broadcast_to([*batch, *x.shape[-2:]]).copied().reshape([-1, *x.shape[-2:]])
                     for x in (queries, keys))
    return Scores(queries, keys, np.ones([math.prod(batch), rows, count], bool),
                  cache(lambda: product(REALS, queries, keys.swapaxes(-1, -2))))


def scores_in(data: object) -> Scores | None:
    """If it is a tensor with all the elements of some scores, in their order and in their rows."""
    if not isinstance(data, Tensor) or not isinstance(store := store_of(data), Held):
        return None
    if not isinstance(scores := store.recipe, Scores):
        return None
    is_whole = data.numel() == scores.is_seen.size and data.shape[-2:] == scores.is_seen.shape[-2:]
    return scores if is_whole and data.is_contiguous() and data.storage_offset() == 0 and not data.is_neg() else None
