"""Operations that only move elements. PyTorch runs each on indices in place of the numbers."""

from typing import Any, Callable

import numpy as np
import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves, tree_map

from .._arithmetic import Unsupported, array_of
from .._array import Array, as_array, where
from .._core import Arithmetic, Flat
from .tensors import NumberTensor, read

# The arguments of each that hold elements. Its others say where they go.
MOVES = {
    **dict.fromkeys(["clone", "_to_dense", "flip", "roll", "repeat", "tril", "triu", "diag_embed", "diagonal_copy",
                     "index", "index_select", "gather", "take", "masked_select"], ("self",)),
    **dict.fromkeys(["cat", "stack", "block_diag"], ("tensors",)),
    **dict.fromkeys(["constant_pad_nd", "index_fill", "fill"], ("self", "value")),
    **dict.fromkeys(["slice_scatter", "select_scatter", "diagonal_scatter"], ("self", "src")),
    **dict.fromkeys(["index_copy", "masked_scatter"], ("self", "source")),
    "scatter": ("self", "src", "value"),
    "scatter_add": ("self", "src"),
    "index_add": ("self", "source"),
    "index_put": ("self", "values"),
    "embedding": ("weight",),
}


def _at_unknown(x: Array, axis: int, index: Array, align: Callable[[Array], Array]) -> Array:
    """Each entry along the axis, where the index is that entry's."""
    index.dense().require_indices(x.shape[axis])
    entries = [align(x.moved(lambda at: at.take([j], axis))) for j in range(x.shape[axis])]
    result = entries[-1]
    for j in reversed(range(len(entries) - 1)):
        result = where(index.equals(j), entries[j], result)
    return result.broadcast_to(np.broadcast_shapes(result.shape, index.shape))


def _selected(x: Array, axis: int, index: Array) -> Array:
    """x with the index's axes in place of that one."""
    axis %= len(x.shape)
    shape = [*x.shape[:axis], *[1] * len(index.shape), *x.shape[axis + 1:]]
    index = index.reshape([*index.shape, *[1] * (len(x.shape) - axis - 1)])
    return _at_unknown(x, axis, index, lambda entry: entry.reshape(shape))


def _indexed(self: Array, indices: list[Array | None]) -> Array:
    given = [(axis, index) for axis, index in enumerate(indices) if index is not None]
    first, last = given[0][0], given[-1][0]
    if last - first != len(given) - 1:
        raise Unsupported("lemmacheck cannot index with unknowns on axes that are not neighbours")
    joined = as_array(0)
    for axis, index in given:
        index = where(index < 0, index + self.shape[axis], index)
        index.dense().require_indices(self.shape[axis])
        joined = joined * self.shape[axis] + index
    return _selected(self.reshape([*self.shape[:first], -1, *self.shape[last + 1:]]), first, joined)


def _gathered(self: Array, dim: int, index: Array, **_: Any) -> Array:
    return _at_unknown(self, dim, index, lambda entry: entry[tuple(map(slice, index.shape))])


def _put(self: Array, places: Array, values: Array, adds_in: Arithmetic | None) -> Array:
    """Writes or adds the values one after another. The places count through all the elements."""
    result, everywhere = self.reshape([-1]), as_array(np.arange(self.indices.size))
    values = values.broadcast_to(places.shape)
    for k in np.ndindex(places.shape):
        is_here = everywhere.equals(places[k])
        result = where(is_here, values[k], result) if adds_in is None else \
            (result + where(is_here, values[k], 0)).rounded(adds_in)
    return result


def _numbered(x: Array) -> Array:
    return as_array(np.arange(x.indices.size).reshape(x.shape))


def _scattered(self: Array, dim: int, index: Array, src: Array | None = None, value: Array | None = None,
               adds_in: Arithmetic | None = None) -> Array:
    values = as_array(value) if src is None else src[tuple(map(slice, index.shape))]
    return _put(self, _gathered(_numbered(self), dim, index), values, adds_in)


