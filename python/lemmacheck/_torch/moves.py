"""Operations that only move elements. PyTorch runs each on the elements' ids, so its own rules say where they go."""

import math
from itertools import product
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .._array import Array, as_array, where
from .._core import Flat
from .._refusals import Unsupported
from .block import Block
from .casts import operand_for
from .native import leaves_of, mapped, mapped_tensors, name_of, tensors_in
from .stores import as_bytes, is_held, read

_COPIES_OF_VIEWS = ("alias diagonal expand permute select slice squeeze t transpose unfold unsqueeze view narrow "
                    "split split_with_sizes unbind").split()
_PADS = [f"{kind}_pad{axes}d" for kind in ("reflection", "replication") for axes in (1, 2, 3)]

# The arguments of each that hold elements. Its others say where they go.
MOVES = {
    **dict.fromkeys(["clone", "flip", "roll", "rot90", "repeat", "tril", "triu", "diag_embed", "index", "index_select",
                     "gather", "take", "masked_select", "im2col", "pixel_shuffle", "pixel_unshuffle", "channel_shuffle",
                     "upsample_nearest1d", "upsample_nearest2d", *_PADS,
                     *(f"{name}_copy" for name in _COPIES_OF_VIEWS)], ("self",)),
    **dict.fromkeys(["cat", "stack", "block_diag"], ("tensors",)),
    **dict.fromkeys(["constant_pad_nd", "index_fill", "fill"], ("self", "value")),
    **dict.fromkeys(["slice_scatter", "select_scatter", "diagonal_scatter"], ("self", "src")),
    **dict.fromkeys(["index_copy", "masked_scatter"], ("self", "source")),
    "scatter": ("self", "src", "value"),
    "index_put": ("self", "values"),
    "embedding": ("weight",),
}
Arguments = dict[str, Any]


def has_unknowns(tensor: Tensor) -> bool:
    return is_held(tensor) and not read(tensor).is_known()


def unknown_mask_error(name: str) -> Unsupported:
    return Unsupported(f"lemmacheck has no {name} with masks that depend on unknowns: use torch.where")


def ordinary(tensor: Tensor) -> Tensor:
    """An index or a mask as PyTorch can read it. One that is unknown is all zeros."""
    if not is_held(tensor):
        return tensor
    if has_unknowns(tensor):
        return torch.zeros(tensor.shape, dtype=tensor.dtype)
    return as_bytes(read(tensor), tensor.dtype)


def call_by_name(operation: Any, arguments: Arguments) -> Any:
    """Python has its own use for the name `self`, so that argument must stand by position."""
    first, *_ = (each.name for each in operation._schema.arguments)
    return operation(arguments[first], **{key: value for key, value in arguments.items() if key != first})


def _ids(shape: Any, start: int = 0, step: int = 1) -> Tensor:
    """They are doubles, for which every operation has a kernel."""
    return start + step * torch.arange(math.prod(shape), dtype=torch.float64).reshape(shape)


def _as_indices(ids: Tensor) -> Any:
    return ids.numpy().astype(np.int64)


def picked(operation: Any, arguments: Arguments, x: Array) -> Array:
    """What an operation that reads at some indices gives from x, which stands for its first argument.

    The indices may be unknown. PyTorch says what each result is at index 0, and which index decides it.
    """
    name, source = name_of(operation), operation._schema.arguments[0].name
    key = "indices" if "indices" in arguments else "index"
    indices = leaves_of(arguments[key])
    x = x.copied().reshape([-1] if name == "take" else x.shape or [1])

    def run(data: Tensor, replaced: dict[int, Tensor]) -> Any:
        given = [replaced.get(k, mapped_tensors(ordinary, index)) for k, index in enumerate(indices)]
        changes = {source: data, key: given if name == "index" else given[0]}
        return _as_indices(call_by_name(operation, arguments | changes))

    deciders: list[tuple[Array, int, int]] = []
    axis = arguments.get("dim", 0) % len(x.shape)
    for k, index in enumerate(indices):
        is_a_mask = index is not None and index.dtype in (torch.bool, torch.uint8)
        if index is not None and has_unknowns(index):
            if is_a_mask:
                raise unknown_mask_error(name)
            size, values = x.shape[axis], read(index)
            values = where(values < 0, values + size, values) if name in ("index", "take") else values
            values.dense().require_indices(size)
            line = _ids([index.numel(), *[1] * (len(x.shape) - axis - 1)])
            probe = line.expand(*x.shape[:axis], index.numel(), *x.shape[axis + 1:])
            which = run(probe, {k: _ids(index.shape).to(index.dtype)})
            deciders.append((values.reshape([-1])[which], size, math.prod(x.shape[axis + 1:])))
        axis += index.dim() if is_a_mask else 1

    first, result = run(_ids(x.shape), {}), None
    for choice in reversed(list(product(*(range(size) for _, size, _ in deciders)))):
        entry = x.reshape([-1])[first + sum(j * stride for j, (_, _, stride) in zip(choice, deciders))]
        is_chosen = as_array(1)
        for j, (values, _, _) in zip(choice, deciders):
            is_chosen = is_chosen & values.equals(j)
        result = entry if result is None else where(is_chosen, entry, result)
    assert result is not None
    return result


def has_unknown_places(name: str, arguments: Arguments) -> bool:
    return any(map(has_unknowns, tensors_in([value for key, value in arguments.items() if key not in MOVES[name]])))


def moved(block: Block, operation: Any, arguments: Arguments, blank: Tensor) -> Array | list[Array]:
    """The arguments are all by name. The blank has the dtype of the results."""
    name = name_of(operation)
    if has_unknown_places(name, arguments):
        if name not in ("index", "index_select", "gather", "take", "embedding") or blank.is_complex():
            raise Unsupported(f"lemmacheck has no {name} of this kind at places that depend on unknowns")
        return picked(operation, arguments, operand_for(block, arguments[MOVES[name][0]], blank))

    step = 2 if blank.is_complex() else 1
    parts = [Flat([0, 0])]  # so that the zeros of a padding or a triangle stand for 0

    def numbered(x: Any) -> Any:
        start = sum(map(len, parts))
        parts.append(operand_for(block, x, blank).dense())
        return _ids(x.shape, start, step) if isinstance(x, Tensor) else start

    on_ids = {key: mapped(numbered, value) if key in MOVES[name] else mapped_tensors(ordinary, value)
              for key, value in arguments.items()}
    ids = call_by_name(operation, on_ids)
    flat = Flat.joined(parts)
    return [Array(flat, _as_indices(each)[..., None] + np.arange(step), block.numbers) for each in leaves_of(ids)]
