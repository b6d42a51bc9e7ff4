"""Recognises the operations of an attention that PyTorch code writes out, and defers them as `Scores`."""

from typing import Any

from torch import Tensor

from .._array import Array, as_array
from .block import Block
from .casts import pointwise_operands
from .layers import scaled_sum, softmax
from .pointwise import POINTWISE
from .reductions import product
from .scores import Scores, is_a_scale, scores_in, scores_of
from .stores import REALS, read_written

# The positions at which each operation may take the scores.
_POSITIONS = {"mul": (0, 1), "div": (0,), "add": (0, 1), "sub": (0,), "masked_fill": (0,), "where": (1, 2)}
# Reading deferred scores recurses through their operations, and a loop could add any number of those.
_MOST_OPERATIONS = 16


def _scaled_or_masked(block: Block, name: str, args: Any, blank: Tensor) -> Scores | None:
    found = [(position, x) for position, x in enumerate(map(scores_in, args)) if x is not None]
    if len(found) != 1 or found[0][1].depth >= _MOST_OPERATIONS:
        return None
    (position, scores), shape = found[0], tuple(blank.shape)
    if scores.are_weights or position not in _POSITIONS[name] or args[position].shape != shape:
        return None
    # The 0 stands for the scores, so that they are not read.
    operands = pointwise_operands(block, name, [*args[:position], 0, *args[position + 1:]], blank)
    operands = [as_array(x).copied() for x in operands]

    def applied(x: Array) -> Array:
        return POINTWISE[name](*operands[:position], x, *operands[position + 1:])

    if name in ("mul", "div"):
        if not is_a_scale(scale := operands[1 - position]):
            return None
        scores = scores.with_products_divided(scale if name == "div" else 1 / scale)
    elif name in ("masked_fill", "where"):
        if not (condition := operands[0 if name == "where" else 1]).is_known():
            return None
        is_false = condition.is_literally(0)
        scores = scores.with_products_only_at(~is_false if position == 1 else is_false, shape)
    return scores.followed_by(applied, shape).with_new_bias(applied, shape)


def _matrix_product(block: Block, left: Tensor, right: Tensor) -> Scores | Array:
    """It may multiply weights by values, or queries by keys. Any other product is computed at once."""
    y, weights = read_written(block, right), scores_in(left)
    if weights is not None and (attended := weights.attended(y)) is not None:
        return attended
    x = read_written(block, left)
    return scores_of(block, x, y.swapaxes(-1, -2)) or product(REALS, x, y)


def _biased_product(block: Block, bias: Tensor, queries: Tensor, keys: Tensor, beta: float = 1,
                    alpha: float = 1) -> Scores | None:
    """This is `baddbmm`, which reads no element of the bias if beta is 0."""
    scores = scores_of(block, read_written(block, queries), read_written(block, keys).swapaxes(-1, -2))
    if scores is None or not is_a_scale(scale := as_array(alpha)):
        return None
    added, shape = as_array(0) if beta == 0 else read_written(block, bias).copied(), scores.has_product.shape

    def applied(x: Array) -> Array:
        return scaled_sum(REALS, added, x, beta, alpha)

    return scores.with_products_divided(1 / scale).followed_by(applied, shape).with_new_bias(applied, shape)


def as_attention(block: Block, name: str, args: Any, kwargs: dict[str, Any], blank: Tensor) -> Scores | Array | None:
    """The result of an operation that may be part of an attention, or None if it is left to the caller."""
    if not block.numbers.is_real or block.is_a_proof or not blank.is_floating_point() or not args:
        return None
    if name in _POSITIONS:
        return None if kwargs else _scaled_or_masked(block, name, args, blank)
    if name in ("mm", "bmm"):
        return _matrix_product(block, *args[:2])
    if name == "baddbmm":
        return _biased_product(block, *args, **kwargs)
    if (scores := scores_in(args[0])) is None:
        return None
    if name in ("_softmax", "_safe_softmax") and args[1] in (-1, blank.dim() - 1):
        return scores.followed_by(lambda x: softmax(REALS, x, -1), tuple(blank.shape)).normalised()
    return scores if name in ("clone", "_to_copy") else None
