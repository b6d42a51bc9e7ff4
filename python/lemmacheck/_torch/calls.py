"""The calls in which PyTorch would round a constant, or read a tensor's storage, before any operation is seen."""

import math
import sys
from contextlib import contextmanager
from typing import Any, Callable, Iterator

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves, tree_map, tree_map_only

from .._arithmetic import Unsupported, array_of
from .._array import as_array
from .._core import Arithmetic, Real
from .dispatch import Operations, aten
from .operations import Observer, fitted, observed
from .pointwise import trunc
from .tensors import (Block, NumberTensor, as_ordinary, constant_tensor, filled, is_numeric, is_ours, natively,
                      open_block, opened)

Function = Callable[..., Any]

# Each takes the block's operations, PyTorch's own function, and then the call's arguments.
_OWN_WAYS: dict[Function, Function] = {}


def _in_place_of(*functions: Function) -> Callable[[Function], Function]:
    def register(own_way: Function) -> Function:
        _OWN_WAYS.update(dict.fromkeys(functions, own_way))
        return own_way
    return register


def call_with_reals(function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
    args, kwargs = tree_map_only(Real, lambda x: constant_tensor(as_array(x)), (args, kwargs))
    return function(*args, **kwargs)


@_in_place_of(F.scaled_dot_product_attention)
def _attention(operations: Operations, _: Function, query: Tensor, key: Tensor, value: Tensor,
               attn_mask: Tensor | None = None, *args: Any, **kwargs: Any) -> Any:
    if attn_mask is not None and attn_mask.dtype == torch.bool:
        attn_mask = torch.where(attn_mask, 0.0, -math.inf).to(query.dtype)
    return operations.computed(aten.scaled_dot_product_attention.default, (query, key, value, attn_mask, *args), kwargs)


@_in_place_of(F.rms_norm, torch.rms_norm)
def _rms_norm(operations: Operations, _: Function, input: Tensor, normalized_shape: Any, weight: Tensor | None = None,
              eps: float | None = None) -> Any:
    epsilon = torch.finfo(torch.promote_types(input.dtype, torch.float32)).eps if eps is None else eps
    return operations.computed(aten.rms_norm.default, (input, normalized_shape, weight, epsilon), {})


def _stand_in(data: Any) -> Any:
    """Something that PyTorch takes for data of that shape and kind."""
    if isinstance(data, np.ndarray) and data.dtype == object:
        return np.zeros(data.shape, np.float32)
    if isinstance(data, NumberTensor):
        return torch.zeros_like(data)
    return data if isinstance(data, (int, float, complex, range, str, Tensor, np.ndarray, np.generic)) else 0.0


@_in_place_of(torch.tensor, torch.as_tensor, torch.asarray, Tensor.new_tensor)
def _from_data(operations: Operations, function: Function, *args: Any, **kwargs: Any) -> Any:
    *before, data = (*args, *(kwargs.pop(key) for key in ("data", "obj") if key in kwargs))
    may_share = function in (torch.as_tensor, torch.asarray) and not kwargs
    if isinstance(data, Tensor) or (may_share and isinstance(data, np.ndarray) and data.dtype != object):
        return function(*before, data, **kwargs)

    with natively():
        stand_in = tree_map(_stand_in, data)
        blank = function(*before, stand_in, **kwargs).detach().clone()
    is_plain = not any(is_ours(x) or x is not y for x, y in zip(tree_leaves(data), tree_leaves(stand_in)))
    if blank.is_complex() or (is_plain and not is_numeric(blank)):
        return blank
    with natively(), observed("tensor", operations.numbers, operations.observer) as results:
        x = array_of(data)
        if not is_numeric(blank):
            x = x.is_nonzero() if blank.dtype == torch.bool else trunc(x)
        results.append(fitted(x, blank, operations.numbers))
    return filled(blank, results[0], operations.numbers).requires_grad_(kwargs.get("requires_grad", False))


@_in_place_of(torch.full, torch.full_like, Tensor.new_full)
def _full(_: Operations, function: Function, *args: Any, **kwargs: Any) -> Any:
    if not args or not isinstance(args[-1], (Real, NumberTensor)):
        return call_with_reals(function, args, kwargs)
    value = constant_tensor(as_array(args[-1])) if isinstance(args[-1], Real) else args[-1]
    return function(*args[:-1], 0.0 if is_numeric(value) else 0, **kwargs).copy_(value)


@_in_place_of(torch.sparse_coo_tensor)
def _as_dense(operations: Operations, _: Function, indices: Any, values: Any, size: Any = None, **kwargs: Any) -> Any:
    places = torch.as_tensor(indices)
    values = _from_data(operations, torch.as_tensor, values, dtype=kwargs.get("dtype"))
    dense = values.new_zeros(size or [*(places.amax(1) + 1).tolist(), *values.shape[1:]])
    return dense.index_put(tuple(places), values, accumulate=True)


@_in_place_of(Tensor.__getitem__)
def _get_item(_: Operations, function: Function, tensor: Tensor, key: Any) -> Any:
    """PyTorch would ask for the value of an index that is one unknown."""
    def is_one_unknown(index: Any) -> bool:
        return isinstance(index, NumberTensor) and index.dim() == 0 and index.dtype != torch.bool

    if not any(map(is_one_unknown, tree_leaves(key))):
        return function(tensor, key)
    with natively():
        shape = torch.empty(tensor.shape)[tree_map(lambda x: 0 if is_one_unknown(x) else x, key)].shape
    return function(tensor, tree_map(lambda x: x[None] if is_one_unknown(x) else x, key)).reshape(shape)


@_in_place_of(Tensor.__setitem__)
def _set_item(operations: Operations, function: Function, tensor: Tensor, key: Any, value: Any) -> None:
    if tensor.is_floating_point() and not isinstance(value, Tensor):
        value = _from_data(operations, Tensor.new_tensor, tensor, value)
    function(tensor, key, value)


@_in_place_of(getattr(Tensor.data, "__set__"))
def _set_data(_: Operations, function: Function, tensor: Tensor, data: Tensor) -> None:
    """The tensor keeps its class, so the data must suit that."""
    if isinstance(tensor, NumberTensor) != isinstance(data, NumberTensor):
        data = as_ordinary(data) if isinstance(data, NumberTensor) else data.clone()
    function(tensor, data)


@_in_place_of(Tensor.__deepcopy__)
def _deep_copy(_: Operations, function: Function, tensor: Tensor, memo: Any) -> Tensor:
    return tensor.detach().clone().requires_grad_(tensor.requires_grad)


@_in_place_of(F.one_hot)
def _one_hot(_: Operations, function: Function, tensor: Tensor, num_classes: int = -1) -> Any:
    """Under a mode, PyTorch's own does not check the classes."""
    array_of(tensor).dense().require_indices(num_classes if num_classes >= 0 else sys.maxsize)
    return function(tensor, num_classes)


@_in_place_of(torch.tensor_split, Tensor.tensor_split)
def _split(_: Operations, function: Function, tensor: Tensor, *args: Any, **kwargs: Any) -> Any:
    args, kwargs = tree_map_only(NumberTensor, NumberTensor.tolist, (args, kwargs))
    return function(tensor, *args, **kwargs)


@_in_place_of(Tensor.__array_wrap__)
def _from_numpys_floats(*args: Any, **kwargs: Any) -> None:
    raise Unsupported("NumPy would compute this in floats: convert the array with torch.tensor first")


class _Calls(TorchFunctionMode):
    def __init__(self, operations: Operations) -> None:
        super().__init__()
        self.operations = operations

    def __torch_function__(self, function: Function, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function in _OWN_WAYS:
            return _OWN_WAYS[function](self.operations, function, *args, **kwargs or {})
        return call_with_reals(function, args, kwargs or {}) if Real in types else function(*args, **kwargs or {})


@contextmanager
def computing_in(numbers: Arithmetic, observer: Observer | None = None, is_a_proof: bool = False) -> Iterator[None]:
    operations, outer = Operations(numbers, observer), open_block.get()
    with opened(Block(numbers, is_a_proof or (outer is not None and outer.is_a_proof))), operations, _Calls(operations):
        yield
