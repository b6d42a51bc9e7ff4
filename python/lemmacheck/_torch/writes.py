"""Operations in place, or with `out`. Each is the operation that gives a new tensor, and then a copy.

PyTorch first runs it on stand-ins that share memory as its arguments do. So its own rules refuse a write that overlaps
a read or loses a dtype, and resize an `out`.
"""

from math import prod
from typing import Any, Callable

import torch
from torch import Tensor

from .._refusals import Unsupported
from .block import Block
from .casts import operand_for
from .native import (layout_of, leaves_of, mapped_tensors, name_of, natively, over, overloads_of, storage_like,
                     storage_of, tensors_in)
from .operations import is_drawn, naming, require_operation, stand_in_values
from .saving import follow_shadow
from .scores import scores_in
from .stores import is_ours, move_store, save_for_roll_back, write

Run = Callable[[Any, Any, dict[str, Any]], Any]


def written_arguments(operation: Any, args: Any, kwargs: dict[str, Any]) -> list[Tensor]:
    schema = operation._schema.arguments
    by_name = dict(zip((each.name for each in schema), args)) | kwargs
    return tensors_in([by_name.get(each.name) for each in schema if each.alias_info and each.alias_info.is_write])


def _rehearsed(operation: Any, args: Any, kwargs: dict[str, Any]) -> list[Tensor]:
    """The stand-ins for its targets, after PyTorch has written to them."""
    storages: dict[Any, Any] = {}
    stand_ins: dict[int, Tensor] = {}

    def stand_in(tensor: Tensor) -> Tensor:
        storage = storage_of(tensor)
        if storage is None or id(tensor) in stand_ins:
            return stand_ins.get(id(tensor), tensor)
        twin = over(storages.setdefault(storage, storage_like(tensor)), tensor.dtype, *layout_of(tensor))
        values = stand_in_values(name_of(operation), tensor) if is_ours(tensor) else tensor
        if isinstance(values, int):
            twin.fill_(values)
        else:
            once = tuple(slice(1) if stride == 0 else slice(None) for stride in twin.stride())
            twin[once].copy_(values[once])
        return stand_ins.setdefault(id(tensor), twin)

    with natively(), torch.no_grad():
        args, kwargs = mapped_tensors(stand_in, (args, kwargs))
        operation(*args, **kwargs)
        return written_arguments(operation, args, kwargs)


def _without_writes(operation: Any, args: Any, kwargs: dict[str, Any], target: Tensor) -> tuple[Any, dict[str, Any]]:
    """The operation that gives what this one writes, and its keyword arguments."""
    outs = [each.name for each in operation._schema.arguments if each.is_out]
    wanted = [each.name for each in operation._schema.arguments if not each.is_out]
    name = name_of(operation) if outs else name_of(operation).removesuffix("_")
    name = name.replace("__i", "__", 1) + "_" if name.startswith("__i") and not outs else name

    def types_of(overload: Any) -> list[str]:
        return [str(each.type) for each in overload._schema.arguments if not each.is_out]

    for overload in overloads_of(name):
        has_the_rest = all(each.has_default_value() for each in overload._schema.arguments[len(wanted):])
        if not overload._schema.is_mutable and types_of(overload)[:len(wanted)] == types_of(operation) and has_the_rest:
            options = {key: value for key, value in kwargs.items() if key not in outs}
            if any(each.name == "dtype" and each.kwarg_only for each in overload._schema.arguments):
                options["dtype"] = options.get("dtype") or target.dtype
            return overload, options
    raise Unsupported(f"lemmacheck has no operation {operation}, and never falls back to floats")


def _keeps_scores_deferred(target: Tensor, result: Tensor) -> bool:
    """Whether the write replaces attention scores by others, as `masked_fill_` does."""
    with natively():
        return scores_in(target) is not None and scores_in(result) is not None and target.shape == result.shape


def written(block: Block, run: Run, operation: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """`run` computes an operation that writes nothing."""
    name, targets = name_of(operation), written_arguments(operation, args, kwargs)
    if name.startswith("_foreach") or not all(storage_of(target) is not None for target in targets):
        raise Unsupported(f"lemmacheck has no operation {operation}, and never falls back to floats")
    if is_drawn(operation, args):
        results = rehearsed = _rehearsed(operation, args, kwargs)
    else:
        pure, options = (None, {}) if name == "copy_" else _without_writes(operation, args, kwargs, targets[0])
        if pure is not None:
            require_operation(pure, args)
        with torch.random.fork_rng([], enabled=torch.Tag.nondeterministic_seeded in operation.tags):
            rehearsed = _rehearsed(operation, args, kwargs)
        results = [args[1]] if pure is None else leaves_of(run(pure, args, options))
        if torch.Tag.dynamic_output_shape in operation.tags:
            rehearsed = results
        if pure is not None and _keeps_scores_deferred(targets[0], results[0]):
            move_store(block, targets[0], results[0])
            return targets[0]

    with natively(), torch.no_grad(), naming(name, block.numbers):
        arrays = [operand_for(block, result, target).copied() for result, target in zip(results, targets)]
        for target, shaped, x in zip(targets, rehearsed, arrays):
            if target.shape != shaped.shape:
                save_for_roll_back(block, target)
                target.resize_(shaped.shape)
            shape = [*target.shape, *[2] * target.is_complex()]
            x = x.reshape(shape if x.indices.size == prod(shape) else x.shape[max(len(x.shape) - len(shape), 0):])
            write(block, target, x)
            follow_shadow(target)
    returned = len(operation._schema.returns)
    return None if returned == 0 else targets[0] if returned == 1 else tuple(targets)
