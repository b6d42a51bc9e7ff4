"""Runs one ATen operation that writes to none of its arguments, in an arithmetic of ours.

PyTorch runs it first, on stand-ins. That checks the call, and gives blanks of the right shapes, dtypes and strides for
our numbers. Its floats are then thrown away.
"""

import math
from contextlib import contextmanager
from functools import partial
from typing import Any, Callable, Iterator

import numpy as np
import torch
from torch import Tensor

from .._array import Array, as_array, fabs, where
from .._core import Arithmetic, Flat, Real, Undefined
from .._refusals import Unsupported, nearest_float
from .attention import as_attention
from .block import Block, Origin
from .casts import converted, fitted, operand_for, pointwise_operands, require_in_range
from .catalogue import AS_PYTHON_VALUES, CONSTRUCTORS, COPIES, DIVISIONS, ON_AXES, RANGES, is_drawn, require_operation
from .complexes import COMPLEX, MAKING_COMPLEX, pairs
from .float_proofs import in_pytorchs_order, with_rounding_errors
from .moves import MOVES, moved
from .native import (UNINITIALISED, arguments_by_name, aten, is_numeric, leaves_of, mapped_tensors, name_of, natively,
                     places_of, shape_in_reals, tensors_in)
from .pointwise import ARITHMETIC, BITWISE, COMPARISONS, POINTWISE
from .rounding_errors import no_bound_error
from .scatters import SCATTERS, is_combining, is_scattered, scattered
from .stand_ins import blanks_of
from .stores import REALS, Held, as_bytes, filled, hold, is_held, read, read_data, read_written, store_of


@contextmanager
def naming(name: str, numbers: Arithmetic) -> Iterator[None]:
    """Adds the name of the operation to an Undefined that is raised inside it."""
    try:
        yield
    except Undefined as error:
        raise Undefined(f"{name} has no value in {numbers.name}: {error}") from None


def _constructed(block: Block, name: str, args: Any, blank: Tensor) -> Array:
    if name in UNINITIALISED:
        return Array.of(Flat.unwritten(blank.numel() * (1 + blank.is_complex())), [-1])
    if name in RANGES and blank.is_complex():
        raise Unsupported(f"lemmacheck has no {name} of complex numbers")
    if name == "arange":
        start = args[0] if len(args) > 1 else 0
        step = args[2] if len(args) > 2 else 1
        return as_array(np.arange(len(blank))) * Real(step) + Real(start)
    if name in ("linspace", "logspace"):
        first, last = read_data(block, args[0]), read_data(block, args[1])
        if name == "linspace":
            first, last = (converted(x, torch.float64, blank.dtype) for x in (first, last))
        points = as_array(np.arange(len(blank))) * (last - first) / max(len(blank) - 1, 1) + first
        points = points if name == "linspace" else as_array(args[3] if len(args) > 3 else 10) ** points
        return converted(points, torch.float64, blank.dtype)
    if "full" in name or name == "scalar_tensor":
        return operand_for(block, args[-1], blank).broadcast_to(shape_in_reals(blank))
    return read(blank)


def _on_complex_numbers(block: Block, name: str, args: Any, kwargs: dict[str, Any]) -> Array:
    def operand(x: Any) -> Array:
        if not isinstance(x, Tensor):
            return pairs(x.real, x.imag)
        return read_written(block, x) if x.is_complex() else pairs(read_written(block, x).rounded(block.numbers))

    if name not in COMPLEX or kwargs.get("rounding_mode"):
        raise Unsupported(f"lemmacheck has no {name} on complex tensors: use torch.view_as_real")
    return COMPLEX[name](*(operand(x) for x in [*args, *kwargs.values()] if x is not None))


def _pointwise(block: Block, name: str, args: Any, kwargs: dict[str, Any], blank: Tensor) -> Array:
    if name in BITWISE and blank.dtype != torch.bool:
        raise Unsupported(f"lemmacheck has no {name} of integers that depend on unknowns")
    if name == "pow" and not is_numeric(blank) and isinstance(args[1], Tensor):
        raise Unsupported("lemmacheck has no integer pow whose exponent depends on unknowns")
    operands = pointwise_operands(block, name, args, blank)
    if name in COMPARISONS or name in DIVISIONS or name in ("maximum", "minimum"):
        common = torch.result_type(*args[:2])
        if not common.is_floating_point and common != torch.int64:
            for x in operands[:2]:
                require_in_range(as_array(x), common)
    return POINTWISE[name](*operands, **kwargs)


def _on_axes(block: Block, name: str, args: Any, kwargs: dict[str, Any], blank: Tensor) -> Any:
    numbers = block.numbers if any(map(is_numeric, [*tensors_in(args), blank])) else REALS
    if name in ("sum", "nansum", "prod", "cumsum", "cumprod") and not is_numeric(blank):
        return ON_AXES[name](REALS, operand_for(block, args[0], blank), *args[1:])
    # With beta=0, PyTorch reads no element of the first operand, which is often torch.empty.
    first = [as_array(0)] if kwargs.get("beta") == 0 else []
    args, kwargs = mapped_tensors(partial(read_written, block), (args[len(first):], kwargs))
    kwargs.pop("dtype", None)
    return ON_AXES[name](numbers, *first, *args, **kwargs)


def _computes_with_floats(name: str, by_name: dict[str, Any], blank: Tensor) -> bool:
    only_moves = name in CONSTRUCTORS | COPIES or (name in MOVES and not is_combining(name, by_name))
    has_a_float = name in COMPARISONS and isinstance(by_name["other"], float)
    return not only_moves and (has_a_float or any(map(is_numeric, [blank, *tensors_in(by_name)])))


