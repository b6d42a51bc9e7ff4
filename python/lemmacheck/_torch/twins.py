"""In a block of floats, each earlier tensor is read through a twin in the block's dtype, as after `model.to(dtype)`.

The model itself is left as it is. A twin belongs to a whole storage, so views of one tensor stay views of one twin.
"""

import sys
from dataclasses import dataclass
from types import FrameType
from typing import Any, Iterator

import torch
from torch import Tensor, nn

from .._core import Undefined
from .block import Block, Origin, origin_of, set_origin
from .native import is_numeric, layout_of, natively, storage_of, tensors_in, whole_of, with_sign_flags_of
from .saving import follow_shadow
from .stores import as_bytes, is_held, read, store_of, write_at


def _forward_frames() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        if frame.f_code.co_name == "forward" and isinstance(frame.f_locals.get("self"), nn.Module):
            yield frame
        frame = frame.f_back


@dataclass
class _Twin:
    original: Tensor
    """It has all the elements of the earlier storage."""
    elements: Tensor
    as_synchronised: Tensor
    versions: tuple[int | None, int | None]


def _version(tensor: Tensor) -> int | None:
    return None if tensor.is_inference() else tensor._version


class Twins:
    def __init__(self, block: Block, dtype: torch.dtype | None) -> None:
        """With no dtype, each tensor keeps its own."""
        self.block, self.dtype = block, dtype
        self._twins: dict[Any, _Twin | None] = {}
        self._by_own_storage: dict[Any, _Twin] = {}
        self._outer_frames = set(_forward_frames())

    def running_modules(self) -> list[nn.Module]:
        """The modules whose `forward` was called inside the block, and has not returned."""
        return [frame.f_locals["self"] for frame in _forward_frames() if frame not in self._outer_frames]

    def of(self, tensor: Tensor) -> Tensor:
        """The tensor that the block reads in place of this one. Call it, like the other methods, inside `natively`."""
        storage, origin = storage_of(tensor), origin_of(tensor)
        is_own = origin is not None and origin.numbers is self.block.numbers and not is_held(tensor)
        if is_own or tensor.is_meta or tensor.is_nested or not (is_numeric(tensor) or is_held(tensor)):
            return tensor
        if storage is None:
            return tensor.to(self.dtype) if self.dtype and tensor.is_floating_point() else tensor
        if storage not in self._twins:
            self._twins[storage] = self._new_twin(tensor)
        twin = self._twins[storage]
        if twin is None:
            return tensor
        if _version(tensor) != twin.versions[0] or not storage.resizable():  # NumPy may share it
            self._synchronise(twin, _version(tensor))
        with torch.inference_mode(False):
            elements = torch.view_as_complex(twin.elements.view(-1, 2)) if tensor.is_complex() else twin.elements
            offset, shape, strides = layout_of(tensor)
            view = elements.as_strided(shape, strides, offset).detach()
            return with_sign_flags_of(tensor, view).requires_grad_(tensor.requires_grad)

    def _is_left_uncast(self, tensor: Tensor) -> bool:
        """`model.to` casts parameters and buffers, but no other attribute."""
        origin, storage = origin_of(tensor), storage_of(tensor)
        if not tensor.is_floating_point() or (origin is not None and origin.numbers.name == self.block.numbers.name):
            return True
        if isinstance(tensor, nn.Parameter) or is_held(tensor):
            return False
        modules = [module for outermost in self.running_modules()[-1:] for module in outermost.modules()]

        def is_among(data: Any) -> bool:
            return any(storage_of(each) is storage for each in tensors_in(data))
        return is_among(list(map(vars, modules))) and not is_among([[m._parameters, m._buffers] for m in modules])

    def _new_twin(self, tensor: Tensor) -> _Twin | None:
        self.block.admit(tensor)
        original = whole_of(tensor)
        dtype = original.dtype if self.dtype is None or self._is_left_uncast(tensor) else self.dtype
        if dtype == original.dtype and store_of(tensor) is None and self.block.run is None:
            return None
        with torch.inference_mode(False):
            elements = self._cast(original, dtype)
            twin = _Twin(original, elements, elements.clone(), (_version(tensor), _version(elements)))
        set_origin(elements, Origin(self.block.numbers, self.block.run, original.dtype))
        self._by_own_storage[storage_of(elements)] = twin
        return twin

    def _cast(self, original: Tensor, dtype: torch.dtype) -> Tensor:
        if store_of(original) is not None:
            x = read(original)
            return as_bytes(x.rounded(self.block.numbers) if dtype == self.dtype else x, dtype)
        cast = original.to(dtype, copy=True)
        overflowed = original[cast.isinf() & original.isfinite()]
        if overflowed.numel() > 0:
            raise Undefined(f"{overflowed[0].item():.6g} overflows {self.block.numbers.name}")
        return cast

    def _synchronise(self, twin: _Twin, version: int | None) -> None:
        """Writes go back to the earlier tensor, except in a run that must leave no state behind."""
        is_changed = (twin.elements != twin.as_synchronised) & (twin.elements == twin.elements)
        if self.block.run is None:
            if is_changed.any():
                places = is_changed.nonzero()[:, 0].numpy()
                write_at(self.block, twin.original, places, read(twin.elements)[places])
                follow_shadow(twin.original)
            is_changed.fill_(False)
        if len(twin.elements) == len(twin.original):
            fresh = self._cast(twin.original, twin.elements.dtype)
            twin.as_synchronised.copy_(fresh)
            twin.elements.data.copy_(torch.where(is_changed, twin.elements, fresh))
        twin.versions = version, _version(twin.elements)

    def after_a_call_on(self, tensor: Tensor) -> None:
        twin = self._by_own_storage.get(storage_of(tensor))
        if twin is not None and _version(twin.elements) != twin.versions[1] and self.block.run is None:
            self._synchronise(twin, twin.versions[0])

    def close(self) -> None:
        """PyTorch does not count every write, such as that of a batch norm to its statistics."""
        with natively():
            for twin in self._by_own_storage.values():
                if self.block.run is None and not torch.equal(twin.elements, twin.as_synchronised):
                    self._synchronise(twin, None)
