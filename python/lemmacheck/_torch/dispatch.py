"""Catches each of ATen's operations in an arithmetic of ours, and decides who runs it."""

from functools import cache, partial
from typing import Any

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode

from .._refusals import Unsupported
from .block import Block, open_block, set_origin
from .catalogue import CONSTRUCTORS, is_drawn
from .constants import Call
from .moves import has_unknowns, ordinary
from .native import aten, is_numeric, mapped_tensors, name_of, natively, storage_of, tensors_in, written_arguments
from .operations import computed
from .pointwise import COMPARISONS
from .stores import handed_out, hold, is_held, is_ours, keep_shadow, read, save_for_roll_back
from .writes import written

_COMPOSITE = torch._C.DispatchKey.CompositeImplicitAutograd
# These look at no element.
_ON_SHAPES = {"_unsafe_view", "unsafe_split", "unsafe_split_with_sizes", "is_same_size", "is_pinned", "sym_size",
              "sym_numel", "sym_stride", "sym_storage_offset", "_has_compatible_shallow_copy_type",
              "_assert_tensor_metadata", "_fused_sdp_choice", "_nested_tensor_from_mask_left_aligned"}
# Beside a Python float, PyTorch would round integers to floats before these compare them.
_COMPARING = {*COMPARISONS, "searchsorted", "bucketize", "isin"}


class Operations(TorchDispatchMode):
    def __init__(self, block: Block) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.block = block
        self.call: Call | None = None

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        """Otherwise the first operation imports PyTorch's compiler, which takes longer than Hypothesis waits."""
        return False

    def __torch_dispatch__(self, operation: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if open_block.get() is not self.block:
            return operation(*args, **kwargs or {})
        return self.run(operation, args, kwargs or {})

    def run(self, operation: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        results = self._results(operation, args, kwargs)
        if operation._schema.is_mutable:
            return results
        return mapped_tensors(partial(handed_out, tensor_class=self.block.tensor_class), results)

    def _results(self, operation: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        name, tensors = name_of(operation), tensors_in((args, kwargs))
        if torch._C._current_graph_task_id() != -1:
            raise Unsupported("lemmacheck computes no gradient")
        if _draws_numbers(operation):
            self.block.refuse_draw(name)
        if str(kwargs.get("device")) == "meta" or any(x.is_meta for x in tensors):
            with natively():
                return operation(*args, **kwargs)
        if _is_composite(operation):
            with self:
                return operation._op_dk(_COMPOSITE, *args, **kwargs)
        if name in _ON_SHAPES or operation.is_view or torch.Tag.inplace_view in operation.tags:
            return self._viewed(operation, args, kwargs)

        for tensor in tensors:
            self.block.admit(tensor)
        if self._is_on_integers(operation, tensors, args):
            results = self._on_integers(operation, args, kwargs)
            if not any(map(is_numeric, tensors_in(results))):
                return results
            if is_drawn(operation, args):
                return computed(self.block, aten.clone.default, [results], {})
        if self.call is not None and not is_drawn(operation, args):
            self.call.check_constants((args, kwargs))
        if operation._schema.is_mutable:
            return written(self.block, self._results, operation, args, kwargs)
        results = computed(self.block, operation, args, kwargs)
        if self.call is not None and isinstance(results, float):
            self.call.items.append(results)
        return results

    def _is_on_integers(self, operation: Any, tensors: list[Tensor], args: Any) -> bool:
        """Whether PyTorch itself can run it, unless it makes floats."""
        if name_of(operation) in _COMPARING and any(isinstance(x, float) for x in args):
            return False
        if operation._schema.is_mutable or name_of(operation) in CONSTRUCTORS:
            return not any(map(is_ours, tensors))
        return not any(is_numeric(x) or (is_held(x) and (has_unknowns(x) or not read(x).is_finite())) for x in tensors)

    def _on_integers(self, operation: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        name, origin = name_of(operation), self.block.origin_after(tensors_in((args, kwargs)))
        with natively():
            if operation._schema.is_mutable:
                for target in written_arguments(operation, args, kwargs):
                    save_for_roll_back(self.block, target)
                return operation(*args, **kwargs)
            results = operation(*mapped_tensors(ordinary, args), **mapped_tensors(ordinary, kwargs))
        if self.block.run is not None or origin.follows_floats:
            for result in tensors_in(results):
                set_origin(result, origin)
        if self.block.is_a_proof and name in CONSTRUCTORS and not is_numeric(results):
            # Unknowns may be written into it.
            results = computed(self.block, operation, args, kwargs)
            return results if is_held(results) else hold(results, read(results), origin)
        return results

    def _viewed(self, operation: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        if operation is aten.view.dtype and args[1] != args[0].dtype:
            if is_ours(args[0]) or args[1].is_floating_point or args[1].is_complex:
                raise Unsupported(f"lemmacheck has no operation {operation}, since its numbers have no bytes")
        if operation is aten.lift_fresh.default and storage_of(args[0]).resizable():
            if is_numeric(args[0]) and args[0].numel() > 0:
                raise Unsupported("this constructor would round its data to floats: use torch.tensor")
            set_origin(args[0], self.block.origin)
        is_in_place = torch.Tag.inplace_view in operation.tags
        if is_in_place:
            keep_shadow(self.block, args[0])
        with natively():
            results = operation(*args, **kwargs)
        return args[0] if is_in_place else results


@cache
def _is_composite(operation: Any) -> bool:
    """Whether PyTorch decomposes it in C++. An ordinary run does not use the decompositions of PyTorch's compiler."""
    name = operation.name()
    return torch._C._dispatch_has_kernel(name) and torch._C._dispatch_has_kernel_for_dispatch_key(name, _COMPOSITE)


def _draws_numbers(operation: Any) -> bool:
    """Dropout and attention are tagged so too, but they draw only through other operations."""
    name = name_of(operation)
    is_tagged = torch.Tag.nondeterministic_seeded in operation.tags
    return is_tagged and not any(part in name for part in ("dropout", "attention", "sdp"))
