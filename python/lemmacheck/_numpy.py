"""NumPy arrays whose arithmetic stays exact.

In a plain object array, `np.where`, `np.maximum` and the like leave Python's own numbers, which then divide in floats.
So do the truths that a comparison gives, and their sums. Here NumPy says what kind of result an operation has, and one
that would be a float is a Real.
"""

import math
import operator
from typing import Any, Callable

import numpy as np
from numpy.typing import NDArray

from ._array import Array, as_array
from ._comparisons import note_comparison
from ._core import Flat, Formula, Real, choose
from ._digits import briefly
from ._refusals import Unsupported, exact_work, setting
from ._stored import VERSION, check_version


def _higher(x: Real, y: Real) -> Real:
    return choose(x < y, y, x)


def _lower(x: Real, y: Real) -> Real:
    return choose(y < x, y, x)


# NumPy's own would branch on an unknown, or has no loop for objects.
_FORMULAS: dict[np.ufunc, Callable[..., Any]] = {
    np.maximum: _higher,
    np.minimum: _lower,
    getattr(np, "_core").umath.clip: lambda x, low, high: _lower(_higher(x, low), high),
    np.sign: lambda x: choose(x > 0, 1, choose(x < 0, -1, 0)),
    np.log1p: lambda x: (1 + x).log(),
    np.log2: lambda x: x.log() / Real(2).log(),
    np.logaddexp: lambda x, y: (x.exp() + y.exp()).log(),
    np.expm1: lambda x: x.exp() - 1,
    np.floor: Real.floor,
    np.ceil: lambda x: -(-x).floor(),
}
_COMPARISONS: dict[np.ufunc, Callable[..., Any]] = {
    np.equal: operator.eq,
    np.not_equal: operator.ne,
    np.less: operator.lt,
    np.less_equal: operator.le,
    np.greater: operator.gt,
    np.greater_equal: operator.ge,
}
_STATEMENTS: dict[np.ufunc, Callable[..., Any]] = {
    **_COMPARISONS,
    np.isfinite: lambda x: abs(x) < math.inf,
    np.isinf: lambda x: abs(x) == math.inf,
    np.isnan: lambda x: False,
    **dict.fromkeys([np.logical_and, np.bitwise_and], lambda p, q: (p != 0) & (q != 0)),
    **dict.fromkeys([np.logical_or, np.bitwise_or], lambda p, q: (p != 0) | (q != 0)),
    **dict.fromkeys([np.logical_xor, np.bitwise_xor], lambda p, q: (p != 0) ^ (q != 0)),
    **dict.fromkeys([np.logical_not, np.invert], lambda p: p == 0),
}
# On objects, these bring in no float of their own. Others do: np.cov multiplies by 1/n as a float.
_EXACT_FUNCTIONS = frozenset("""
    all allclose amax amin any append apply_along_axis argmax argmin argpartition argsort argwhere around array2string
    array_equal array_equiv array_repr array_split array_str astype atleast_1d atleast_2d atleast_3d average bincount
    block broadcast_arrays broadcast_to can_cast choose clip column_stack compress concatenate convolve copy copyto
    correlate count_nonzero cross cumprod cumsum cumulative_prod cumulative_sum delete diag diag_indices_from diagflat
    diagonal diff dot dsplit dstack ediff1d einsum empty_like expand_dims extract fill_diagonal flatnonzero flip fliplr
    flipud full_like hsplit hstack imag inner insert intersect1d isclose iscomplexobj isin isneginf isposinf isrealobj
    ix_ kron lexsort linspace matmul matrix_power matrix_transpose max may_share_memory mean median meshgrid min
    moveaxis multi_dot ndim nonzero norm ones_like outer packbits pad partition place polyval prod ptp put
    put_along_axis putmask ravel real repeat reshape resize result_type roll rollaxis rot90 round searchsorted select
    setdiff1d shape shares_memory size sliding_window_view sort split squeeze stack std sum swapaxes take
    take_along_axis tensordot tile trace transpose trapezoid tril tril_indices_from trim_zeros triu triu_indices_from
    union1d unique unstack var vdot vsplit vstack where zeros_like""".split())
# These give truths from truths, where arithmetic on 0 and 1 would count.
_PRODUCTS = frozenset("convolve correlate dot einsum inner kron outer tensordot vdot".split())


def _on_each(function: Callable[..., Any], operands: int) -> Callable[..., Any]:
    """It takes ordinary object arrays, so that NumPy does not hand the call back to a Real or an ExactArray."""
    ufunc = np.frompyfunc(function, operands, 1)
    return lambda *arrays: ufunc(*(np.asarray(x, object) for x in arrays))


_as_real = _on_each(Real, 1)
_choose = _on_each(choose, 3)
_is_nonzero = _on_each(lambda x: x != 0, 1)


def _plain(x: Any) -> Any:
    return x.view(np.ndarray) if isinstance(x, ExactArray) else x


