"""`using` enters an arithmetic, and `values` reads its numbers. PyTorch is imported only where it is needed."""

from __future__ import annotations

import sys
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._array import Array, as_array, nested_array
from ._core import Arithmetic
from ._numpy import real_array

if TYPE_CHECKING:
    import torch

_NAMES = '"exact", "real", an F_s such as "F_8", "float64", "float32", "float16" or "bfloat16"'


def arithmetic_named(name: str | torch.dtype) -> Arithmetic:
    text = name if isinstance(name, str) else str(name).removeprefix("torch.")
    try:
        return Arithmetic(text)
    except ValueError as error:
        limit = f" ({error})" if text.removeprefix("F_").isdigit() and text.startswith("F_") else ""
        raise ValueError(f"there is no arithmetic {name!r}{limit}: expected {_NAMES}") from None


def using(arithmetic: str | torch.dtype) -> AbstractContextManager[None]:
    """Inside this block, PyTorch code computes in that arithmetic.

    In "exact", "real" and an F_s such as "F_8", every floating tensor holds numbers of the arithmetic, whatever its
    dtype, and results stay in it after the block. A float, such as "bfloat16" or torch.bfloat16, is PyTorch's own:
    the block computes what PyTorch does after `model.to(torch.bfloat16)`.
    """
    from ._torch.number_tensor import computing_in
    return computing_in(arithmetic_named(arithmetic))


def is_tensor(data: object) -> bool:
    return isinstance(data, getattr(sys.modules.get("torch"), "Tensor", ()))


def _read(data: Any) -> Array:
    if not is_tensor(data):
        return as_array(data)
    from ._torch.stores import read_in_this_block
    return read_in_this_block(data)


def array_of(data: Any) -> Array:
    """Reads a tensor, a NumPy array, a number, or nested lists of those."""
    array = nested_array(data, _read)
    array.require_written()
    return array


def values(data: Any) -> NDArray[np.object_]:
    """The exact values of a tensor, a NumPy array or nested lists, as a NumPy array of Real."""
    return real_array(array_of(data).reals())
