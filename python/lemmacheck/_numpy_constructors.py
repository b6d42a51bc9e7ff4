"""NumPy's constructors in a proof. They have no hook, and would drop the class that keeps an array exact."""

import math
import sys
from typing import Any, Callable

import numpy as np

from ._core import Formula, Real
from ._numpy import ExactArray, kept_exact
from ._patching import Patches
from ._places import is_users_code
from ._refusals import exact_work


def _is_users_call() -> bool:
    """Above this frame are those of the function that asks, and of its replacement."""
    return is_users_code(sys._getframe(3))


def _converted(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    array = original(*args, **kwargs)
    if not _is_users_call():
        return array
    has_reals = array.dtype == object and any(isinstance(x, (Real, Formula)) for x in array.flat)
    return kept_exact(array) if has_reals or any(isinstance(x, ExactArray) for x in args[:1]) else array


def _empty(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """A NaN has no value, so nothing can be proved from uninitialised memory."""
    array = original(*args, **kwargs)
    if _is_users_call() and array.dtype.kind == "f":
        array.fill(math.nan)
    return array


NUMPY_CONSTRUCTORS = Patches([*((np, name, _converted) for name in ("array", "asarray", "ascontiguousarray")),
                              (np, "empty", _empty)], exact_work)
