"""Lets PyTorch run an operation on ordinary tensors that stand in for ours.

That checks the call by PyTorch's own rules, and gives the shapes, dtypes and strides of its results.
"""

from functools import partial
from typing import Any

import torch
from torch import Tensor

from .catalogue import DIVISIONS
from .moves import has_unknowns
from .native import (copy_into, is_numeric, layout_of, mapped_tensors, name_of, natively, over, storage_like,
                     storage_of, written_arguments)
from .stores import as_bytes, is_held, is_ours, read


def _stand_in_values(name: str, tensor: Tensor) -> Tensor | int:
    """What PyTorch runs on in place of our numbers. A known mask or index decides the shape of the result."""
    if is_numeric(tensor):
        return 1
    if has_unknowns(tensor) or not read(tensor).is_finite():
        return int(name.removesuffix("_") in DIVISIONS)
    return as_bytes(read(tensor), tensor.dtype)


def _stand_in(name: str, tensor: Tensor) -> Tensor:
    if not is_held(tensor):
        return tensor
    values = _stand_in_values(name, tensor)
    if isinstance(values, Tensor):
        return torch.empty_like(tensor).copy_(values)
    return torch.empty_strided(tensor.shape, tensor.stride(), dtype=tensor.dtype).fill_(values)


def blanks_of(operation: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """The results of an operation that writes to none of its arguments. Their elements mean nothing."""
    name = name_of(operation)
    if name == "scaled_dot_product_attention":
        args = [*args[:4], 0.0, *args[5:]]  # its dropout is drawn later
    args, kwargs = mapped_tensors(partial(_stand_in, name), (args, kwargs))
    return operation(*args, **kwargs)


def rehearsed_targets(operation: Any, args: Any, kwargs: dict[str, Any]) -> list[Tensor]:
    """Runs a write on stand-ins that share memory as its arguments do, and returns those that it wrote to."""
    storages: dict[Any, Any] = {}
    stand_ins: dict[int, Tensor] = {}

    def stand_in(tensor: Tensor) -> Tensor:
        storage = storage_of(tensor)
        if storage is None or id(tensor) in stand_ins:
            return stand_ins.get(id(tensor), tensor)
        copy = over(storages.setdefault(storage, storage_like(tensor)), tensor.dtype, *layout_of(tensor))
        values = _stand_in_values(name_of(operation), tensor) if is_ours(tensor) else tensor
        if isinstance(values, int):
            copy.fill_(values)
        else:
            copy_into(copy, values)
        return stand_ins.setdefault(id(tensor), copy)

    with natively(), torch.no_grad():
        args, kwargs = mapped_tensors(stand_in, (args, kwargs))
        operation(*args, **kwargs)
        return written_arguments(operation, args, kwargs)
