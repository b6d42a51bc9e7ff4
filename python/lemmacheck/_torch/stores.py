"""Where a tensor's exact numbers are kept.

They belong to its storage, so PyTorch's own views and aliases work as ever. The floats in the storage of a result are
NaN, so that code which gets past us cannot go on with plausible numbers.
"""

from __future__ import annotations

import copy
import math
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Callable
from weakref import ref

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .._array import Array, Indices, as_array, nested_array, where
from .._core import Arithmetic, Flat, Undecided
from .._refusals import Unsupported
from .block import Block, Origin, open_block, origin_of, set_origin
from .native import is_numeric, natively, over, places_of, storage_of, whole_of

REALS = Arithmetic("real")
# The arithmetic of a tensor that only stands for a Real, which counts as a Python number does.
CONSTANTS = Arithmetic("real")


@dataclass(eq=False)
class Held:
    """The numbers of a tensor that a block made."""

    contents: Flat | Callable[[], Flat]
    """A result that few callers read, such as the mean of a layer norm, is computed on demand."""
    rounded_in: Arithmetic | None
    """The arithmetic of which they are all known to be elements."""
    before_rounding: Flat | None = None
    """If this is a cast of a tensor, its numbers. So `model.float()` can leave a model's weights as they are."""
    recipe: Callable[[], Array] | None = None
    """It computes all the numbers on demand, in order. It is kept until one of them is overwritten."""

    @property
    def flat(self) -> Flat:
        if not isinstance(self.contents, Flat):
            self.contents = self.contents()
        return self.contents

    @flat.setter
    def flat(self, flat: Flat) -> None:
        self.contents = flat


@dataclass(eq=False)
class Chosen:
    """A view at an unknown index. For each value of that, it is the base at one offset."""

    base: Tensor
    offsets: list[tuple[Array, int]]


@dataclass(eq=False)
class Shadow:
    """The exact numbers that a block wrote into an ordinary tensor, which itself has the nearest floats."""

    flat: Flat
    floats: NDArray[np.float64]  # as we left them
    versions: list[tuple[Tensor, int]] = field(default_factory=list)
    """PyTorch's counters of writes, and their counts when the block ended."""

    def is_overwritten(self) -> bool:
        with natively():
            return any(counter._version != count for counter, count in self.versions)

    def watch(self, tensor: Tensor) -> None:
        with natively(), torch.inference_mode(False):
            if not tensor.is_inference():
                counter = tensor.detach()
                counter.data = torch.empty(0)  # it still counts, but no longer keeps the storage alive
                self.versions.append((counter, counter._version))


Store = Held | Chosen | Shadow


def store_of(tensor: Tensor) -> Store | None:
    storage = storage_of(tensor)
    store: Store | None = getattr(storage, "lemmacheck_store", None)
    if isinstance(store, Shadow) and store.is_overwritten():
        storage.lemmacheck_store = store = None
    return store


def is_held(tensor: Tensor) -> bool:
    """Whether PyTorch's own bytes of it mean nothing."""
    return isinstance(store_of(tensor), (Held, Chosen))


def is_ours(data: object) -> bool:
    return isinstance(data, Tensor) and (is_numeric(data) or is_held(data))


def _grown(flat: Flat, places: Indices) -> Flat:
    """`resize_` and `out=` can make a storage larger."""
    missing = int(places.max(initial=-1)) + 1 - len(flat)
    return Flat.joined([flat, Flat.unwritten(missing)]) if missing > 0 else flat


def _bytes_at(whole: Tensor, places: Indices) -> NDArray[Any]:
    with natively():
        taken = whole[torch.from_numpy(places.flatten())]
        return (taken.double() if taken.is_floating_point() else taken).numpy().reshape(places.shape)


def in_dtype(x: Array, dtype: torch.dtype) -> Array:
    """Rounds each known number to that dtype."""
    return Array.of(Arithmetic(str(dtype.to_real()).removeprefix("torch.")).round_known(x.dense()), x.shape)


def read_at(tensor: Tensor, places: Indices) -> Array:
    """In a proof about floats, a tensor holds only what its dtype can."""
    x, block = _stored_at(tensor, places), open_block.get()
    rounds = block is not None and block.float_solver is not None and store_of(tensor) is not None
    return in_dtype(x, tensor.dtype) if rounds and is_numeric(tensor) else x


