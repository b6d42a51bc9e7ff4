"""Converts operands and results to a dtype. Between floating dtypes nothing changes, except in a proof in float32."""

from typing import Any

import torch
from torch import Tensor

from .._array import Array, as_array, trunc
from .._core import Arithmetic, Real, Solver
from .._refusals import Unsupported
from .block import Block, origin_of
from .complexes import pairs
from .native import is_numeric, shape_in_reals
from .pointwise import ARITHMETIC
from .rounding_errors import RoundingErrors
from .stores import CONSTANTS, REALS, in_dtype, read, read_in, read_written


def converted(x: Array, source: torch.dtype, target: torch.dtype) -> Array:
    if source == target or (source.is_floating_point and target.is_floating_point):
        return x
    x.require_written()
    if source.is_complex and target == torch.bool:
        return x[..., 0].is_nonzero() | x[..., 1].is_nonzero()
    if source.is_complex != target.is_complex:
        if source.is_complex:
            raise Unsupported("lemmacheck cannot convert a complex tensor to a real one: use torch.view_as_real")
        return pairs(x)
    if target == torch.bool:
        return x.is_nonzero()
    if source.is_floating_point:
        x = trunc(x)
    if not target.is_floating_point and not target.is_complex:
        require_in_range(x, target)
    return x


def cast_in_floats(solver: Solver, x: Array, source: torch.dtype | None, target: torch.dtype) -> Array:
    """Casts to a floating dtype in a proof in float32. Python's data has no source dtype. Integers must stay exact."""
    if source in (target, torch.bool):
        return x
    if x.is_known():
        return in_dtype(x, target)
    errors = RoundingErrors(solver, target, "a cast")
    if source is not None and not source.is_floating_point:
        x.dense().require_each_within(1 / errors.unit)
        return x
    return errors.correctly_rounded(x) if source is None or source.itemsize > target.itemsize else x


def operand_for(block: Block, x: Any, blank: Tensor) -> Array:
    """Reads a tensor or a Python number, and converts it to the dtype of the blank."""
    if isinstance(x, Tensor):
        array = converted(read_in(block, x), x.dtype, blank.dtype)
    elif isinstance(x, complex):
        array = converted(pairs(x.real, x.imag), torch.complex128, blank.dtype)
    else:
        array = converted(as_array(x), torch.float64, blank.dtype)
    if block.float_solver is not None and is_numeric(blank):
        source = x.dtype.to_real() if isinstance(x, Tensor) else None
        return cast_in_floats(block.float_solver, array, source, blank.dtype.to_real())
    return array.rounded(block.numbers) if is_numeric(blank) else array


def pointwise_operands(block: Block, name: str, args: Any, blank: Tensor) -> list[Any]:
    """Reads the operands of an elementwise operation as arrays. The options that follow them stay as they are."""
    numbers = block.numbers if is_numeric(blank) else REALS

    def operand(position: int, x: Any) -> Any:
        origin = origin_of(x) if isinstance(x, Tensor) else None
        if origin is not None and origin.numbers is CONSTANTS and x.dim() == 0:
            x = read(x).number()
        elif isinstance(x, Tensor):
            return read_written(block, x).rounded(numbers)
        if name in ARITHMETIC and position < 2:
            return as_array(x).rounded(numbers) if numbers.is_fixed else as_array(x)
        return as_array(x) if position == 0 or isinstance(x, Real) else x

    if name == "masked_fill":
        return [operand_for(block, args[0], blank), read_written(block, args[1]), operand_for(block, args[2], blank)]
    if name == "where":
        return [read_written(block, args[0]), *(operand_for(block, x, blank) for x in args[1:])]
    operands = [operand(position, x) for position, x in enumerate(args)]
    if name == "nan_to_num":
        limits = torch.finfo(blank.dtype if is_numeric(blank) else torch.float32)
        given = [*operands[1:], None, None, None]
        return [operands[0], *(default if x is None else x for x, default in zip(given, (0, limits.max, limits.min)))]
    return operands


def require_in_range(x: Array, dtype: torch.dtype) -> None:
    """Where PyTorch would wrap around, an integer that came from our numbers has no value."""
    if dtype != torch.bool:
        x.dense().require_integers(torch.iinfo(dtype).min, torch.iinfo(dtype).max)


def fitted(x: Array, blank: Tensor, numbers: Arithmetic) -> Array:
    """Gives a result the shape of its blank. Floating numbers are rounded, and integers must fit the dtype."""
    x = x.reshape(shape_in_reals(blank))
    if is_numeric(blank):
        return x.rounded(numbers).tagged(numbers)
    if x.is_finite():  # or else some are uninitialised
        require_in_range(x, blank.dtype)
    return x.tagged(None)
