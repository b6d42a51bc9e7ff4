"""Indexing with one unknown. As with any integer, the result is a view, so a write through it reaches the tensor."""

from typing import Any

import torch
from torch import Tensor

from .block import Block, set_origin
from .constructors import from_data
from .moves import has_unknowns
from .native import Function, is_numeric, layout_of, natively, over, storage_like, storage_of, with_sign_flags_of
from .stores import Chosen, handed_out, read


def _is_one_unknown(index: Any) -> bool:
    return (isinstance(index, Tensor) and index.dim() == 0 and has_unknowns(index)
            and not index.is_floating_point() and index.dtype not in (torch.bool, torch.uint8))


def _axes_taken(index: Any) -> int:
    if isinstance(index, (list, tuple)):
        with natively():
            index = torch.as_tensor(index) if index and all(isinstance(x, (bool, list)) for x in index) else 0
    if index is None or index is Ellipsis or isinstance(index, bool):
        return 0
    return index.ndim if str(getattr(index, "dtype", "")).endswith(("bool", "uint8")) else 1


def _selected(block: Block, tensor: Tensor, axis: int, index: Tensor) -> Tensor:
    """PyTorch lays out the view at index 0. At any other it has the same strides, and lies further on."""
    with natively():
        first = tensor.select(axis, 0)
        size, stride, value = tensor.shape[axis], tensor.stride(axis), read(index).copied()
        (value + size).dense().require_indices(2 * size)
        view = with_sign_flags_of(tensor, over(storage_like(tensor), tensor.dtype, *layout_of(first)))
        stride *= 1 + tensor.is_complex()
    offsets = [(value.equals(j) | value.equals(j - size), j * stride) for j in range(size)]
    storage_of(view).lemmacheck_store = Chosen(tensor, offsets)
    set_origin(view, block.origin)
    return handed_out(view, block.tensor_class)


def _without_unknowns(block: Block, tensor: Tensor, key: Any) -> tuple[Tensor, Any]:
    """PyTorch selects at each integer first, and applies the rest of the key to what is left."""
    indices = list(key) if isinstance(key, tuple) else [key]
    if not any(map(_is_one_unknown, indices)):
        return tensor, key
    block.admit(tensor)
    rest: list[Any] = []
    for position, index in enumerate(indices):
        if not _is_one_unknown(index):
            rest.append(index)
        elif any(each is Ellipsis for each in rest):
            tensor = _selected(block, tensor, -sum(map(_axes_taken, indices[position:])), index)
        else:
            tensor = _selected(block, tensor, sum(map(_axes_taken, rest)), index)
    return tensor, tuple(rest)


def get_item(block: Block, function: Function, tensor: Tensor, key: Any) -> Any:
    return function(*_without_unknowns(block, tensor, key))


def set_item(block: Block, function: Function, tensor: Tensor, key: Any, value: Any) -> None:
    is_native = isinstance(value, Tensor) or (isinstance(value, (int, float)) and not is_numeric(tensor))
    value = value if is_native else from_data(block, Tensor.new_tensor, tensor, value)
    function(*_without_unknowns(block, tensor, key), value)
