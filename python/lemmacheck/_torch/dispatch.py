"""Catches each of PyTorch's operations, and decides who runs it."""

from typing import Any

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from .._arithmetic import Unsupported
from .._core import Arithmetic
from .operations import EMPTY, MADE, Observer, computed, copy_into, has_operation, is_drawn, name_of
from .pointwise import COMPARISONS
from .tensors import (CONSTANTS, NumberTensor, arithmetic_of, as_number_tensor, filled, has_only_floats, is_numeric,
                      is_ours, natively, open_block, read)

aten = torch.ops.aten

# These look at no element.
_ON_SHAPES = {"_unsafe_view", "unsafe_split", "unsafe_split_with_sizes", "is_same_size", "is_pinned", "sym_size",
              "sym_numel", "sym_stride", "sym_storage_offset", "_has_compatible_shallow_copy_type",
              "_assert_tensor_metadata", "_fused_sdp_choice", "_nested_tensor_from_mask_left_aligned"}
# These give other elements from the same bytes.
_ON_BYTES = {"view.dtype", "_conj.default", "_neg_view.default", "resize_.default", "resize_as_.default"}


class Operations(TorchDispatchMode):
    def __init__(self, numbers: Arithmetic, observer: Observer | None = None) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.numbers, self.observer = numbers, observer

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        """Otherwise the first operation imports PyTorch's compiler, which takes longer than Hypothesis waits."""
        return False

    def __torch_dispatch__(self, operation: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return self.run(operation, args, kwargs or {})

    def run(self, operation: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        if torch._C._current_graph_task_id() != -1:
            raise Unsupported("lemmacheck computes no gradient")
        block = open_block.get()
        is_a_proof = block is not None and block.is_a_proof
        if is_a_proof and _draws_numbers(operation):
            raise Unsupported(f"a proof cannot draw random numbers, as {name_of(operation)} does: "
                              "build the model before it, and call model.eval()")
        if operation.has_kernel_for_dispatch_key(torch._C.DispatchKey.CompositeImplicitAutograd):
            return self.decomposed(operation, args, kwargs)
        if operation is aten.native_dropout.default:
            return self.dropped(*args)
        if name_of(operation) in _ON_SHAPES or operation.is_view or torch.Tag.inplace_view in operation.tags:
            return _viewed(operation, args, kwargs)
        arguments = tree_leaves((args, kwargs))
        is_beside_a_float = name_of(operation) in COMPARISONS and any(isinstance(x, float) for x in arguments)
        if not is_beside_a_float and not any(map(is_ours, arguments)):
            # On integers and truths alone it is PyTorch's, unless it makes floats.
            with natively():
                results = operation(*args, **kwargs)
            if any(map(is_ours, tree_leaves(results))):
                if is_drawn(operation, args):
                    return self.computed(aten.clone.default, [results], {})
            elif is_a_proof and name_of(operation) in MADE | EMPTY:  # unknowns may be written into it
                return filled(results, read(results), self.numbers, may_be_ordinary=False)
            else:
                return results
        if operation is aten._to_copy.default and (same := _cast_without_loss(args[0], kwargs)) is not None:
            return same
        if operation._schema.is_mutable:
            return self.written(operation, args, kwargs)
        if not has_operation(operation) and not is_drawn(operation, args):
            raise Unsupported(f"lemmacheck has no operation {operation}, and never falls back to floats")
        return self.computed(operation, args, kwargs)

    def computed(self, operation: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        with natively():
            return computed(operation, args, kwargs, self.numbers, self.observer)

    def decomposed(self, operation: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        with self:
            return operation.decompose(*args, **kwargs)

    def dropped(self, x: Tensor, share: float, is_training: bool | None) -> tuple[Tensor, Tensor]:
        kept = 1 if is_training is False else 1 - share
        with self:
            mask = torch.empty_like(x).bernoulli_(kept)
            return x * mask / (kept or 1), mask.bool()

    def written(self, operation: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        """An operation in place, or with `out`, is the one that gives a new tensor, and then a copy."""
        name = name_of(operation)
        outs = [each.name for each in operation._schema.arguments if each.is_out]
        targets = [kwargs[key] for key in outs] or [args[0]]
        others = {key: value for key, value in kwargs.items() if key not in outs}
        if name == "copy_":
            results = args[1]
        elif is_drawn(operation, args) and not outs:
            with natively():
                results = operation(torch.empty_like(args[0]), *args[1:], **kwargs)
        else:
            packet = getattr(aten, name.removesuffix("_"), None)
            if packet is None or not (outs or name.endswith("_")) or "normal" in name:
                raise Unsupported(f"lemmacheck has no operation {operation}, and never falls back to floats")
            with self:
                results = packet(*args, **others)
        for target, result in zip(targets, tree_leaves(results)):
            if name != "copy_" and result.shape != target.shape:
                raise RuntimeError(f"{name} gives the shape {list(result.shape)}, but writes to {list(target.shape)}")
            if name != "copy_" and is_numeric(result) and not is_numeric(target):
                raise RuntimeError(f"{name} gives {result.dtype}, but writes to {target.dtype}")
            copy_into(target, result, self.numbers, self.observer if name == "copy_" else None)
        return targets[0] if len(targets) == 1 else tuple(targets)


def _draws_numbers(operation: Any) -> bool:
    """Dropout and attention are tagged so too, but they draw only through other operations."""
    name = name_of(operation)
    is_tagged = torch.Tag.nondeterministic_seeded in operation.tags
    return is_tagged and not any(part in name for part in ("dropout", "attention", "sdp"))


def _cast_without_loss(tensor: Tensor, options: dict[str, Any]) -> Tensor | None:
    """So `model.double()` leaves the weights of an earlier model as they are."""
    with natively():
        if not tensor.is_floating_point() or not has_only_floats(tensor):
            return None
        cast: Tensor = aten._to_copy.default(tensor, **options)
        return cast if cast.is_floating_point() and torch.equal(cast.double(), tensor.double()) else None


def _viewed(operation: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    if operation.__name__ in _ON_BYTES and is_ours(args[0]):
        raise Unsupported(f"lemmacheck has no operation {operation}, since its numbers have no bytes")
    with natively():
        results = operation(*args, **kwargs)
    if torch.Tag.inplace_view in operation.tags:
        return args[0]
    return tree_map_only(Tensor, as_number_tensor, results) if isinstance(args[0], NumberTensor) else results


def arithmetic_among(arguments: Any) -> Arithmetic:
    """After the block, an operation on its results is still in their arithmetic."""
    used = [arithmetic_of(x) for x in tree_leaves(arguments) if isinstance(x, NumberTensor)]
    used = [numbers for numbers in used if numbers is not CONSTANTS]
    if not used:
        raise ValueError("a Real mixes with ordinary tensors only inside lemmacheck.using")
    if len({numbers.name for numbers in used}) > 1:
        raise ValueError(f"this mixes {used[0].name} with another arithmetic: say which with lemmacheck.using, "
                         "or compare their lemmacheck.values")
    return used[0]
