"""Writes that combine with what is there, or whose places are unknown.

Each is the reverse of a read. That read, on the ids of the target's elements, says where each value goes.
"""

from typing import Any, Callable

import numpy as np
import torch
from torch import Tensor

from .._array import Array, as_array, where
from .._core import Arithmetic
from .._refusals import Unsupported
from .block import Block
from .casts import operand_for
from .moves import Arguments, has_unknown_places, has_unknowns, picked
from .native import aten, is_numeric, name_of
from .reductions import constant
from .stores import REALS, read

Combine = Callable[[Array, Array], Array]

_READS = {
    **dict.fromkeys(["scatter", "scatter_add", "scatter_reduce"], aten.gather.default),
    **dict.fromkeys(["index_add", "index_reduce", "index_copy"], aten.index_select.default),
    "index_put": aten.index.Tensor,
}
_COMBINES: dict[str, Combine] = {
    **dict.fromkeys(["add", "sum", "mean"], Array.__add__),
    **dict.fromkeys(["multiply", "prod"], Array.__mul__),
    "amax": lambda old, new: where(old < new, new, old),
    "amin": lambda old, new: where(new < old, new, old),
    "replace": lambda old, new: new,
}
SCATTERS = frozenset(_READS)


def _reduction_of(name: str, arguments: Arguments) -> str:
    return "add" if name.endswith("_add") or arguments.get("accumulate") else arguments.get("reduce", "replace")


def is_combining(name: str, arguments: Arguments) -> bool:
    """Whether it computes with what it scatters, as a sum does."""
    return name in _READS and _reduction_of(name, arguments) != "replace"


def is_scattered(name: str, arguments: Arguments) -> bool:
    """Whether this file computes it. Any other scatter only moves elements."""
    return is_combining(name, arguments) or (name in _READS and has_unknown_places(name, arguments))


def _folded(target: Array, places: Array, values: Array, combine: Combine, skips_target: bool) -> Array:
    """Combines the values with the target one after another. All three have one axis."""
    if places.is_known():
        result, waiting = target.copied(), np.arange(places.shape[0])
        at = places.doubles().astype(np.int64)
        while waiting.size > 0:
            _, firsts = np.unique(at[waiting], return_index=True)
            now, is_first_round = waiting[firsts], waiting.size == at.size
            new = values[now] if skips_target and is_first_round else combine(result[at[now]], values[now])
            result.flat.put(at[now], new.dense())
            waiting = np.delete(waiting, firsts)
        return result.tagged(None)
    everywhere, is_fresh = as_array(np.arange(target.shape[0])), as_array(skips_target)
    for k in range(places.shape[0]):
        is_here = everywhere.equals(places[k])
        target = where(is_here, where(is_fresh, values[k], combine(target, values[k])), target)
        is_fresh = is_fresh & ~is_here
    return target


def _added(numbers: Arithmetic, target: Array, places: Array, values: Array) -> Array:
    """Adds the values at unknown places. A solver takes a sum of choices more easily than a choice of sums."""
    everywhere = as_array(np.arange(target.shape[0]))
    for k in range(places.shape[0]):
        target = (target + where(everywhere.equals(places[k]), values[k], 0)).rounded(numbers)
    return target


def _under_an_unknown_mask(target: Array, indices: list[Any], values: Array) -> Array | None:
    """`x[mask] = value` is a choice, if the value is the same for each place in the mask."""
    *before, mask = indices
    if any(index is not None for index in before) or mask.dtype != torch.bool or not has_unknowns(mask):
        return None
    spare_axes = len(target.shape) - len(before) - mask.dim()
    if values.indices.size != 1 and len(values.shape) > spare_axes:
        return None
    return where(read(mask).reshape([*mask.shape, *[1] * spare_axes]), values, target)


def scattered(block: Block, operation: Any, arguments: Arguments, blank: Tensor) -> Array:
    name = name_of(operation)
    if blank.is_complex():
        raise Unsupported(f"lemmacheck has no {name} of this kind on complex tensors: use torch.view_as_real")
    numbers, reduction = block.numbers if is_numeric(blank) else REALS, _reduction_of(name, arguments)
    target = operand_for(block, arguments["self"], blank)
    (source,) = (arguments[key] for key in ("src", "source", "values", "value") if key in arguments)
    values = operand_for(block, source, blank)
    if name == "index_put" and reduction == "replace":
        if (chosen := _under_an_unknown_mask(target, arguments["indices"], values)) is not None:
            return chosen

    where_to = {key: arguments[key] for key in ("dim", "index", "indices") if key in arguments}
    places = picked(_READS[name], where_to, as_array(np.arange(target.indices.size).reshape(target.shape)))
    if places.indices.size == 0:
        return target
    if name.startswith("scatter") and values.shape:
        values = values[tuple(map(slice, places.shape))]
    values = values.reshape(places.shape) if values.indices.size == places.indices.size else values
    values = (values * arguments["alpha"] if "alpha" in arguments else values).broadcast_to(places.shape).reshape([-1])
    target, places = target.reshape([-1]), places.reshape([-1])

    skips_target = not arguments.get("include_self", True)
    if reduction != "replace":
        values.require_written()
    if reduction != "replace" and not skips_target:
        target.require_written()
    if _COMBINES[reduction] is Array.__add__ and not skips_target and not places.is_known():
        result = _added(numbers, target, places, values)
    else:
        combine = _COMBINES[reduction]
        result = _folded(target, places, values, lambda old, new: combine(old, new).rounded(numbers), skips_target)
    if reduction != "mean":
        return result
    start, ones = (as_array(1).broadcast_to(x.shape) for x in (target, places))
    counts = _folded(start, places, ones, Array.__add__, skips_target)
    return result / constant(numbers, counts) if is_numeric(blank) else result // counts
