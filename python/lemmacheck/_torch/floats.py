"""A block of floats. PyTorch's own kernels compute it, so its bits are those of `model.to(dtype)`.

We only cast what goes in, and watch what comes out.
"""

from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from .._core import Real, Undefined
from .._refusals import nearest_float
from .block import Origin, open_block, origin_of, set_origin
from .float_faults import require_a_value
from .native import (UNINITIALISED, Function, has_foreign_class, has_tag, is_numeric, leaves_of, mapped,
                     mapped_tensors, name_of, natively, refuse_gradients, storage_of, targets_of, tensors_in)
from .stores import is_held, save_for_roll_back
from .twins import Twins

CASTS = {"to", "type", "type_as", "float", "double", "half", "bfloat16", "cfloat", "cdouble"}
# These are about the tensor, and not about its elements or their dtype.
_ON_THE_ORIGINAL = {"shape", "size", "dim", "ndim", "numel", "__len__", "device", "layout", "is_meta", "is_nested",
                    "is_sparse", "requires_grad", "requires_grad_", "is_leaf", "grad", "grad_fn", "_version", "_base",
                    "__hash__", "register_hook", "_has_compatible_shallow_copy_type", "is_floating_point"}
_DRAWS = {"rand", "randn", "normal", "rand_like", "randn_like", "uniform_", "normal_", "exponential_",
          "kaiming_uniform_"}


