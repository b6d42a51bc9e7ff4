"""Catches each call of PyTorch's Python functions in an arithmetic of ours.

Most go straight on to ATen's operations. The others would round a constant, or read a tensor's bytes, before that.
"""

import sys
from contextlib import contextmanager
from typing import Any, Iterator

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode

from .._array import as_array
from .._comparisons import COMPARISON_OPERATORS, note_comparison
from .._core import Real
from .._refusals import Unsupported
from . import composites, constructors, indexing
from .block import Block, open_block
from .constants import Call
from .dispatch import Operations
from .exits import EXITS
from .moves import has_unknowns
from .native import (Function, has_foreign_class, leaves_of, mapped, mapped_tensors, name_of, natively,
                     refuse_gradients, tensors_in)
from .pointwise import COMPARISONS
from .saving import deep_copy
from .stores import as_bytes, constant_tensor, is_held, is_ours, read, store_of

_COMPARISONS = {*COMPARISON_OPERATORS, *COMPARISONS}


def _one_hot(_: Block, function: Function, tensor: Tensor, num_classes: int = -1) -> Any:
    """Under a mode, PyTorch's own does not check the classes."""
    if not has_unknowns(tensor):
        with natively():
            function(as_bytes(read(tensor), tensor.dtype), num_classes)
    read(tensor).dense().require_indices(num_classes if num_classes >= 0 else sys.maxsize)
    return function(tensor, num_classes)


def _split(_: Block, function: Function, tensor: Tensor, *args: Any, **kwargs: Any) -> Any:
    """PyTorch reads the bytes of the places."""
    args, kwargs = mapped_tensors(lambda x: as_bytes(read(x), x.dtype) if is_held(x) else x, (args, kwargs))
    return function(tensor, *args, **kwargs)


def _deep_copy(_: Block, function: Function, tensor: Tensor, memo: Any) -> Any:
    if store_of(tensor) is not None:
        return deep_copy(tensor, memo)
    with natively():
        return function(tensor, memo)


def _from_numpys_floats(*args: Any, **kwargs: Any) -> None:
    raise Unsupported("NumPy would compute this in floats: use PyTorch's own function, or lemmacheck.values")


# Each takes the block, PyTorch's own function, and then the call's arguments.
_OWN_WAYS: dict[str, Function] = {
    **dict.fromkeys(["tensor", "as_tensor", "asarray", "new_tensor", "new"], constructors.from_data),
    **dict.fromkeys(["full", "full_like", "new_full"], constructors.full),
    "sparse_coo_tensor": constructors.dense_for_sparse,
    "data=": constructors.set_data,
    "data": lambda _, function, tensor: tensor.detach(),  # PyTorch counts no write through its own
    "__getitem__": indexing.get_item,
    "__setitem__": indexing.set_item,
    "scaled_dot_product_attention": composites.attention,
    "rms_norm": composites.rms_norm,
    "cross_entropy": composites.cross_entropy,
    **dict.fromkeys(["selu", "selu_"], composites.selu),
    **dict.fromkeys(["dropout", "dropout_", "dropout1d", "dropout2d", "dropout3d"], composites.dropout),
    "one_hot": _one_hot,
    "tensor_split": _split,
    "__deepcopy__": _deep_copy,
    "__array_wrap__": _from_numpys_floats,
}


class Calls(TorchFunctionMode):
    def __init__(self, operations: Operations) -> None:
        super().__init__()
        self.operations, self.block = operations, operations.block

    def __torch_function__(self, function: Function, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if open_block.get() is not self.block:
            return function(*args, **kwargs or {})
        if has_foreign_class(types, self.block.tensor_class):
            return NotImplemented
        return self.call(function, args, kwargs or {})

    def call(self, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        name = name_of(function)
        refuse_gradients(function)
        if torch._C._is_tracing():
            raise Unsupported("lemmacheck cannot run torch.jit.trace, which would keep constants as floats")
        if name == "multi_head_attention_forward":
            with self:
                return composites.exact_multi_head_attention()(*args, **kwargs)
        with torch._C.DisableTorchFunctionSubclass():
            if name in EXITS and is_ours(args[0]) and not args[0].is_meta:
                return EXITS[name](self.block, *args, **kwargs)
            own_way = _OWN_WAYS.get(name)
            if own_way is not constructors.from_data and any(isinstance(x, Real) for x in leaves_of((args, kwargs))):
                args, kwargs = mapped(self._as_tensor, (args, kwargs))
            if name in _COMPARISONS:
                note_comparison(tensors_in((args, kwargs)), read)
            outer, self.operations.call = self.operations.call, Call(function, (args, kwargs))
            try:
                return function(*args, **kwargs) if own_way is None else own_way(self.block, function, *args, **kwargs)
            finally:
                self.operations.call = outer

    def _as_tensor(self, x: Any) -> Any:
        return constant_tensor(as_array(x), None, self.block.tensor_class) if isinstance(x, Real) else x


@contextmanager
def exact_modes(block: Block) -> Iterator[Calls]:
    with Operations(block) as operations, Calls(operations) as calls:
        yield calls