def is_truth(x: Any) -> bool:
    return isinstance(x, (bool, np.bool_, Formula))


def _kind_of(operand: Any) -> str:
    """As in a dtype: "b" for truths, "i" or "u" for integers, and "f" for numbers."""
    array = np.asarray(operand)
    if array.dtype != object:
        return str(array.dtype.kind)
    return "b" if array.size > 0 and all(map(is_truth, array.flat)) else "f"


def _reals(operand: Any) -> NDArray[np.object_]:
    return np.asarray(_as_real(operand), object)


def _element(x: Any) -> Any:
    """An integer or a float of Python or NumPy would divide in floats."""
    return Real(x) if isinstance(x, (int, float, np.integer, np.floating)) and not is_truth(x) else x


def _as_truths(result: Any) -> Any:
    if not isinstance(result, np.ndarray):
        return result if isinstance(result, Formula) else np.bool_(bool(result))
    return (result if any(isinstance(x, Formula) for x in result.flat) else result.astype(bool)).view(ExactArray)


def kept_exact(result: Any) -> Any:
    if type(result) in (tuple, list):
        return type(result)(map(kept_exact, result))
    if not isinstance(result, np.ndarray):
        return result
    if result.dtype != object:
        return result.view(ExactArray) if result.dtype.kind in "biu" else _plain(result)
    elements = result.view(np.ndarray)
    if _kind_of(elements) == "b":
        return _as_truths(elements)
    is_blank = any(x is None for x in elements.flat)  # as np.empty_like leaves it
    if not is_blank and not all(isinstance(x, Real) for x in elements.flat):
        elements = _reals(elements)
    return elements.view(ExactArray)


def _kind_of_result(ufunc: np.ufunc, method: str, inputs: Any, dtype: Any) -> str:
    """NumPy's own rules give it, and reject what they do not allow, such as & on numbers."""
    dtypes = [np.dtype({"b": bool, "f": float}.get(kind, int)) for kind in map(_kind_of, inputs)]
    if method in ("__call__", "outer"):
        kind = ufunc.resolve_dtypes((*dtypes, *[None] * ufunc.nout))[-1].kind
    else:
        kind = ufunc.reduce(np.ones(1, dtypes[0]), keepdims=True).dtype.kind
    return str(kind if dtype is None else np.dtype(dtype).kind).replace("O", "f")


def apply_ufunc(_: Any, ufunc: np.ufunc, method: Any, *inputs: Any, **kwargs: Any) -> Any:
    if any(getattr(x, "__array_ufunc__", 0) is None or hasattr(x, "untyped_storage") for x in inputs):
        return NotImplemented
    inputs, outs = tuple(map(_plain, inputs)), kwargs.get("out")
    kwargs = {key: tuple(map(_plain, value)) if key == "out" else _plain(value) for key, value in kwargs.items()}
    if method in ("at", "reduceat"):
        return kept_exact(getattr(ufunc, method)(*inputs, **kwargs))

    kind = _kind_of_result(ufunc, method, inputs, kwargs.get("dtype"))
    if ufunc in _COMPARISONS and all(_kind_of(x) != "b" for x in inputs):
        note_comparison(map(np.asarray, inputs), as_array)
    has_objects = any(np.asarray(x).dtype == object for x in inputs)
    if not has_objects and kind != "f" and all(_kind_of(x) != "f" for x in inputs):
        result = getattr(ufunc, method)(*inputs, **kwargs)
    else:
        result = _on_reals(ufunc, method, inputs, kind, kwargs)
    return outs[0] if outs else kept_exact(_element(result))


def _on_reals(ufunc: np.ufunc, method: str, inputs: Any, kind: str, kwargs: dict[str, Any]) -> Any:
    if kind != "b" and (ufunc in _STATEMENTS or (kind != "f" and any(_kind_of(x) == "f" for x in inputs))):
        raise Unsupported(f"lemmacheck has no np.{ufunc.__name__} that makes integers from Reals or unknowns")
    own = _FORMULAS.get(ufunc) or _STATEMENTS.get(ufunc)
    function = np.frompyfunc(own, ufunc.nin, 1, identity=ufunc.identity) if own else ufunc
    kwargs.pop("dtype", None)
    if kind != "b":
        return getattr(function, method)(*map(_reals, inputs), **kwargs)
    (out,), is_elementwise = kwargs.pop("out", [None]), method == "__call__"
    is_written = kwargs.pop("where", True) if is_elementwise else True
    truths = _as_truths(_is_nonzero(getattr(function, method)(*map(_reals, inputs), **kwargs)))
    if out is not None:
        np.copyto(out, _plain(truths), "unsafe", is_written)
    return truths


