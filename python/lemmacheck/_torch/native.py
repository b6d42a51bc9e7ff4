"""Ordinary PyTorch, below every mode of ours: its tensors' layouts, and the arguments of its calls."""

from functools import cache
from typing import Any, Callable

import numpy as np
import torch
from torch import Tensor

from .._array import Indices
from .._core import Real
from .._refusals import Unsupported

Function = Callable[..., Any]
aten = torch.ops.aten

UNINITIALISED = {"empty", "empty_like", "empty_strided", "empty_permuted", "new_empty", "new_empty_strided"}
_IN_PLACE_OPERATORS = {f"__i{name}__"
                       for name in "add sub mul div truediv floordiv mod pow and or xor lshift rshift".split()}


class natively:
    """Turns every mode off. Each operation enters it some thirty times, and a class is faster than a generator."""

    def __enter__(self) -> None:
        self._guards: list[Any] = [torch._C._DisableTorchDispatch(), torch._C.DisableTorchFunction()]
        for guard in self._guards:
            guard.__enter__()

    def __exit__(self, *exception: Any) -> None:
        for guard in reversed(self._guards):
            guard.__exit__(*exception)


def is_numeric(tensor: Tensor) -> bool:
    """Whether its elements are numbers of an arithmetic, and not integers or truths."""
    with torch._C.DisableTorchFunction():
        return tensor.is_floating_point() or tensor.is_complex()


def storage_of(tensor: Tensor) -> Any:
    """A sparse tensor has none."""
    with torch._C.DisableTorchFunction():
        return tensor.untyped_storage() if tensor.layout == torch.strided else None


def over(storage: Any, dtype: torch.dtype, *layout: Any) -> Tensor:
    """An ordinary tensor on that storage, with that offset, shape and strides, or else with all its elements."""
    with natively():
        return torch.empty(0, dtype=dtype).set_(storage, *layout)


def storage_like(tensor: Tensor) -> Any:
    """A new, uninitialised storage of the same size as the tensor's."""
    with natively():
        return torch.empty(storage_of(tensor).nbytes(), dtype=torch.uint8).untyped_storage()


def layout_of(tensor: Tensor) -> tuple[Any, ...]:
    with natively():
        return tensor.storage_offset(), tuple(tensor.shape), tensor.stride()


def shape_in_reals(tensor: Tensor) -> list[int]:
    """The shape of its array. That of a complex tensor has a last axis for the real and imaginary parts."""
    return [*tensor.shape, 2] if tensor.is_complex() else [*tensor.shape]


def copy_into(target: Tensor, source: Tensor) -> None:
    """Unlike `copy_`, it also takes a target that is expanded, and so repeats its elements along an axis."""
    once = tuple(slice(1) if stride == 0 else slice(None) for stride in target.stride())
    target[once].copy_(source[once])


def with_sign_flags_of(tensor: Tensor, view: Tensor) -> Tensor:
    """PyTorch negates and conjugates a tensor by flags. This sets the tensor's flags on the view."""
    view = view.conj() if tensor.is_conj() else view
    return torch._neg_view(view) if tensor.is_neg() else view


def whole_of(tensor: Tensor) -> Tensor:
    """All the elements of its storage in a row. A complex number is two of them."""
    with natively():
        return over(storage_of(tensor), tensor.dtype.to_real())


def places_of(tensor: Tensor) -> Indices:
    """The index of each of its elements in `whole_of(tensor)`. The result has the shape `shape_in_reals(tensor)`."""
    with natively():
        start = int(tensor.storage_offset())
        if tensor.is_contiguous():
            places = np.arange(start, start + tensor.numel()).reshape(tensor.shape)
        else:
            places = np.array(start)
            for size, stride in zip(tensor.shape, tensor.stride()):
                places = places[..., None] + stride * np.arange(size)
        return 2 * places[..., None] + np.arange(2) if tensor.is_complex() else places


def mapped(function: Function, data: Any) -> Any:
    """Applies the function to each part of the data that is not a list, a tuple or a dict."""
    if type(data) in (list, tuple):
        return type(data)([mapped(function, part) for part in data])
    if type(data) is dict:
        return {key: mapped(function, value) for key, value in data.items()}
    return function(data)


def mapped_tensors(function: Function, data: Any) -> Any:
    return mapped(lambda x: function(x) if isinstance(x, Tensor) else x, data)


def leaves_of(data: Any) -> list[Any]:
    if not isinstance(data, (list, tuple, dict)):
        return [data]
    return [leaf for part in (data.values() if isinstance(data, dict) else data) for leaf in leaves_of(part)]


def tensors_in(data: Any) -> list[Tensor]:
    return [x for x in leaves_of(data) if isinstance(x, Tensor)]


def name_of(function: Any) -> str:
    """Names an ATen operation, a function or a method. The property `data` gives "data", and its setter "data="."""
    name: str = getattr(getattr(function, "overloadpacket", function), "__name__", "")
    if name not in ("__get__", "__set__"):
        return name
    attribute = getattr(function.__self__, "fget", function.__self__).__name__
    return f"{attribute}=" if name == "__set__" else str(attribute)


def arguments_by_name(operation: Any, args: Any, kwargs: dict[str, Any]) -> dict[str, Any]:
    """Names the arguments of a call to an ATen operation. Those that are left at their defaults may be missing."""
    return dict(zip((each.name for each in operation._schema.arguments), args)) | kwargs


def written_arguments(operation: Any, args: Any, kwargs: dict[str, Any]) -> list[Tensor]:
    """The tensors that a call to an ATen operation writes to."""
    by_name, schema = arguments_by_name(operation, args, kwargs), operation._schema.arguments
    return tensors_in([by_name.get(each.name) for each in schema if each.alias_info and each.alias_info.is_write])


@cache
def overloads_of(name: str) -> list[Any]:
    """The ATen operations of that name."""
    packet: Any = getattr(aten, name, None)
    return [getattr(packet, each) for each in packet.overloads()] if hasattr(packet, "overloads") else []


@cache
def has_tag(name: str, tag: torch.Tag) -> bool:
    return any(tag in overload.tags for overload in overloads_of(name))


def targets_of(name: str, args: Any, kwargs: dict[str, Any]) -> list[Tensor]:
    """What a call of one of PyTorch's Python functions writes to."""
    is_in_place = (name.endswith("_") and not name.endswith("__")) or name in _IN_PLACE_OPERATORS
    if is_in_place or name == "__setitem__" or kwargs.get("inplace"):
        return tensors_in(args[:1] or kwargs.get("tensor"))
    return tensors_in(kwargs.get("out"))


def _has_own_functions(cls: Any) -> bool:
    handler = cls.__torch_function__
    inherited = getattr(Tensor.__torch_function__, "__func__"), torch._C._disabled_torch_function_impl
    return getattr(handler, "__func__", handler) not in inherited


def has_foreign_class(types: Any, own_class: type[Tensor]) -> bool:
    """Whether an argument, such as a causal mask object, has its own meaning for PyTorch's functions."""
    are_consulted = torch._C._is_torch_function_enabled()
    return are_consulted and any(each not in (own_class, Real) and _has_own_functions(each) for each in types)


def refuse_gradients(function: Function) -> None:
    if function in (Tensor.backward, torch.autograd.backward, torch.autograd.grad):
        raise Unsupported("lemmacheck computes no gradient")
