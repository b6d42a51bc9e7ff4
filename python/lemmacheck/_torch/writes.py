"""Operations in place, or with `out`. Each is the operation that gives a new tensor, and then a copy.

PyTorch first runs it on stand-ins that share memory as its arguments do. So its own rules refuse a write that overlaps
a read or loses a dtype, and resize an `out`.
"""

from math import prod
from typing import Any, Callable

import torch
from torch import Tensor

from .block import Block
from .casts import operand_for
from .catalogue import is_drawn, missing_operation_error, require_operation
from .native import leaves_of, name_of, natively, overloads_of, shape_in_reals, storage_of, written_arguments
from .operations import naming
from .saving import follow_shadow
from .scores import scores_in
from .stand_ins import rehearsed_targets
from .stores import move_store, save_for_roll_back, write

Compute = Callable[[Any, Any, dict[str, Any]], Any]


def _without_writes(operation: Any, args: Any, kwargs: dict[str, Any], target: Tensor) -> tuple[Any, dict[str, Any]]:
    """The operation that gives what this one writes, and its keyword arguments."""
    outs = [each.name for each in operation._schema.arguments if each.is_out]
    wanted = [each.name for each in operation._schema.arguments if not each.is_out]
    name = name_of(operation) if outs else name_of(operation).removesuffix("_")
    if name.startswith("__i") and not outs:  # an operator, such as __iand__
        name = name.replace("__i", "__", 1) + "_"

    def types_of(overload: Any) -> list[str]:
        return [str(each.type) for each in overload._schema.arguments if not each.is_out]

    for overload in overloads_of(name):
        has_the_rest = all(each.has_default_value() for each in overload._schema.arguments[len(wanted):])
        if not overload._schema.is_mutable and types_of(overload)[:len(wanted)] == types_of(operation) and has_the_rest:
            options = {key: value for key, value in kwargs.items() if key not in outs}
            if any(each.name == "dtype" and each.kwarg_only for each in overload._schema.arguments):
                options["dtype"] = options.get("dtype") or target.dtype
            return overload, options
    raise missing_operation_error(operation)


def _keeps_scores_deferred(target: Tensor, result: Tensor) -> bool:
    """Whether the write replaces attention scores by others, as `masked_fill_` does."""
    with natively():
        return scores_in(target) is not None and scores_in(result) is not None and target.shape == result.shape


def written(block: Block, compute: Compute, operation: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """Runs the write. `compute` runs an operation that writes nothing."""
    name, targets = name_of(operation), written_arguments(operation, args, kwargs)
    if name.startswith("_foreach") or not all(storage_of(target) is not None for target in targets):
        raise missing_operation_error(operation)
    if is_drawn(operation, args):
        results = rehearsed = rehearsed_targets(operation, args, kwargs)
    else:
        pure, options = (None, {}) if name == "copy_" else _without_writes(operation, args, kwargs, targets[0])
        if pure is not None:
            require_operation(pure, args)
        with torch.random.fork_rng([], enabled=torch.Tag.nondeterministic_seeded in operation.tags):
            rehearsed = rehearsed_targets(operation, args, kwargs)
        results = [args[1]] if pure is None else leaves_of(compute(pure, args, options))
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
            shape = shape_in_reals(target)
            x = x.reshape(shape if x.indices.size == prod(shape) else x.shape[max(len(x.shape) - len(shape), 0):])
            write(block, target, x)
            follow_shadow(target)
    returned = len(operation._schema.returns)
    return None if returned == 0 else targets[0] if returned == 1 else tuple(targets)
