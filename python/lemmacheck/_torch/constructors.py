"""Tensors from Python's data. PyTorch would round that to a dtype before any operation is seen."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from .._array import Array, as_array, nested_array
from .._core import Formula
from .block import Block, Origin, set_origin
from .casts import converted, fitted, operand_for
from .complexes import pairs
from .native import Function, is_numeric, leaves_of, name_of, natively, places_of, storage_of
from .operations import naming
from .saving import follow_shadow
from .stores import REALS, Held, filled, handed_out, is_held, is_ours, read, read_data, read_in, store_of, write

_PLAIN = (int, float, complex, range, str, np.generic, type(None))


def _stand_in(data: Any) -> Any:
    """Something that PyTorch takes for data of that shape and kind."""
    if isinstance(data, np.ndarray):
        is_of_truths = data.size > 0 and all(isinstance(x, (bool, Formula)) for x in data.flat[:1])
        return np.zeros(data.shape, bool if is_of_truths else np.float32) if data.dtype == object else data
    if isinstance(data, Tensor):
        return torch.zeros_like(data) if is_held(data) else data
    if isinstance(data, (list, tuple)):
        return [_stand_in(part) for part in data]
    return data if isinstance(data, _PLAIN) else False if isinstance(data, Formula) else 0.0


def _complex_data(block: Block, data: Any) -> Array:
    def read_pairs(x: Any) -> Array:
        if isinstance(x, Tensor):
            return read_in(block, x) if x.is_complex() else pairs(read_in(block, x))
        is_complex = np.iscomplexobj(x) if isinstance(x, (np.ndarray, np.generic)) else isinstance(x, complex)
        return pairs(as_array(x.real), as_array(x.imag)) if is_complex else pairs(as_array(x))
    return nested_array(data, read_pairs)


def from_data(block: Block, function: Function, *args: Any, **kwargs: Any) -> Any:
    given = [kwargs.pop(key) for key in ("data", "obj") if key in kwargs]
    *before, data = (*args, *given)
    is_a_size = name_of(function) == "new" and (type(data) not in (list, tuple, np.ndarray) or len(args) == 1)
    if isinstance(data, Tensor) or is_a_size:
        return function(*before, data, **kwargs)

    with natively():
        blank = function(*before, _stand_in(data), **kwargs)
        if not storage_of(blank).resizable() and not (isinstance(data, np.ndarray) and data.dtype == object):
            return blank  # it shares the memory of an array or a buffer
        has_only_plain_data = all(isinstance(x, _PLAIN) or (isinstance(x, (Tensor, np.ndarray)) and x is _stand_in(x)
                                                            and not is_ours(x)) for x in leaves_of(data))
        if has_only_plain_data and not is_numeric(blank):
            set_origin(blank, block.origin)
            return blank
        with naming("tensor", block.numbers):
            if block.float_solver is not None:
                x = nested_array(data, lambda part: operand_for(block, part, blank))
            elif blank.is_complex():
                x = _complex_data(block, data)
            else:
                x = converted(read_data(block, data), torch.float64, blank.dtype)
            tensor = filled(torch.empty_like(blank), fitted(x, blank, block.numbers), block.origin)
    return handed_out(tensor, block.tensor_class).requires_grad_(blank.requires_grad)


def full(block: Block, function: Function, *args: Any, **kwargs: Any) -> Any:
    """PyTorch would turn a value that is a tensor or a Real into a double."""
    *before, value = (*args, *(kwargs.pop(key) for key in ("input", "size", "fill_value") if key in kwargs))
    if not is_ours(value) or value.dim() > 0:
        return function(*before, value, **kwargs)
    zero = False if value.dtype == torch.bool else 0.0 if is_numeric(value) else 0
    tensor = function(*before, zero, **kwargs)
    with torch.no_grad():
        return tensor.copy_(value)


def dense_for_sparse(block: Block, _: Function, indices: Any, values: Any, size: Any = None, **kwargs: Any) -> Any:
    places = torch.as_tensor(indices)
    values = from_data(block, torch.as_tensor, values, dtype=kwargs.get("dtype"))
    dense = values.new_zeros(size or [*(places.amax(1) + 1).tolist(), *values.shape[1:]])
    return dense.index_put(tuple(places), values, accumulate=True)


def set_data(block: Block, function: Function, tensor: Tensor, data: Tensor) -> None:
    """An ordinary tensor keeps its class, so it must get floats with which it also works outside the block."""
    if isinstance(tensor, block.tensor_class) or not is_held(data):
        function(tensor, data)
        return
    store = store_of(data)
    if isinstance(store, Held) and store.before_rounding is not None:
        x = Array(store.before_rounding, places_of(data))
    else:
        x = read(data)
    with natively():
        function(tensor, torch.zeros_like(data))
    set_origin(tensor, Origin(REALS, block.run))
    write(block, tensor, x)
    follow_shadow(tensor)