def _stored_at(tensor: Tensor, places: Indices) -> Array:
    store = store_of(tensor)
    if isinstance(store, Held):
        store.flat = _grown(store.flat, places)
        return Array(store.flat, places, store.rounded_in)
    if isinstance(store, Chosen):
        *others, (_, last) = store.offsets
        result = read_at(store.base, places + last)
        for is_here, offset in reversed(others):
            result = where(is_here, read_at(store.base, places + offset), result)
        return result
    floats = _bytes_at(whole_of(tensor), places)
    if store is None or places.max(initial=-1) >= len(store.flat):
        return as_array(floats)
    flat, overwritten = store.flat.take(places), np.flatnonzero(floats != store.floats[places])
    flat.put(overwritten, Flat.of_doubles(floats.ravel()[overwritten]))
    return Array.of(flat, places.shape)


def _with_signs(tensor: Tensor, x: Array) -> Array:
    """PyTorch negates and conjugates by a flag on a view."""
    with natively():
        x = -x if tensor.is_neg() else x
        return x * as_array(np.array([1, -1])) if tensor.is_conj() else x


def read(tensor: Tensor) -> Array:
    """Reads its numbers as they were written, without rounding them into the block's arithmetic."""
    if storage_of(tensor) is None:
        with natively():
            tensor = tensor.to_dense()
    return _with_signs(tensor, read_at(tensor, places_of(tensor)))


def read_in(block: Block, tensor: Tensor) -> Array:
    block.admit(tensor)
    if block.float_solver is not None and is_numeric(tensor) and tensor.dtype.to_real() != torch.float32:
        if (origin := origin_of(tensor)) is None or origin.run is not block.run:
            raise Unsupported(f"a proof in float32 reads an earlier tensor of {tensor.dtype}: call model.float() first")
    return read(tensor).rounded(block.numbers) if is_numeric(tensor) else read(tensor)


def read_written(block: Block, tensor: Tensor) -> Array:
    """Reads an operand, which has no value if an element of it is uninitialised memory."""
    x = read_in(block, tensor)
    x.require_written()
    return x


def read_in_this_block(tensor: Tensor) -> Array:
    block = open_block.get()
    if block is None:
        return read(tensor)
    return read(block.stand_in(tensor)) if block.numbers.is_float else read_in(block, tensor)


def read_data(block: Block, data: Any) -> Array:
    """Reads tensors, NumPy arrays and numbers, in nested lists."""
    return nested_array(data, lambda x: read_in(block, x) if isinstance(x, Tensor) else as_array(x))


def as_bytes(x: Array, dtype: torch.dtype) -> Tensor:
    """An ordinary tensor with the nearest values that the dtype has."""
    with natively():
        if dtype.is_complex:
            return torch.view_as_complex(as_bytes(x, dtype.to_real()))
        if dtype.is_floating_point:
            return torch.tensor(x.doubles()).to(dtype)
        x.require_written()
        return torch.tensor([int(each) for each in x.dense().reals()], dtype=torch.int64).reshape(x.shape).to(dtype)


def save_for_roll_back(block: Block, tensor: Tensor) -> None:
    """Call this before a write, so that a run can undo it."""
    storage, origin, store = storage_of(tensor), origin_of(tensor), store_of(tensor)
    if block.run is None or storage in block.run.undo or (origin is not None and origin.run is block.run):
        return
    with natively():
        saved_bytes, saved_store = storage.clone(), copy.copy(store)
    if isinstance(saved_store, (Held, Shadow)):
        saved_store.flat = Flat.joined([saved_store.flat])
    if isinstance(saved_store, Shadow):
        saved_store.floats, saved_store.versions = saved_store.floats.copy(), []

    def undo() -> None:
        with natively():
            storage[:saved_bytes.nbytes()].copy_(saved_bytes)
        storage.lemmacheck_store, storage.lemmacheck_origin = saved_store, origin
    block.run.undo[storage] = undo


def _write_beside_floats(block: Block, tensor: Tensor, places: Indices, x: Array) -> None:
    if not x.is_known():
        raise Unsupported("unknowns cannot be written into this tensor: make it in the statement, with zeros, "
                          "full or the like, or use torch.where")
    x.require_written()
    whole, store = whole_of(tensor), store_of(tensor)
    with natively():
        whole[torch.tensor(places.ravel())] = as_bytes(x, whole.dtype).flatten()
        if not whole.is_floating_point():
            return
        size = len(whole)
    floats = _bytes_at(whole, places)
    if not isinstance(store, Shadow) or len(store.flat) != size:
        with suppress(Undecided):
            if x.equals(as_array(floats)).doubles().all():
                return
        storage_of(tensor).lemmacheck_store = store = Shadow(Flat.unwritten(size), np.full(size, math.nan))
    store.flat.put(places, x.dense())
    store.floats[places] = floats
    keep_shadow(block, tensor)


