"""Runs one ATen operation in an arithmetic.

PyTorch runs it first, on whatever floats the tensors have. That checks the call, and gives blanks of the right shapes,
dtypes and strides for our numbers. Its floats are then thrown away.
"""

import math
from contextlib import contextmanager
from functools import partial
from typing import Any, Callable, Iterator

import numpy as np
import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves, tree_map_only

from .._arithmetic import Unsupported, array_of
from .._array import Array, as_array, fabs, stacked, where
from .._core import Arithmetic, Real, Undefined
from .layers import COMPLEX, LAYERS, REALS
from .moves import MOVES, moved
from .pointwise import ARITHMETIC, BITWISE, COMPARISONS, FUNCTIONS, trunc
from .tensors import CONSTANTS, NumberTensor, filled, is_numeric, natively, read, read_in, write

# It gets an operation's name, and a result or why there is none. Only a floating result is rounded in an arithmetic.
Observer = Callable[[str, Array | str], None]

# These read no element of a floating tensor, and what PyTorch makes is taken at its exact value.
_DRAWN = {"rand", "randn", "rand_like", "randn_like", "uniform_", "normal_", "exponential_", "bernoulli_", "normal"}
MADE = {"zeros", "ones", "full", "eye", "scalar_tensor", "zeros_like", "ones_like", "full_like", "new_zeros",
        "new_ones", "new_full"}
EMPTY = {"empty", "empty_like", "empty_strided", "empty_permuted", "new_empty", "new_empty_strided", "zero"}
_AS_PYTHON_VALUES = {"nonzero", "equal", "allclose", "_local_scalar_dense"}
_RANGES = {"arange", "linspace", "logspace"}
_COPIES = {"_to_copy", "copy"}
_POINTWISE = ARITHMETIC | COMPARISONS | BITWISE | FUNCTIONS
_ALL = {*MADE, *EMPTY, *_AS_PYTHON_VALUES, *_RANGES, *_COPIES, *MOVES, *LAYERS, *_POINTWISE}


def name_of(operation: Any) -> str:
    return str(operation.overloadpacket.__name__)


def is_drawn(operation: Any, args: Any) -> bool:
    parameters = args if name_of(operation) == "normal" else args[1:]
    return name_of(operation) in _DRAWN and not any(isinstance(x, Tensor) for x in parameters)


def has_operation(operation: Any) -> bool:
    return name_of(operation) in _ALL


def _with_no_imaginary_part(x: Array) -> Array:
    return stacked([x, as_array(0).broadcast_to(x.shape)], -1)


def converted(x: Array, source: Tensor, target: Tensor) -> Array:
    """From one dtype to another. Between floating ones nothing changes."""
    if source.is_complex() != target.is_complex():
        if source.is_complex():
            raise Unsupported("lemmacheck cannot convert a complex tensor to a real one: use torch.view_as_real")
        return _with_no_imaginary_part(x)
    if target.dtype == torch.bool:
        return x.is_nonzero()
    return trunc(x) if is_numeric(source) and not is_numeric(target) else x


def _made(name: str, args: Any, blank: Tensor) -> Array:
    if name in EMPTY:
        return read(torch.zeros_like(blank))
    if name == "arange":
        start = args[0] if len(args) > 1 else 0
        step = args[2] if len(args) > 2 else 1
        return as_array(np.arange(len(blank))) * Real(step) + Real(start)
    if name in ("linspace", "logspace"):
        first, last = array_of(args[0]), array_of(args[1])
        points = as_array(np.arange(len(blank))) * (last - first) / max(len(blank) - 1, 1) + first
        return points if name == "linspace" else as_array(args[3] if len(args) > 3 else 10) ** points
    if blank.is_floating_point() and ("full" in name or name == "scalar_tensor"):
        return as_array(args[-1]).broadcast_to(blank.shape)
    return read(blank)


def _complex(name: str, args: Any, numbers: Arithmetic) -> Array:
    def pairs(x: Any) -> Array:
        if not isinstance(x, Tensor):
            return array_of([x.real, x.imag])
        return read(x).rounded(numbers) if x.is_complex() else _with_no_imaginary_part(read(x).rounded(numbers))

    if name not in COMPLEX:
        raise Unsupported(f"lemmacheck has no {name} on complex tensors: use torch.view_as_real")
    return COMPLEX[name](*map(pairs, args))


