"""Runs one ATen operation that computes with floats, in the symbolic run of a proof in float32."""

from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor

from .._array import Array, as_array
from .._core import Solver, Undefined
from .._refusals import Unsupported
from .block import Block
from .casts import cast_in_floats
from .moves import has_unknowns
from .native import copy_into, is_numeric, layout_of, leaves_of, mapped_tensors, name_of, over, storage_like, tensors_in
from .pointwise import ARITHMETIC, COMPARISONS
from .reductions import count
from .rounding_errors import COMPARING_ALONG_AXES, SUMMING, RoundingErrors, no_bound_error
from .stores import as_bytes, is_held, read, read_written


def _in_ordinary_bytes(block: Block, tensor: Tensor) -> Tensor:
    """It keeps the layout, by which PyTorch may choose a kernel."""
    x = read_written(block, tensor)
    if not is_held(tensor):
        return tensor
    copy = over(storage_like(tensor), tensor.dtype, *layout_of(tensor))
    copy_into(copy, as_bytes(x, tensor.dtype))
    return copy


def _by_pytorch(block: Block, operation: Any, args: Any, kwargs: dict[str, Any]) -> list[Array]:
    args, kwargs = mapped_tensors(lambda x: _in_ordinary_bytes(block, x), (args, kwargs))
    results = leaves_of(operation(*args, **kwargs))
    may_be_infinite = name_of(operation) == "log" or not all(x.isfinite().all() for x in tensors_in(args))
    if any(x.isnan().any() or not (may_be_infinite or x.isfinite().all()) for x in results):
        raise Undefined("it overflows, or is NaN")
    return [read(x) for x in results]


def _dtype_of_the_work(name: str, args: Any, blank: Tensor) -> torch.dtype:
    if is_numeric(blank):
        return blank.dtype
    if name in SUMMING:
        raise no_bound_error(f"{name} into integers")
    dtypes = {x.dtype for x in tensors_in(args) if is_numeric(x)}
    if name not in COMPARISONS and len(dtypes) > 1:
        raise no_bound_error(f"{name} of two dtypes")
    return torch.result_type(*args[:2]) if name in COMPARISONS else dtypes.pop()


def with_rounding_errors(block: Block, solver: Solver, operation: Any, args: Any, kwargs: dict[str, Any],
                         blank: Tensor) -> Any:
    """What depends on no unknown counts as a weight, so PyTorch computes it. A sum is bounded even then."""
    name, tensors = name_of(operation), tensors_in((args, kwargs))
    if name not in SUMMING and not any(map(has_unknowns, tensors)):
        return _by_pytorch(block, operation, args, kwargs)
    if any(x.is_complex() for x in [blank, *tensors]):
        raise no_bound_error(f"{name} on complex numbers")
    dtype = _dtype_of_the_work(name, args, blank)
    errors = RoundingErrors(solver, dtype, name)

    def operand(x: Any) -> Array:
        if isinstance(x, Tensor):
            return cast_in_floats(solver, read_written(block, x), x.dtype, dtype)
        return cast_in_floats(solver, as_array(x), None, dtype)

    options = mapped_tensors(operand, {key: value for key, value in kwargs.items() if key != "dtype"})
    if name in SUMMING or name in COMPARING_ALONG_AXES:
        return errors.on_axes(name, mapped_tensors(operand, args), options)
    # The Python numbers before this place are operands, and those after it are options.
    first_option = 1 if name in ("pow", "leaky_relu", "gelu") else 2 if name in ARITHMETIC else len(args)
    operands = [operand(x) if isinstance(x, Tensor) or (x is not None and place < first_option) else x
                for place, x in enumerate(args)]
    return errors.pointwise(name, operands, options)


def _indices_without_ties(rows: Array, indices: Array, chosen: Array) -> Array:
    """Requires that no element whose index is in a row of `chosen` equals another element of its row."""
    places = np.arange(rows.shape[-1])
    are_equal = rows[..., :, None].equals(rows[..., None, :]) & as_array(places[:, None] != places)
    is_chosen = count(chosen[..., None, :].equals(as_array(places[:, None])), -1) > 0
    (is_chosen & (count(are_equal, -1) > 0)).dense().require_no_tie()
    return indices


def in_pytorchs_order(block: Block, name: str, arguments: dict[str, Any], results: Any) -> Any:
    """Our sorts keep the order of a tie, but PyTorch's kernels promise that only with `stable=True`.

    So a statement that reads their indices must also show that there is no tie. The arguments are all by name.
    """
    if name not in ("sort", "topk", "kthvalue") or arguments.get("stable"):
        return results
    if not arguments.get("sorted", True):
        raise Unsupported("a proof in float32 cannot know the order of a topk with sorted=False")
    if not has_unknowns(arguments["self"]):
        return results
    (values, indices), axis = results, arguments.get("dim", -1)
    rows = read_written(block, arguments["self"]).copied().rows(axis)
    return values, partial(_indices_without_ties, rows, indices, indices if name == "kthvalue" else indices.rows(axis))