def keep_shadow(block: Block, tensor: Tensor) -> None:
    """PyTorch is about to count a write of this block's, which must not be taken for one from outside."""
    def watch() -> None:
        if isinstance(store := store_of(tensor), Shadow):
            store.watch(tensor)

    if isinstance(store := store_of(tensor), Shadow):
        store.versions = []
        block.at_exit[storage_of(tensor)] = watch


def write_at(block: Block, tensor: Tensor, places: Indices, x: Array) -> None:
    store, x = store_of(tensor), x.broadcast_to(places.shape)
    if isinstance(store, Chosen):
        x = x.copied()
        for is_here, offset in store.offsets:
            write_at(block, store.base, places + offset, where(is_here, x, read_at(store.base, places + offset)))
        return
    save_for_roll_back(block, tensor)
    if isinstance(store, Held):
        store.flat = _grown(store.flat, places)
        store.flat.put(places, x.dense())
        store.rounded_in = store.rounded_in if store.rounded_in is x.rounded_in else None
        store.before_rounding = store.recipe = None
    else:
        _write_beside_floats(block, tensor, places, x)
    _after_a_write(block, tensor)


def move_store(block: Block, tensor: Tensor, source: Tensor) -> None:
    """Overwrites a tensor without computing a deferred element.

    Both tensors must be held, and fill their storages in the same order. The source must not be used again.
    """
    save_for_roll_back(block, tensor)
    storage_of(tensor).lemmacheck_store = store_of(source)
    _after_a_write(block, tensor)


def _after_a_write(block: Block, tensor: Tensor) -> None:
    origin = origin_of(tensor)
    if is_held(tensor) and not block.numbers.is_float and origin is not None and origin.numbers is not block.numbers:
        set_origin(tensor, Origin(block.numbers, origin.run))
    for refresh in list(getattr(storage_of(tensor), "lemmacheck_exports", {}).values()):
        refresh()


def write(block: Block, tensor: Tensor, x: Array) -> None:
    write_at(block, tensor, places_of(tensor), _with_signs(tensor, x))


def keep_in_step(block: Block, tensor: Tensor, exported: NDArray[Any], convert: Callable[[Array], Any]) -> None:
    """In PyTorch, the array that `numpy()` gives sees each later write."""
    storage, places, dtype, key = ref(storage_of(tensor)), places_of(tensor), tensor.dtype, id(exported)
    exports = vars(storage()).setdefault("lemmacheck_exports", {})
    alive = ref(exported, lambda _: exports.pop(key))

    def refresh() -> None:
        if (array := alive()) is not None:
            x = read_at(over(storage(), dtype), places)
            array[...] = convert(x.rounded(block.numbers) if dtype.is_floating_point else x)

    exports[key] = refresh


def hold(blank: Tensor, x: Array | Callable[[], Array], origin: Origin) -> Tensor:
    """Gives a new ordinary tensor these numbers in place of its bytes."""
    places = places_of(blank)
    with natively():
        whole = whole_of(blank).fill_(math.nan if is_numeric(blank) else 0)
        size = len(whole)

    def compute() -> Flat:
        elements = (x() if callable(x) else x).reshape(places.shape).dense()
        if np.array_equal(places.ravel(), np.arange(size)):
            return elements
        flat = Flat.unwritten(size)
        flat.put(places, elements)
        return flat

    storage_of(blank).lemmacheck_store = Held(compute, None) if callable(x) else Held(compute(), x.rounded_in)
    set_origin(blank, origin)
    return blank


def filled(blank: Tensor, x: Array, origin: Origin) -> Tensor:
    """Like `hold`, but known integers and truths stay in ordinary bytes."""
    if is_numeric(blank) or not x.is_known() or not x.is_finite():
        return hold(blank, x, origin)
    with natively():
        set_origin(blank, origin)
        return blank.copy_(as_bytes(x, blank.dtype).reshape(blank.shape))


def new_tensor(x: Array, dtype: torch.dtype | None, origin: Origin) -> Tensor:
    with natively():
        return filled(torch.empty(x.shape, dtype=dtype), x, origin)


def constant_tensor(x: Array, dtype: torch.dtype | None, tensor_class: type[Tensor]) -> Tensor:
    """It stands for a Real or an array, and belongs to no arithmetic."""
    return handed_out(new_tensor(x, dtype, Origin(CONSTANTS)), tensor_class)


def handed_out(tensor: Tensor, tensor_class: type[Tensor]) -> Tensor:
    """A tensor whose bytes mean nothing gets the class that keeps PyTorch from reading them."""
    if isinstance(tensor, tensor_class) or not is_held(tensor):
        return tensor
    with natively():
        return Tensor._make_subclass(tensor_class, tensor)