def _as_integer(x: Any, dtype: torch.dtype) -> Any:
    """A Python number that goes into a tensor of integers or truths."""
    if not isinstance(x, (int, float)):
        return x
    return bool(x) if dtype == torch.bool else int(x)


def _pointwise(name: str, args: list[Any], kwargs: dict[str, Any], numbers: Arithmetic, blank: Tensor) -> Array:
    if name in BITWISE and blank.dtype != torch.bool:
        raise Unsupported(f"lemmacheck has no {name} of integers that depend on unknowns")
    if name == "pow" and not is_numeric(blank) and isinstance(args[1], Array):
        raise Unsupported("lemmacheck has no integer pow whose exponent depends on unknowns")
    if name == "nan_to_num":
        limits = torch.finfo(blank.dtype if is_numeric(blank) else torch.float32)
        args = [args[0], limits.max if len(args) < 3 or args[2] is None else args[2],
                limits.min if len(args) < 4 or args[3] is None else args[3]]
    if is_numeric(blank):
        args = [x.rounded(numbers) if isinstance(x, Array) else x for x in args]
    if name in ARITHMETIC or name in COMPARISONS:
        rounds_scalars = numbers.is_fixed if name in ARITHMETIC else numbers.is_float
        args = [as_array(x).rounded(numbers) if rounds_scalars and not isinstance(x, Array) else as_array(x)
                for x in args[:2]] + args[2:]
    elif name in ("masked_fill", "where") and not isinstance(args[-1], Array):
        args[-1] = as_array(args[-1]).rounded(numbers)
    result = _POINTWISE[name](*args, **kwargs)
    return result.is_nonzero() if blank.dtype == torch.bool and name in ARITHMETIC else result


def _results(operation: Any, args: Any, kwargs: dict[str, Any], numbers: Arithmetic, blank: Tensor) -> Any:
    name = name_of(operation)
    if name in MADE or name in EMPTY or name in _RANGES:
        return _made(name, args, blank)
    if name in _COPIES:
        source = args[-1] if name == "_to_copy" else args[1]
        x = converted(read_in(numbers, source), source, blank)
        return x.broadcast_to([*blank.shape, *[2] * blank.is_complex()])

    tensors = [x for x in tree_leaves((args, kwargs)) if isinstance(x, Tensor)]
    if not any(map(is_numeric, [*tensors, blank])):
        numbers = REALS  # integers are never rounded
    if name == "clone":
        return read(args[0])
    if not is_numeric(blank) and name in ("masked_fill", "where", "fill", "index_fill", "scatter", "constant_pad_nd"):
        args = [*args[:-1], _as_integer(args[-1], blank.dtype)]
    if not is_numeric(blank) and name in ("sum", "prod", "cumsum", "cumprod"):
        return LAYERS[name](REALS, converted(read_in(numbers, args[0]), args[0], blank), *args[1:])
    if name in MOVES:
        return moved(operation, dict(zip((each.name for each in operation._schema.arguments), args)) | kwargs, numbers)
    if any(x.is_complex() for x in tensors) or (blank.is_complex() and name not in LAYERS):
        return _complex(name, [*args, *kwargs.values()], numbers)

    def operand(tensor: Tensor) -> Array | Real:
        x = read(tensor)
        if x.rounded_in is CONSTANTS and not x.shape and (name in ARITHMETIC or name in COMPARISONS):
            return x.dense().reals()[0]
        return x.rounded(numbers) if is_numeric(tensor) else x

    args, kwargs = tree_map_only(Tensor, operand, (args, kwargs))
    if name in LAYERS:
        return LAYERS[name](numbers, *args, **kwargs)
    return _pointwise(name, list(args), kwargs, numbers, blank)


def _are_close(x: Array, y: Array, relative: float = 1e-5, absolute: float = 1e-8, equal_nan: bool = False) -> Array:
    are_equal = x.equals(y)
    x, y = where(are_equal, 0, x), where(are_equal, 0, y)
    return (fabs(y) < math.inf) & (fabs(x - y) <= fabs(y) * relative + absolute)


