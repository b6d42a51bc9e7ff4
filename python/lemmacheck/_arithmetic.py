"""Into an arithmetic, and out of it again. PyTorch is imported only where it is needed."""

import sys
from contextlib import AbstractContextManager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._array import Array, as_array, stacked
from ._core import Arithmetic, Real
from ._numpy import real_array


class Unsupported(NotImplementedError):
    """PyTorch was asked for something that lemmacheck cannot compute in its own numbers."""


def using(arithmetic: str) -> AbstractContextManager[None]:
    """Inside this block, every floating tensor holds numbers of that arithmetic, whatever its dtype.

    It is "exact", "real", "F_8" or another F_s, "float64", "float32", "float16" or "bfloat16". Tensors that were made
    earlier, and Python's floats, count at their exact binary values. Results stay in the arithmetic after the block.
    """
    from ._torch.calls import computing_in
    return computing_in(Arithmetic(arithmetic))


def _beside_tensors(cls: type, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
    from ._torch.calls import call_with_reals
    return call_with_reals(function, args, kwargs or {})


# So PyTorch takes a Real wherever it takes a tensor.
setattr(Real, "__torch_function__", classmethod(_beside_tensors))


def is_tensor(data: object) -> bool:
    return isinstance(data, getattr(sys.modules.get("torch"), "Tensor", ()))


def array_of(data: Any) -> Array:
    """A tensor, a NumPy array, a number, or nested lists of those."""
    if is_tensor(data):
        from ._torch.tensors import read_in_this_block
        return read_in_this_block(data)
    if isinstance(data, (list, tuple, range)):
        parts = [array_of(part) for part in data]
        if len({part.shape for part in parts}) > 1:
            raise ValueError(f"these rows differ in shape: {sorted({part.shape for part in parts})}")
        return stacked(parts) if parts else as_array(np.empty(0))
    return as_array(data)


def values(data: Any) -> NDArray[np.object_]:
    """The exact values of a tensor, a NumPy array or nested lists, as a NumPy array of Real."""
    return real_array(array_of(data).reals())
