"""The methods of Real that are written in Python: how it meets formats, pickles, NumPy and PyTorch."""

import sys
from typing import Any, Callable

from ._array import as_array
from ._comparisons import COMPARISON_OPERATORS, note_comparison
from ._core import Formula, Real
from ._digits import formatted
from ._numpy import apply_function, apply_ufunc, is_truth
from ._places import is_users_code
from ._refusals import checked_float, exact_work
from ._stored import reduce_real

# A bool has these, and computes them as an integer. A Formula raises NeedsNumber, as it does for any branch.
_NEEDING_A_TRUTH = [f"__{name}__" for name in "add radd sub rsub mul rmul truediv rtruediv neg invert int float index "
                    "hash reduce lt le gt ge".split()]


def _as_index(x: Real) -> int:
    """The sum of a mask is a Real, and must still serve as a count."""
    whole = int(x)
    if x != whole:
        raise TypeError(f"{x} is no whole number, so it cannot be an index")
    return whole


def _beside_tensors(cls: type, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
    from ._torch.number_tensor import call_outside_a_mode
    return call_outside_a_mode(function, types, args, kwargs or {})


def _noted(compare: Callable[[Real, Any], Any]) -> Callable[[Real, Any], Any]:
    def method(x: Real, other: Any) -> Any:
        truth = compare(x, other)
        if exact_work.get() is None or truth is NotImplemented or is_truth(other):
            return truth
        if is_users_code(sys._getframe(1)):
            note_comparison([x, other], as_array)
        return truth
    return method


def add_methods() -> None:
    methods = {"__format__": formatted, "__float__": checked_float, "__index__": _as_index, "__reduce__": reduce_real,
               "__array_ufunc__": apply_ufunc, "__array_function__": apply_function,
               "__torch_function__": classmethod(_beside_tensors)}
    methods |= {name: _noted(getattr(Real, name)) for name in COMPARISON_OPERATORS}
    for name, method in methods.items():
        setattr(Real, name, method)
    for name in ("__array_ufunc__", "__array_function__"):
        setattr(Formula, name, methods[name])
    for name in _NEEDING_A_TRUTH:
        setattr(Formula, name, lambda formula, *_: bool(formula))
