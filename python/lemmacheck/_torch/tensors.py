"""Where a tensor's exact numbers are kept.

They belong to its storage, so PyTorch's own views and aliases work as ever. The floats in the storage of a result are
NaN, so that code which gets past us cannot go on with plausible numbers.
"""

from __future__ import annotations

import math
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Iterator, NamedTuple
from weakref import WeakKeyDictionary, ref

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .._arithmetic import Unsupported, array_of
from .._array import Array, Indices, as_array
from .._core import Arithmetic, Flat, Formula, Real


@dataclass
class _Store:
    flat: Flat
    numbers: Arithmetic
    has_only_elements: bool = True


@dataclass
class _Shadow:
    """The exact numbers that a block wrote into an ordinary tensor, until others write to it."""

    flat: Flat
    floats: NDArray[np.float64]  # as we left them
    owner: ref[Tensor]
    version: int | None = None  # the owner's count of writes, if no block is open


class Block(NamedTuple):
    numbers: Arithmetic
    is_a_proof: bool


# The arithmetic of a tensor that only stands for a Real, which counts as a Python number does.
CONSTANTS = Arithmetic("real")

_stores: WeakKeyDictionary[torch.UntypedStorage, _Store] = WeakKeyDictionary()
_shadows: WeakKeyDictionary[torch.UntypedStorage, _Shadow] = WeakKeyDictionary()
open_block: ContextVar[Block | None] = ContextVar("open_block", default=None)


def _version_of(shadow: _Shadow) -> int | None:
    owner = shadow.owner()
    with natively():
        return None if owner is None or owner.is_inference() else int(owner._version)


def _forget_overwritten() -> None:
    for storage, shadow in list(_shadows.items()):
        if shadow.version is not None and _version_of(shadow) not in (None, shadow.version):
            del _shadows[storage]


@contextmanager
def opened(block: Block) -> Iterator[None]:
    _forget_overwritten()
    for shadow in _shadows.values():
        shadow.version = None
    token = open_block.set(block)
    try:
        yield
    finally:
        open_block.reset(token)
        for shadow in _shadows.values():
            shadow.version = None if open_block.get() else _version_of(shadow)


@contextmanager
def natively() -> Iterator[None]:
    with torch._C._DisableTorchDispatch(), torch._C.DisableTorchFunction():
        yield