def _results(block: Block, operation: Any, args: Any, kwargs: dict[str, Any], blank: Tensor) -> Any:
    name = name_of(operation)
    by_name = arguments_by_name(operation, args, kwargs)
    if block.float_solver is not None and _computes_with_floats(name, by_name, blank):
        return with_rounding_errors(block, block.float_solver, operation, args, kwargs, blank)
    if (attention := as_attention(block, name, args, kwargs, blank)) is not None:
        return attention
    if name in CONSTRUCTORS or name in RANGES:
        return _constructed(block, name, args, blank)
    if is_drawn(operation, args):
        return read(blank)
    if name in COPIES or name == "clone":
        x = operand_for(block, args[name == "copy"], blank)
        return x.broadcast_to(shape_in_reals(blank))
    if is_scattered(name, by_name):
        result = scattered(block, operation, by_name, blank)
    elif name in MOVES:
        return moved(block, operation, by_name, blank)
    elif name in MAKING_COMPLEX:
        return MAKING_COMPLEX[name](*(read_written(block, x) for x in args))
    elif name != "where" and (blank.is_complex() or any(x.is_complex() for x in tensors_in((args, kwargs)))
                              or any(isinstance(x, complex) for x in args)):
        return _on_complex_numbers(block, name, args, kwargs)
    elif name in ON_AXES:
        result = _on_axes(block, name, args, kwargs, blank)
    elif blank.is_complex():
        return where(read_written(block, args[0])[..., None], *(operand_for(block, x, blank) for x in args[1:]))
    else:
        result = _pointwise(block, name, args, kwargs, blank)
    # A sum or a product of truths is a truth.
    counts_truths = blank.dtype == torch.bool and (name in ARITHMETIC or name in SCATTERS or name in ON_AXES)
    return result.is_nonzero() if counts_truths and isinstance(result, Array) else result


def _are_close(x: Array, y: Array, relative: float = 1e-5, absolute: float = 1e-8, equal_nan: bool = False) -> Array:
    are_equal = x.equals(y)
    x, y = where(are_equal, 0, x), where(are_equal, 0, y)
    return (fabs(y) < math.inf) & (fabs(x - y) <= fabs(y) * relative + absolute)


def _as_python_value(block: Block, name: str, args: Any) -> Any:
    """Runs an operation whose result is a Python number or bool, or has no shape until it is computed."""
    if any(x.is_complex() for x in args[:2]):
        raise Unsupported(f"lemmacheck has no {name} of this kind on complex tensors: use torch.view_as_real")
    x, *others = (read_written(block, each) for each in args[:2])
    if name == "nonzero":
        return torch.nonzero(torch.tensor(x.is_nonzero().doubles()))
    if name == "allclose" and block.float_solver is not None:
        raise no_bound_error(name)
    if name == "allclose":
        return bool(_are_close(x, others[0], *args[2:]).doubles().all())
    if name == "equal":
        return x.shape == others[0].shape and bool(x.equals(others[0]).doubles().all())
    if not is_numeric(args[0]):
        return as_bytes(x, args[0].dtype).item()
    # The user's own call of item() never comes here, so it is PyTorch that wants a Python number.
    if x.number() != (nearest := nearest_float(x.number())):
        raise Unsupported(f"PyTorch takes only a Python number here, which would round {x.number()}")
    return nearest


def _tensor_of(origin: Origin, name: str, result: Array | Callable[[], Array], blank: Tensor) -> Tensor:
    """Puts a result into its blank. A result that is a function is called only when the tensor is read."""
    def finished() -> Array:
        with naming(name, origin.numbers):
            return fitted(result() if callable(result) else result, blank_like, origin.numbers)

    blank_like = torch.empty_like(blank, device="meta")
    if not callable(result):
        return filled(blank, finished(), origin)
    store = store_of(hold(blank, finished, origin))
    if isinstance(store, Held) and blank.is_contiguous():
        store.recipe = result
    return blank


def _remember_source(cast: Tensor, source: Tensor | float) -> None:
    store = store_of(cast)
    if isinstance(store, Held) and isinstance(source, Tensor) and source.is_floating_point() and not is_held(source):
        store.before_rounding = Flat.unwritten(len(store.flat))
        store.before_rounding.put(places_of(cast), read(source).dense())


def computed(block: Block, operation: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """Runs the operation. Its results still have PyTorch's own class, so the caller passes them to `handed_out`."""
    name = name_of(operation)
    require_operation(operation, args)
    kwargs = {key: value for key, value in kwargs.items() if key != "check_errors"}
    with natively(), torch.no_grad():
        outputs = blanks_of(operation, args, kwargs)
        with naming(name, block.numbers):
            if name in AS_PYTHON_VALUES:
                return _as_python_value(block, name, args)
            blanks = [blank.to_dense() for blank in leaves_of(outputs)]
            has_elements = any(blank.numel() > 0 for blank in blanks)
            results = leaves_of(_results(block, operation, args, kwargs, blanks[0])) if has_elements else blanks
            if has_elements and block.float_solver is not None:
                results = in_pytorchs_order(block, name, arguments_by_name(operation, args, kwargs), results)
        origin = block.origin_after(tensors_in((args, kwargs)))
        tensors = [_tensor_of(origin, name, result if blank.numel() > 0 else as_array(np.empty(0)), blank)
                   for result, blank in zip(results, blanks)]
        if operation is aten._to_copy.default and tensors[0].is_floating_point():
            _remember_source(tensors[0], args[0])
    return tensors[0] if isinstance(outputs, Tensor) else type(outputs)(tensors)
