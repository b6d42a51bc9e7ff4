"""The methods of Real that are written in Python: how it meets formats, pickles, NumPy and PyTorch."""

from typing import Any

from ._core import Formula, Real
from ._digits import formatted
from ._numpy import apply_function, apply_ufunc
from ._refusals import checked_float
from ._stored import reduce_real


def _as_index(x: Real) -> int:
    """The sum of a mask is a Real, and must still serve as a count."""
    whole = int(x)
    if x != whole:
        raise TypeError(f"{x} is no whole number, so it cannot be an index")
    return whole


def _beside_tensors(cls: type, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
    from ._torch.number_tensor import call_outside_a_mode
    return call_outside_a_mode(function, types, args, kwargs or {})


def add_methods() -> None:
    methods = {"__format__": formatted, "__float__": checked_float, "__index__": _as_index, "__reduce__": reduce_real,
               "__array_ufunc__": apply_ufunc, "__array_function__": apply_function,
               "__torch_function__": classmethod(_beside_tensors)}
    for name, method in methods.items():
        setattr(Real, name, method)
    for name in ("__array_ufunc__", "__array_function__"):
        setattr(Formula, name, methods[name])