class NumberTensor(Tensor):
    """A tensor of an arithmetic's numbers, or of integers that depend on unknowns."""

    __torch_function__ = torch._C._disabled_torch_function_impl  # type: ignore[assignment]

    @classmethod
    def __torch_dispatch__(cls, operation: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:  # type: ignore
        from .dispatch import Operations, arithmetic_among
        return Operations(arithmetic_among((args, kwargs))).run(operation, args, kwargs or {})

    def _number(self) -> Real:
        if self.numel() != 1:
            raise RuntimeError(f"a tensor with {self.numel()} elements is no one number")
        return read(self).dense().reals()[0]

    # PyTorch's own would read the storage, as when it builds a tensor from a list.

    def __bool__(self) -> bool:
        return bool(self._number())

    def __int__(self) -> int:
        return int(self._number())

    def __index__(self) -> int:
        if is_numeric(self):
            raise TypeError("only an integer tensor can be an index")
        return int(self)

    def __float__(self) -> float:
        if torch._C._dispatch_tls_is_dispatch_key_excluded(torch._C.DispatchKey.Python):
            raise Unsupported("this constructor would round a tensor to floats: use torch.stack or torch.tensor")
        return float(self._number())

    def item(self) -> float:
        number: float = self.numpy().item()
        return number

    def __dlpack__(self, *args: Any, **kwargs: Any) -> Any:
        raise Unsupported("lemmacheck's numbers have no bytes to share: use numpy() or lemmacheck.values")

    __array_ufunc__ = None  # or else NumPy would compute with its floats

    def numpy(self, *, force: bool = False) -> NDArray[Any]:
        """The nearest doubles. They are a copy, so they cannot be written to."""
        doubles = read(self).doubles()
        if self.is_complex():
            doubles = np.asarray(doubles[..., 0] + 1j * doubles[..., 1])
        elif not is_numeric(self):
            doubles = doubles.astype(bool if self.dtype == torch.bool else np.int64)
        doubles.flags.writeable = False
        return doubles

    def tolist(self) -> Any:
        return self.numpy().tolist()

    def __repr__(self, *, tensor_contents: Any = None) -> str:  # type: ignore[override]
        elements = np.array2string(read(self).reals(), separator=", ", prefix="tensor(")
        return f"tensor({elements}, arithmetic={arithmetic_of(self).name!r})"

    def __format__(self, spec: str) -> str:
        return format(self._number(), spec) if self.dim() == 0 else object.__format__(self, spec)

    def __copy__(self) -> Tensor:
        return self.detach()

    def __deepcopy__(self, memo: Any) -> Tensor:
        copy = self.detach().clone()
        is_parameter = isinstance(self, torch.nn.Parameter)
        return torch.nn.Parameter(copy, self.requires_grad) if is_parameter else copy

    def __reduce_ex__(self, protocol: Any) -> Any:
        raise Unsupported("a tensor of lemmacheck's numbers cannot be saved or pickled: save its numpy() instead")


def _mixing(name: str) -> Any:
    """PyTorch's own would call a tensor unequal to any Fraction, list or array, or leave the operation to NumPy."""
    def applied(x: Tensor, y: Any) -> Any:
        if isinstance(y, (np.ndarray, list, tuple)):
            is_of_integers = isinstance(y, np.ndarray) and y.dtype.kind in "biu"
            y = torch.tensor(y) if is_of_integers else constant_tensor(array_of(y), x.dtype if is_numeric(x) else None)
        return getattr(Tensor, name)(x, Real(y) if isinstance(y, (Fraction, Formula)) else y)
    return applied


for _name in "eq ne lt le gt ge add radd sub rsub mul rmul truediv rtruediv pow matmul rmatmul".split():
    setattr(NumberTensor, f"__{_name}__", _mixing(f"__{_name}__"))


def is_numeric(tensor: Tensor) -> bool:
    """Whether its elements are those of the arithmetic, and not integers or truths."""
    return tensor.is_floating_point() or tensor.is_complex()


def is_ours(data: object) -> bool:
    return isinstance(data, Tensor) and (isinstance(data, NumberTensor) or is_numeric(data))


def arithmetic_of(tensor: NumberTensor) -> Arithmetic:
    store = _stores.get(tensor.untyped_storage())
    return store.numbers if store else CONSTANTS


def _as_pairs(tensor: Tensor) -> Tensor:
    """A plain view. A complex tensor gains a last axis of two real numbers."""
    return torch.view_as_real(tensor.detach()) if tensor.is_complex() else tensor.detach()


def _places(tensor: Tensor) -> Indices:
    places = np.array(tensor.storage_offset())
    for size, stride in zip(tensor.shape, tensor.stride()):
        places = places[..., None] + stride * np.arange(size)
    return places


def _floats_of(tensor: Tensor) -> NDArray[np.float64]:
    return tensor.double().numpy()


def read(tensor: Tensor) -> Array:
    if _shadows and open_block.get() is None:
        _forget_overwritten()
    with natively():
        plain = _as_pairs(tensor.to_dense())
        if store := _stores.get(plain.untyped_storage()):
            return Array(store.flat, _places(plain), store.numbers if store.has_only_elements else None)
        floats = _floats_of(plain) if plain.is_floating_point() else plain.numpy()
        shadow = _shadows.get(plain.untyped_storage())
        if shadow is None:
            return as_array(floats)
        places = _places(plain)
    flat, overwritten = shadow.flat.take(places), np.flatnonzero(floats != shadow.floats[places])
    flat.put(overwritten, Flat.of_doubles(floats.ravel()[overwritten]))
    return Array.of(flat, places.shape)


def read_in(numbers: Arithmetic, tensor: Tensor) -> Array:
    return read(tensor).rounded(numbers) if is_numeric(tensor) else read(tensor)


def read_in_this_block(tensor: Tensor) -> Array:
    block = open_block.get()
    return read_in(block.numbers, tensor) if block else read(tensor)


def has_only_floats(tensor: Tensor) -> bool:
    return not isinstance(tensor, NumberTensor) and not tensor.is_sparse and tensor.untyped_storage() not in _shadows


def _natively_held(array: Array, like: Tensor) -> Tensor:
    if not like.is_floating_point():
        return torch.tensor([int(x) for x in array.dense().reals()], dtype=torch.int64).reshape(array.shape)
    return torch.tensor(array.doubles())


def write(tensor: Tensor, array: Array, numbers: Arithmetic) -> None:
    with natively():
        plain = _as_pairs(tensor)
        array, storage, places = array.broadcast_to(plain.shape), plain.untyped_storage(), _places(plain)
        store = _stores.get(storage)
        if not array.is_known() and (store is None or store.numbers is not numbers):
            raise Unsupported("unknowns cannot be written into this tensor: make it in the statement, with zeros, "
                              "full or the like, or use torch.where")
        if store is not None:
            store.flat.put(places, array.dense())
            store.has_only_elements &= store.numbers is numbers
            store.numbers = numbers
            return
        plain.copy_(_natively_held(array, plain))
        if not plain.is_floating_point() or open_block.get() is None:
            return
        if storage not in _shadows:
            zeros = np.zeros(storage.nbytes() // plain.element_size())
            owner = tensor if tensor._base is None else tensor._base
            _shadows[storage] = _Shadow(Flat.of_doubles(zeros), zeros, ref(owner))
        _shadows[storage].flat.put(places, array.dense())
        _shadows[storage].floats[places] = _floats_of(plain)


def as_number_tensor(plain: Tensor) -> Tensor:
    with natively():
        return Tensor._make_subclass(NumberTensor, plain)


def filled(blank: Tensor, array: Array, numbers: Arithmetic, may_be_ordinary: bool = True) -> Tensor:
    """Puts numbers in a new plain tensor. It stays ordinary if they are known integers or truths."""
    with natively():
        plain = _as_pairs(blank)
        array = array.reshape(plain.shape)
        if may_be_ordinary and not is_numeric(blank) and array.is_known():
            return blank.copy_(_natively_held(array, blank))
        plain.fill_(math.nan if is_numeric(blank) else 0)
        storage = plain.untyped_storage()
        order = np.zeros(storage.nbytes() // plain.element_size() if plain.numel() > 0 else 0, np.int64)
        order[_places(plain)] = array.indices
        _stores[storage] = _Store(array.flat.take(order), numbers)
    return as_number_tensor(blank)


def new_tensor(array: Array, numbers: Arithmetic, is_floating: bool) -> Tensor:
    with natively():
        blank = torch.empty(array.shape, dtype=None if is_floating else torch.int64)
    return filled(blank, array, numbers)


def constant_tensor(array: Array, dtype: torch.dtype | None = None) -> Tensor:
    with natively():
        blank = torch.empty(array.shape, dtype=dtype)
    return filled(blank, array, CONSTANTS)


def as_ordinary(tensor: NumberTensor) -> Tensor:
    """With floats that are the nearest to its numbers, for a parameter that must also work outside the block."""
    with natively():
        ordinary = torch.empty_like(tensor)
    write(ordinary, read(tensor), arithmetic_of(tensor))
    return ordinary
