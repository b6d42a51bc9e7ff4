"""Pickles and deep copies of tensors, with their exact numbers. Views of one storage stay views of one storage.

Users store the pickles, so the functions that load them keep their names and read every earlier version.
"""

import copy
from functools import cache, wraps
from multiprocessing.reduction import ForkingPickler
from typing import Any
from weakref import ref

import torch
from torch import Tensor, nn

from .._array import Array
from .._core import Arithmetic, Flat
from .._refusals import Unsupported
from .._stored import VERSION, check_version
from .block import Block, Origin, open_block, origin_of
from .native import Function, layout_of, natively, over, storage_of
from .stores import REALS, Chosen, Shadow, as_bytes, hold, is_held, read, store_of, write


def _storage_with(x: Array, dtype: torch.dtype, origin: Origin | None) -> Tensor:
    """All the elements of a new storage. With no origin it is an ordinary one, with the nearest floats."""
    with natively():
        if origin is not None:
            return hold(torch.empty(x.shape, dtype=dtype), x, origin)
        whole = as_bytes(x, dtype)
        storage_of(whole).lemmacheck_store = Shadow(x.dense(), whole.double().numpy().copy())
        return whole


def load_storage(version: int, formulas: Any, dtype: torch.dtype, arithmetic: str | None) -> Tensor:
    check_version(version)
    origin = None if arithmetic is None else Origin(Arithmetic(arithmetic))
    return _storage_with(Array.of(Flat.of_formulas(formulas), [-1]), dtype, origin)


def load_tensor(version: int, whole: Tensor, tensor_class: type[Tensor], dtype: torch.dtype, layout: Any,
                requires_grad: bool, attributes: dict[str, Any]) -> Tensor:
    check_version(version)
    with natively():
        tensor = over(storage_of(whole), dtype, *layout)
        tensor = Tensor._make_subclass(tensor_class, tensor, requires_grad)
    vars(tensor).update(attributes)
    if isinstance(store := store_of(tensor), Shadow):
        store.watch(tensor)
        follow_shadow(tensor)
    return tensor


class _Contents:
    """Stands for a storage in a pickle or a copy. Each storage has one, so it is written once."""

    def __init__(self, tensor: Tensor) -> None:
        self.storage, self.dtype = ref(storage_of(tensor)), tensor.dtype.to_real()

    def _numbers(self) -> tuple[Array, Origin | None]:
        whole = over(self.storage(), self.dtype)
        return read(whole).copied(), origin_of(whole) if is_held(whole) else None

    def __reduce__(self) -> tuple[Any, ...]:
        x, origin = self._numbers()
        name = None if origin is None else origin.numbers.name
        return load_storage, (VERSION, x.flat.formulas(), self.dtype, name)

    def __deepcopy__(self, memo: Any) -> Tensor:
        (x, origin), block = self._numbers(), open_block.get()
        if block is not None and block.run is not None and origin is not None:
            block.admit(over(self.storage(), self.dtype))
            origin = block.origin
        return _storage_with(x, self.dtype, origin)


def reduce_tensor(tensor: Tensor) -> tuple[Any, ...]:
    with natively():
        if tensor.is_conj() or tensor.is_neg() or isinstance(store_of(tensor), Chosen):
            raise Unsupported("lemmacheck cannot pickle or deep-copy a conjugated view, or one at an unknown index: "
                              "clone it first")
        contents = vars(storage_of(tensor)).setdefault("lemmacheck_contents", _Contents(tensor))
        return load_tensor, (VERSION, contents, type(tensor), tensor.dtype, layout_of(tensor), tensor.requires_grad,
                             dict(vars(tensor)))


def deep_copy(tensor: Tensor, memo: dict[int, Any]) -> Tensor:
    load, arguments = reduce_tensor(tensor)
    copied: Tensor = load(*copy.deepcopy(arguments, memo))
    return copied


def _has_shadow(tensor: Any) -> bool:
    return isinstance(tensor, Tensor) and isinstance(store_of(tensor), Shadow)


def _for_shadows(original: Function, own: Function) -> Function:
    @wraps(original)
    def method(tensor: Tensor, *args: Any) -> Any:
        return (own if _has_shadow(tensor) else original)(tensor, *args)
    return method


def _exact_copy(original: Function) -> Function:
    """Makes `copy_` keep a shadow's numbers, which `load_state_dict` needs outside a block."""
    @wraps(original)
    def copy_(target: Tensor, *args: Any, **kwargs: Any) -> Any:
        is_exact = open_block.get() is None and args and _has_shadow(args[0]) and not is_held(target)
        x = read(args[0]) if is_exact and target.is_floating_point() and target.is_cpu else None
        result = original(target, *args, **kwargs)
        if x is not None:
            block = Block(REALS, None, Tensor, lambda _: natively())
            write(block, target, x.reshape(x.shape[max(len(x.shape) - target.dim(), 0):]))
            block.close()
        return result
    return copy_


@cache
def _teach_pytorch() -> None:
    """A tensor with a shadow has PyTorch's own class, so that class must learn of shadows.

    This happens only once there is one, and changes nothing for any other tensor.
    """
    setattr(Tensor, "__reduce_ex__", _for_shadows(Tensor.__reduce_ex__, lambda tensor, _: reduce_tensor(tensor)))
    setattr(Tensor, "copy_", _exact_copy(Tensor.copy_))
    # PyTorch counts no write through `.data`, but it counts those through `detach()`.
    data: Any = Tensor.data

    def get_data(tensor: Tensor) -> Any:
        return tensor.detach() if _has_shadow(tensor) else data.__get__(tensor)

    get_data.__name__ = "data"
    setattr(Tensor, "data", property(get_data, data.__set__))
    for cls in (Tensor, nn.Parameter):
        setattr(cls, "__deepcopy__", _for_shadows(cls.__deepcopy__, deep_copy))
        sharing = getattr(ForkingPickler, "_extra_reducers")[cls]
        ForkingPickler.register(cls, _for_shadows(sharing, reduce_tensor))


def follow_shadow(tensor: Tensor) -> None:
    """Call this after a write, so that pickles and copies keep a shadow that it left."""
    if _has_shadow(tensor):
        _teach_pytorch()