def apply_function(_: Any, /, func: Any, types: Any, args: Any, kwargs: Any) -> Any:
    name = func.__name__
    if name not in _EXACT_FUNCTIONS:
        raise Unsupported(f"lemmacheck has no np.{name}, since NumPy may round inside it")
    if func is np.where and len(args) == 3:
        if np.asarray(args[0]).dtype != object and all(_kind_of(x) in "iu" for x in args[1:]):
            return kept_exact(np.where(*map(_plain, args)))
        chosen = _choose(*args)
        return kept_exact(_is_nonzero(chosen) if _kind_of(args[1]) == _kind_of(args[2]) == "b" else chosen)
    order = (*args[1:2], kwargs.get("ord"))[0] if name == "norm" else None
    if order not in (None, "fro", 1, 2, math.inf, -math.inf):
        raise Unsupported(f"lemmacheck has no np.linalg.norm of order {order}, whose root NumPy would round")

    arrays = [x for x in args if isinstance(x, np.ndarray)]
    counts_truths = name in _PRODUCTS and all(_kind_of(x) == "b" for x in arrays)
    with setting(exact_work, None if name in ("astype", "array2string", "array_repr") else f"np.{name}"):
        result = func._implementation(*args, **kwargs)
        is_of_floats = isinstance(result, (np.ndarray, np.generic)) and result.dtype.kind == "f"
        if is_of_floats and kwargs.get("dtype") is None and name != "astype":
            result = _again_on_reals(func, args, kwargs)
    return kept_exact(_is_nonzero(result) if counts_truths else result)


def _again_on_reals(function: Any, args: Any, kwargs: Any) -> Any:
    """NumPy turned truths or integers into floats, as np.dot does beside floats."""
    def converted(x: Any) -> Any:
        if isinstance(x, (list, tuple)):
            return type(x)(map(converted, x))
        return real_array(_reals(x)) if isinstance(x, ExactArray) else x

    result = function._implementation(*converted(args), **kwargs)
    if getattr(result, "dtype", object) != object:
        raise Unsupported(f"lemmacheck has no np.{function.__name__} of this kind, which NumPy computes in floats")
    return result


class ExactArray(np.ndarray[Any, np.dtype[Any]]):
    """An object array of Real, or the truths or integers that come from one. Unknown truths are Formulas."""

    __array_ufunc__ = apply_ufunc
    __array_function__ = apply_function

    def __getitem__(self, key: Any) -> Any:
        """In a proof a count is a Real on symbolic inputs, so it must be one on concrete inputs too."""
        item = super().__getitem__(key)
        return _element(item) if self.dtype == object or exact_work.get() is not None else item

    def __setitem__(self, key: Any, value: Any) -> None:
        if self.dtype == object:
            value = _reals(value)
            value = _is_nonzero(value) if _kind_of(self) == "b" else value[()]
        super().__setitem__(key, value)

    real = property(lambda x: x)
    imag = property(np.zeros_like)

    def fill(self, value: Any) -> None:
        self[...] = value

    def dot(self, other: Any, out: Any = None) -> Any:
        return np.dot(self, other, out)

    def astype(self, dtype: Any, *args: Any, **kwargs: Any) -> Any:
        """Only Reals leave as floats. Truths and integers become Reals instead."""
        kind, own_kind = np.dtype(dtype).kind, _kind_of(self)
        if own_kind != "f" and (kind in "fO" or (kind in "iu" and self.dtype == object)):
            return real_array(_reals(self))
        if kind == "b" and self.dtype == object:
            return self != 0
        return kept_exact(_plain(self).astype(dtype, *args, **kwargs))

    def __repr__(self) -> str:
        if self.dtype != object:
            return repr(_plain(self))
        return f"array({text_of(_plain(self), 'array(')})"

    def __reduce_ex__(self, protocol: Any) -> Any:
        if self.dtype != object:
            return _plain(self).__reduce_ex__(protocol)
        return load_array, (VERSION, as_array(_plain(self)).dense().formulas(), self.shape)


def _on_numbers(name: str) -> Callable[..., Any]:
    """NumPy's own method would store a sum of truths or integers in floats."""
    def method(x: ExactArray, *args: Any, **kwargs: Any) -> Any:
        return getattr(np.ndarray, name)(x if _kind_of(x) == "f" else x.astype(object), *args, **kwargs)
    return method


for _name in ("mean", "var", "std"):
    setattr(ExactArray, _name, _on_numbers(_name))


def text_of(reals: NDArray[np.object_], prefix: str) -> str:
    def shown(x: Any) -> str:
        return briefly(x) if isinstance(x, Real) else str(x)
    return np.array2string(reals, separator=", ", prefix=prefix, formatter={"object": shown})


def real_array(reals: NDArray[np.object_]) -> NDArray[np.object_]:
    return reals.view(ExactArray)


def load_array(version: int, formulas: Any, shape: tuple[int, ...]) -> NDArray[np.object_]:
    check_version(version)
    return real_array(Array.of(Flat.of_formulas(formulas), shape).reals())
