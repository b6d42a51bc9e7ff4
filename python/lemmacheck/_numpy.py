"""NumPy arrays that stay arrays of Real.

In a plain object array, `np.where`, `np.maximum` and the like leave Python's own numbers, which then divide in floats.
"""

import math
import operator
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray

from ._core import Formula, Real, choose

# NumPy's own would branch on an unknown, or has no loop for objects.
_FORMULAS: dict[np.ufunc, Callable[..., Any]] = {
    np.maximum: lambda x, y: choose(x < y, y, x),
    np.minimum: lambda x, y: choose(y < x, y, x),
    np.sign: lambda x: choose(x > 0, 1, choose(x < 0, -1, 0)),
    np.log1p: lambda x: (1 + x).log(),
    np.log2: lambda x: x.log() / Real(2).log(),
    np.expm1: lambda x: x.exp() - 1,
    np.floor: Real.floor,
    np.ceil: lambda x: -(-x).floor(),
}
_STATEMENTS: dict[np.ufunc, Callable[..., Any]] = {
    np.equal: operator.eq,
    np.not_equal: operator.ne,
    np.less: operator.lt,
    np.less_equal: operator.le,
    np.greater: operator.gt,
    np.greater_equal: operator.ge,
    np.isfinite: lambda x: abs(x) < math.inf,
    np.isinf: lambda x: abs(x) == math.inf,
    np.isnan: lambda x: False,
    **dict.fromkeys([np.logical_and, np.bitwise_and], lambda p, q: (p != 0) & (q != 0)),
    **dict.fromkeys([np.logical_or, np.bitwise_or], lambda p, q: (p != 0) | (q != 0)),
    **dict.fromkeys([np.logical_not, np.invert], lambda p: p == 0),
}
_as_real = np.frompyfunc(Real, 1, 1)
_choose = np.frompyfunc(choose, 3, 1)


def _plain(x: Any) -> Any:
    return x.view(np.ndarray) if isinstance(x, RealArray) else x


def _kept_real(result: Any) -> Any:
    if isinstance(result, (tuple, list)):
        return type(result)(map(_kept_real, result))
    if not isinstance(result, np.ndarray) or result.dtype != object:
        return result
    elements = result.view(np.ndarray)
    is_blank = any(x is None for x in elements.flat)  # as np.empty_like leaves it
    if not is_blank and not all(isinstance(x, (Real, Formula)) for x in elements.flat):
        elements = np.asarray(_as_real(elements), object)
    return elements.view(RealArray)


def _as_truths(result: Any) -> Any:
    if not isinstance(result, np.ndarray):
        return result if isinstance(result, Formula) else np.bool_(bool(result))
    return result.view(RealArray) if any(isinstance(x, Formula) for x in result.flat) else result.astype(bool)


class RealArray(np.ndarray[Any, np.dtype[np.object_]]):
    """An object array of Real. Comparing unknowns gives one of Formula and bool."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: Any, *inputs: Any, **kwargs: Any) -> Any:
        if "out" in kwargs:
            kwargs["out"] = tuple(map(_plain, kwargs["out"]))
        if method not in ("__call__", "reduce", "accumulate", "outer"):
            return _kept_real(getattr(ufunc, method)(*map(_plain, inputs), **kwargs))
        operands = [_as_real(np.asarray(x, object)) for x in inputs]
        own = _FORMULAS.get(ufunc) or _STATEMENTS.get(ufunc)
        if own is not None:
            kwargs.pop("dtype", None)
        function = np.frompyfunc(own, ufunc.nin, 1, identity=ufunc.identity) if own else ufunc
        result = getattr(function, method)(*operands, **kwargs)
        return _as_truths(result) if ufunc in _STATEMENTS else _kept_real(result)

    def __array_function__(self, function: Callable[..., Any], types: Any, args: Any, kwargs: Any) -> Any:
        if function is np.where and len(args) == 3:
            return _kept_real(_choose(*(np.asarray(x, object) for x in args)))
        return _kept_real(super().__array_function__(function, types, args, kwargs))


def real_array(reals: NDArray[np.object_]) -> NDArray[np.object_]:
    return reals.view(RealArray)