class FloatCalls(TorchFunctionMode):
    def __init__(self, twins: Twins) -> None:
        """If the twins have no dtype, this is ordinary PyTorch, which can only also read our numbers."""
        super().__init__()
        self.twins, self.block, self.dtype = twins, twins.block, twins.dtype

    def __torch_function__(self, function: Function, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs, name = kwargs or {}, name_of(function)
        if open_block.get() is not self.block:
            return function(*args, **kwargs)
        if has_foreign_class(types, self.block.tensor_class):
            return NotImplemented
        refuse_gradients(function)
        with torch._C.DisableTorchFunctionSubclass():
            if name == "data=":
                return self._set_data(function, *args)
            if name == "__deepcopy__":
                return self._deep_copy(function, *args)
            if name in _ON_THE_ORIGINAL or name.endswith("=") or has_tag(name, torch.Tag.inplace_view):
                with natively():
                    return function(*args, **kwargs)
            try:
                return self._call(name, Tensor.detach if name == "data" else function, args, kwargs)
            except Undefined as error:
                raise Undefined(f"{name.strip('_')} has no value in {self.block.numbers.name}: {error}") from None

    def converted(self, data: Any) -> Any:
        """The arguments of a call, as PyTorch gets them. One tensor that is given twice stays one tensor."""
        with natively():
            return mapped(partial(self._converted_part, {}), data)

    def _converted_part(self, seen: dict[int, Tensor], x: Any) -> Any:
        """Converts one argument. As a recursive closure, it would keep the tensors alive until a garbage collection."""
        if isinstance(x, Tensor):
            return seen[id(x)] if id(x) in seen else seen.setdefault(id(x), self.twins.of(x))
        if isinstance(x, np.ndarray) and x.dtype == object:
            return mapped(partial(self._converted_part, seen), x.tolist())
        return nearest_float(Real(x)) if isinstance(x, (Real, Fraction, Decimal)) else x

    def _call(self, name: str, function: Function, given_args: Any, given_kwargs: dict[str, Any]) -> Any:
        args, kwargs = self.converted((given_args, given_kwargs))
        given_targets, targets = targets_of(name, given_args, given_kwargs), targets_of(name, args, kwargs)
        with natively():
            for target in targets:
                save_for_roll_back(self.block, target)
            inputs = mapped_tensors(lambda x: x.clone() if any(x is each for each in targets) else x, (args, kwargs))
        try:
            results = self._computed(name, function, args, kwargs)
        except TypeError:
            if not any(isinstance(x, Real) for x in given_args):
                raise
            # This function takes only tensors.
            dtype = next((x.dtype for x in tensors_in(args) if x.is_floating_point()), self.dtype)
            args = [torch.tensor(x, dtype=dtype) if isinstance(given, Real) else x
                    for x, given in zip(args, given_args)]
            results = function(*args, **kwargs)

        with natively(), torch.no_grad():
            made = self._adopt(tensors_in(results), tensors_in((args, kwargs)))
            if name in UNINITIALISED:
                results.zero_()  # so that no NaN or infinity seems to go into the next operation
            for result in (targets or made)[:1] if self.dtype is not None else []:
                require_a_value(function, inputs[0], {key: x for key, x in inputs[1].items() if key != "out"}, result)
            for tensor in tensors_in((args, kwargs)):
                self.twins.after_a_call_on(tensor)
            for given, target in zip(given_targets, targets):
                if given.shape != target.shape:
                    given.resize_(target.shape).copy_(target)
        originals = {id(target): given for given, target in zip(given_targets, targets)}
        return mapped_tensors(lambda x: originals.get(id(x), x), results)

    def _adopt(self, results: list[Tensor], arguments: list[Tensor]) -> list[Tensor]:
        """Marks the results that have new memory as the block's own, which are never cast, and returns them."""
        shared = [storage_of(x) for x in arguments]
        made = [x for x in results if (storage := storage_of(x)) is not None and storage.resizable()
                and not any(storage is each for each in shared)]
        source = next((x for x in arguments if x.is_floating_point()), None)
        inherited = None if source is None else origin_of(source)
        for result in made:
            if origin_of(result) is None:
                has_its_dtype = inherited is not None and source is not None and result.dtype == source.dtype
                dtype = inherited.dtype if inherited is not None and has_its_dtype else None
                set_origin(result, replace(self.block.origin_after(arguments), dtype=dtype))
        return made

    def _computed(self, name: str, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        """Outside a module's `forward`, a new tensor is an input or a weight, so it gets the block's dtype."""
        leaves = leaves_of((args, kwargs))
        has_a_dtype = name in CASTS or any(isinstance(x, torch.dtype) or x is float for x in leaves)
        numeric = [x for x in leaves if isinstance(x, Tensor) and is_numeric(x)]
        if self.dtype is None or has_a_dtype or (numeric and name not in _DRAWS):
            return function(*args, **kwargs)
        if name in _DRAWS:
            if self.twins.running_modules():
                return function(*args, **kwargs)
            return self._drawn(name, function, args, kwargs)
        result = function(*args, **kwargs)
        is_from_an_array = any(isinstance(x, np.ndarray) for x in leaves)
        if not isinstance(result, Tensor) or not result.is_floating_point() or self.twins.running_modules():
            return result
        if is_from_an_array and not storage_of(result).resizable():
            return result
        if result.dtype == self.dtype or (result.dtype != torch.get_default_dtype() and not is_from_an_array):
            return result

        if name == "where":
            again = function(*mapped(lambda x: x if isinstance(x, Tensor) and x.dtype == torch.bool
                                     else torch.as_tensor(x, dtype=self.dtype), args), **kwargs)
        elif any(isinstance(x, Tensor) for x in args):
            again = function(*mapped_tensors(lambda x: x.to(self.dtype), args), **kwargs)
        else:
            again = function(*args, **kwargs | {"dtype": self.dtype})
        set_origin(again, Origin(self.block.numbers, self.block.run, result.dtype))
        return again

    def _drawn(self, name: str, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        """It draws what it would outside the block, and rounds that. So every arithmetic gets the same numbers."""
        def uncast(x: Tensor) -> Tensor:
            origin = origin_of(x)
            return x.detach().to(origin.dtype) if origin is not None and origin.dtype is not None else x

        tensors, targets = tensors_in((args, kwargs)), targets_of(name, args, kwargs)
        drawn = function(*mapped_tensors(uncast, args), **mapped_tensors(uncast, kwargs))
        if targets:
            targets[0].detach().copy_(drawn.detach())
            return targets[0]
        rounded = drawn.detach().to(tensors[0].dtype if tensors else self.dtype).requires_grad_(drawn.requires_grad)
        set_origin(rounded, Origin(self.block.numbers, self.block.run, drawn.dtype))
        return rounded

    def _set_data(self, function: Function, tensor: Tensor, data: Tensor) -> None:
        """`model.float()` and the like cast the weights themselves, and not what the block has rounded them to."""
        with natively():
            twin, data = self.twins.of(tensor), self.twins.of(data)
            is_a_cast = twin.shape == data.shape and not is_held(tensor) and torch.equal(twin.to(data.dtype), data)
            if is_a_cast and twin is not tensor:
                data = tensor.detach().to(data.dtype, copy=True)
                set_origin(data, self.block.origin)
            function(tensor, data)

    def _deep_copy(self, function: Function, tensor: Tensor, memo: Any) -> Any:
        with natively():
            copied, origin = function(tensor, memo), origin_of(tensor)
        if origin is not None:
            set_origin(copied, origin)
        return copied
