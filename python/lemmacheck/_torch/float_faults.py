"""Finds the NaNs and infinities that a call in floats has made from finite numbers."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from .._core import Undefined
from .native import (Function, has_tag, is_numeric, leaves_of, mapped_tensors, name_of, storage_of, targets_of,
                     tensors_in)

_LOGARITHMS = {"log", "log2", "log10", "log1p"}  # that of 0 is −∞, which is one way to write a mask
_HAVING_A_SUM = {torch.float16, torch.bfloat16, torch.float32, torch.float64}


def _are(test: Function, x: Any) -> Any:
    """Applies `torch.isnan` or `torch.isinf` to an argument of any type."""
    if isinstance(x, (float, complex, np.inexact)) or (isinstance(x, np.ndarray) and x.dtype.kind in "fc"):
        x = torch.tensor(np.array(x, np.complex128))
    is_dense = isinstance(x, Tensor) and not x.is_nested and not x.is_meta and storage_of(x) is not None
    if not is_dense or not is_numeric(x):
        return torch.tensor(False)
    if x.dtype not in _HAVING_A_SUM:
        return test(x)
    # One quick pass settles most tensors: a NaN makes the sum NaN, and an infinity makes it infinite or NaN.
    total = x.detach().sum()
    return test(x) if total.isnan() or test(total) else torch.tensor(False)


def _unexplained(is_odd: Tensor, causes: list[Tensor], is_elementwise: bool) -> Tensor:
    for is_cause in causes:
        is_odd = is_odd & ~(is_cause if is_elementwise and is_cause.dim() <= is_odd.dim() else is_cause.any())
    return is_odd


def _overflows_anyway(function: Function, args: Any, kwargs: dict[str, Any], result: Tensor) -> bool:
    """Whether an infinite result stays when the tensors' infinities are zeros. So a mask hides no overflow."""
    others = [x for x in leaves_of((args, kwargs)) if not isinstance(x, Tensor)]
    if any(_are(torch.isinf, x).any() for x in others):
        return False

    def finite(x: Tensor) -> Tensor:
        return torch.where(x.isfinite(), x, 0) if (_are(torch.isinf, x) | _are(torch.isnan, x)).any() else x

    args, kwargs = mapped_tensors(finite, (args, kwargs))
    with torch.random.fork_rng([]):
        returned = function(*args, **kwargs)
    again = (targets_of(name_of(function), args, kwargs) or tensors_in(returned))[0]
    return again.shape == result.shape and bool((again.isinf() & result.isinf()).any())


def require_a_value(function: Function, args: Any, kwargs: dict[str, Any], result: Tensor) -> None:
    """A NaN must come from a NaN, and an infinity from either. The arguments are as they were before the call."""
    is_nan, is_infinite = _are(torch.isnan, result), _are(torch.isinf, result)
    if not (is_nan | is_infinite).any():
        return
    name, arguments = name_of(function).strip("_"), leaves_of((args, kwargs))
    is_elementwise = has_tag(name, torch.Tag.pointwise) or has_tag(name[1:], torch.Tag.pointwise)
    nans, infinities = ([_are(test, x) for x in arguments] for test in (torch.isnan, torch.isinf))
    if _unexplained(is_nan, nans, is_elementwise).any():
        raise Undefined("its result is NaN")
    if name in _LOGARITHMS or not is_infinite.any():
        return
    if (_unexplained(is_infinite, nans + infinities, is_elementwise).any()
            or (not is_elementwise and _overflows_anyway(function, args, kwargs, result))):
        raise Undefined(f"it divides by zero or overflows {str(result.dtype).removeprefix('torch.')}")