def _as_python_value(name: str, args: Any, numbers: Arithmetic) -> tuple[Any, Array]:
    """Those operations whose result leaves as a number or a truth, or has no shape until it is computed."""
    x, *others = (read_in(numbers, each) for each in args[:2])
    if name == "_local_scalar_dense":
        kind = type(args[0].new_zeros(()).item())
        (number,) = x.dense().reals()
        # Its item() does not come here, so PyTorch itself wants a Python number.
        if isinstance(args[0], NumberTensor) and kind is float and Real(float(number)) != number:
            raise Unsupported(f"PyTorch takes only a Python number here, which would round {number}")
        return kind(number), x
    if name == "nonzero":
        places = np.argwhere(x.is_nonzero().doubles())
        return torch.tensor(places), as_array(places)
    if name == "allclose":
        is_close = _are_close(x, others[0], *args[2:])
        truth = bool(is_close.doubles().all())
    else:
        truth = x.shape == others[0].shape and bool(x.equals(others[0]).doubles().all())
    return truth, as_array(truth)


@contextmanager
def observed(name: str, numbers: Arithmetic, observer: Observer | None) -> Iterator[list[Array]]:
    """Gives the observer the results that are put in the list, or why there are none."""
    tell = observer or (lambda name, result: None)
    results: list[Array] = []
    try:
        yield results
    except Undefined as error:
        tell(name, str(error))
        raise Undefined(f"{name} has no value in {numbers.name}: {error}") from None
    for result in results:
        tell(name, result)


def computed(operation: Any, args: Any, kwargs: dict[str, Any], numbers: Arithmetic, observer: Observer | None) -> Any:
    """The results of an operation that writes to none of its arguments. Call it natively."""
    name = name_of(operation)
    with observed(name, numbers, observer) as arrays:
        if name in _AS_PYTHON_VALUES:
            value, array = _as_python_value(name, args, numbers)
            arrays.append(array.tagged(numbers if isinstance(value, float) else None))
            return value
        outputs = operation(*tree_map_only(NumberTensor, partial(_stand_in, name), args), **kwargs)
        blanks = [blank.to_dense() for blank in tree_leaves(outputs)]
        results = read(outputs) if is_drawn(operation, args) else _results(operation, args, kwargs, numbers, blanks[0])
        arrays += [fitted(x, blank, numbers) for x, blank in zip(tree_leaves(results), blanks) if x is not None]
    tensors = [filled(blank, array, numbers) for array, blank in zip(arrays, blanks)]
    tensors += [blank.fill_(np.nan) for blank in blanks[len(arrays):]]
    return tensors[0] if isinstance(outputs, Tensor) else tuple(tensors)


def fitted(array: Array, blank: Tensor, numbers: Arithmetic) -> Array:
    if not is_numeric(blank) and blank.dtype != torch.bool:
        array.dense().require_integers(torch.iinfo(blank.dtype).min, torch.iinfo(blank.dtype).max)
    array = array.rounded(numbers).tagged(numbers) if is_numeric(blank) else array.tagged(None)
    return array.reshape([*blank.shape, *[2] * blank.is_complex()])


def _stand_in(name: str, tensor: NumberTensor) -> Tensor:
    """What PyTorch runs on in its place. A known mask or index decides the shape of the result."""
    if not is_numeric(tensor) and read(tensor).is_known():
        return torch.tensor(tensor.numpy()).to(tensor.dtype)
    refuses_blanks = name in ("multinomial", "div", "floor_divide", "remainder", "fmod") or "fill" in name
    return torch.ones_like(tensor) if refuses_blanks else tensor


def copy_into(target: Tensor, source: Tensor, numbers: Arithmetic, observer: Observer | None) -> None:
    with natively(), observed("copy_", numbers, observer) as results:
        blank = torch.empty(source.shape[max(0, source.dim() - target.dim()):], dtype=target.dtype)
        results.append(fitted(converted(read_in(numbers, source), source, target), blank, numbers))
    write(target, results[0], numbers)