_BY_FORMULA: dict[str, Callable[..., Array]] = {
    "embedding": lambda weight, indices, **_: _selected(weight, 0, indices),
    "index_select": lambda self, dim, index: _selected(self, dim, index),
    "index": _indexed,
    "gather": _gathered,
    "scatter": _scattered,
    "scatter_add": _scattered,
    "index_put": lambda self, indices, values, accumulate=False, adds_in=None:
        _put(self, _indexed(_numbered(self), indices), values, adds_in),
    "index_add": lambda self, dim, index, source, adds_in, alpha=1:
        _put(self, _selected(_numbered(self), dim, index), source * alpha, adds_in),
}


def _by_formula(name: str, arguments: dict[str, Any], places: list[Tensor], numbers: Arithmetic, adds: bool) -> Array:
    """For places that depend on unknowns, and for values that are added there."""
    arrays: dict[str, Any] = {
        key: array_of(value).rounded(numbers) if key in MOVES[name] else
        tree_map(lambda x: read(x) if isinstance(x, Tensor) else x, value) for key, value in arguments.items()}
    has_a_mask = any(place.dtype == torch.bool for place in places)
    if name == "index_put" and has_a_mask and not adds and len(arrays["indices"]) == 1:
        target, (mask,), values = arrays["self"], arrays["indices"], arrays["values"]
        spare_axes = len(target.shape) - len(mask.shape)
        if len(values.shape) <= spare_axes:
            return where(mask.reshape([*mask.shape, *[1] * spare_axes]), values, target)
    if name not in _BY_FORMULA or has_a_mask or arguments.get("reduce"):
        raise Unsupported(f"lemmacheck has no {name} of this kind, as with places that depend on unknowns")
    return _BY_FORMULA[name](**arrays, **{"adds_in": numbers} if adds else {})


def moved(operation: Any, arguments: dict[str, Any], numbers: Arithmetic) -> Array:
    """The arguments are all by name."""
    name = operation.overloadpacket.__name__
    data = tree_leaves([value for key, value in arguments.items() if key in MOVES[name]])
    places = [x for x in tree_leaves([value for key, value in arguments.items() if key not in MOVES[name]])
              if isinstance(x, Tensor)]
    adds = name.endswith("_add") or bool(arguments.get("accumulate") or arguments.get("reduce"))
    has_known_places = all(read(x).is_known() for x in places if isinstance(x, NumberTensor))
    are_complex = [isinstance(x, Tensor) and x.is_complex() for x in data]
    if any(are_complex) and not (all(are_complex) and has_known_places and not adds):
        raise Unsupported(f"lemmacheck has no {name} of this kind on complex tensors: use torch.view_as_real")
    if adds or not has_known_places:
        return _by_formula(name, arguments, places, numbers, adds)

    stride = 2 if any(are_complex) else 1
    parts = [Flat([0, 0])]  # so that the zeros of a padding or a triangle stand for 0

    def numbered(x: Any) -> Any:
        start = sum(map(len, parts))
        parts.append(array_of(x).rounded(numbers).dense())
        return start + stride * torch.arange(x.numel()).reshape(x.shape) if isinstance(x, Tensor) else start

    def ordinary(x: Any) -> Any:
        return torch.tensor(read(x).doubles()).to(x.dtype) if isinstance(x, NumberTensor) else x

    named = {key: tree_map(numbered if key in MOVES[name] else ordinary, value) for key, value in arguments.items()}
    indices = (named["self"] if name == "_to_dense" else operation(*_in_order(operation, named), **named)).numpy()
    return Array(Flat.joined(parts), indices[..., None] + np.arange(stride), numbers)


def _in_order(operation: Any, named: dict[str, Any]) -> list[Any]:
    """Takes out the arguments that may stand by position, since Python has its own use for the name `self`."""
    return [named.pop(each.name) for each in operation._schema.arguments if each.name in named and not each.kwarg_only]
