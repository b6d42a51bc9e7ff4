"""The calls in which PyTorch would round a constant to a float before any operation is seen."""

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
from .operations import Observer, observed
from .tensors import (Block, NumberTensor, as_ordinary, constant_tensor, filled, is_numeric, is_ours, natively,
                      open_block, opened)

_FILLING: tuple[Callable[..., Any], ...] = (torch.full, torch.full_like, Tensor.new_full)
_SET_DATA = getattr(Tensor.data, "__set__")


def call_with_reals(function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
    args, kwargs = tree_map_only(Real, lambda x: constant_tensor(as_array(x)), (args, kwargs))
    return function(*args, **kwargs)


def _attention_arguments(query: Tensor, key: Tensor, value: Tensor, attn_mask: Tensor | None = None,
                         *args: Any, **kwargs: Any) -> tuple[Any, dict[str, Any]]:
    if attn_mask is not None and attn_mask.dtype == torch.bool:
        attn_mask = torch.where(attn_mask, 0.0, -math.inf).to(query.dtype)
    return (query, key, value, attn_mask, *args), kwargs


def _rms_arguments(input: Tensor, normalized_shape: Any, weight: Tensor | None = None,
                   eps: float | None = None) -> tuple[Any, dict[str, Any]]:
    usual_epsilon = torch.finfo(torch.promote_types(input.dtype, torch.float32)).eps
    return (input, normalized_shape, weight, usual_epsilon if eps is None else eps), {}


def _stand_in(data: Any) -> Any:
    """Something that PyTorch takes for data of that shape and kind."""
    if isinstance(data, np.ndarray) and data.dtype == object:
        return np.zeros(data.shape, np.float32)
    is_native = isinstance(data, (int, float, complex, range, str, Tensor, np.ndarray, np.generic))
    return data if is_native else 0.0


def _is_one_unknown(index: Any) -> bool:
    return isinstance(index, NumberTensor) and index.dim() == 0 and index.dtype != torch.bool


def _at_one_unknown(tensor: Tensor, key: Any) -> Tensor:
    """PyTorch would ask for the index's value."""
    with natively():
        shape = torch.empty(tensor.shape)[tree_map(lambda x: 0 if _is_one_unknown(x) else x, key)].shape
    return tensor[tree_map(lambda x: x[None] if _is_one_unknown(x) else x, key)].reshape(shape)


class _Calls(TorchFunctionMode):
    def __init__(self, operations: Operations) -> None:
        super().__init__()
        self.operations = operations

    def __torch_function__(self, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        if function is F.scaled_dot_product_attention:
            return self.operations.computed(aten.scaled_dot_product_attention.default,
                                            *_attention_arguments(*args, **kwargs))
        if function in (F.rms_norm, torch.rms_norm):
            return self.operations.computed(aten.rms_norm.default, *_rms_arguments(*args, **kwargs))
        if function in (torch.tensor, torch.as_tensor, torch.asarray, Tensor.new_tensor):
            args = (*args, *(kwargs.pop(key) for key in ("data", "obj") if key in kwargs))
            is_shared = function is not torch.tensor and not kwargs and getattr(args[-1], "dtype", object) != object
            if not isinstance(args[-1], Tensor) and not (is_shared and function is not Tensor.new_tensor):
                return self.from_data(function, args, kwargs)
        if function in _FILLING and isinstance(args[-1], (Real, NumberTensor)):
            return call_with_reals(Tensor.copy_, (function(*args[:-1], 0.0, **kwargs), args[-1]), {})
        if function is Tensor.__getitem__ and any(map(_is_one_unknown, tree_leaves(args[1]))):
            return _at_one_unknown(*args)
        if function is F.one_hot and isinstance(args[0], Tensor):  # which checks nothing under a mode
            classes = args[1] if len(args) > 1 else kwargs.get("num_classes", -1)
            array_of(args[0]).dense().require_indices(classes if classes >= 0 else sys.maxsize)
        if function is Tensor.__array_wrap__:
            raise Unsupported("NumPy would compute this in floats: convert the array with torch.tensor first")
        if function in (torch.tensor_split, Tensor.tensor_split):  # which reads the places from their storage
            places, kwargs = tree_map_only(NumberTensor, NumberTensor.tolist, (args[1:], kwargs))
            args = (args[0], *places)
        if function is Tensor.__setitem__ and args[0].is_floating_point() and not isinstance(args[2], Tensor):
            args = (*args[:2], self.from_data(Tensor.new_tensor, (args[0], args[2]), {}))
        if function is torch.sparse_coo_tensor:
            return self.as_dense(*args, **kwargs)
        if function is Tensor.__deepcopy__:
            return args[0].detach().clone().requires_grad_(args[0].requires_grad)
        if function == _SET_DATA and isinstance(args[0], NumberTensor) != isinstance(args[1], NumberTensor):
            args = (args[0], as_ordinary(args[1]) if isinstance(args[1], NumberTensor) else args[1].clone())
        return call_with_reals(function, args, kwargs) if Real in types else function(*args, **kwargs)

    def from_data(self, function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Tensor:
        *before, data = args
        stand_in = tree_map(_stand_in, data)
        with natively():
            plain_data = tree_map_only(NumberTensor, torch.zeros_like, stand_in)
            blank: Tensor = function(*before, plain_data, **kwargs).detach().clone()
        if blank.is_complex():
            return blank
        is_exact = not any(is_ours(x) or x is not y for x, y in zip(tree_leaves(data), tree_leaves(stand_in)))
        if not is_numeric(blank) and is_exact:
            return blank
        numbers = self.operations.numbers
        with natively():
            floating = blank if is_numeric(blank) else blank.double()
        with observed("tensor", numbers, self.operations.observer) as results:
            results.append(array_of(data).rounded(numbers).tagged(numbers))
        result = filled(floating, results[0], numbers).to(blank.dtype)
        return result.requires_grad_(kwargs.get("requires_grad", False))

    def as_dense(self, indices: Any, values: Any, size: Any = None, **kwargs: Any) -> Tensor:
        if not isinstance(values, Tensor):
            values = self.from_data(torch.tensor, [values], {"dtype": kwargs.get("dtype")})
        places = torch.as_tensor(indices)
        dense = values.new_zeros(size or [*(places.amax(1) + 1).tolist(), *values.shape[1:]])
        for place, value in zip(places.T.tolist(), values):
            dense[tuple(place)] += value
        return dense  # type: ignore[no-any-return]


@contextmanager
def computing_in(numbers: Arithmetic, observer: Observer | None = None, is_a_proof: bool = False) -> Iterator[None]:
    operations, outer = Operations(numbers, observer), open_block.get()
    with opened(Block(numbers, is_a_proof or (outer is not None and outer.is_a_proof))), operations, _Calls(operations):
        yield
