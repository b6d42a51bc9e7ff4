"""The methods by which a tensor's numbers leave PyTorch. Its own would read the bytes of the storage.

In a proof in our numbers they leave as Reals. Elsewhere they are the nearest doubles.
"""

from typing import Any, Callable

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .._array import Array
from .._core import Real
from .._digits import briefly
from .._numpy import real_array, text_of
from .._refusals import Unsupported, checked_float
from .block import Block
from .native import is_numeric, natively
from .stores import as_bytes, keep_in_step, read_in, store_of


def _only(block: Block, tensor: Tensor) -> list[Real]:
    """Reads its one element. That of a complex tensor has two parts."""
    if tensor.numel() != 1:
        raise RuntimeError(f"a tensor with {tensor.numel()} elements is no one number")
    flat = read_in(block, tensor).dense()
    flat.require_written()
    return flat.reals()


def _real(block: Block, tensor: Tensor) -> Real:
    real, *imaginary = _only(block, tensor)
    if any(imaginary):
        raise RuntimeError("a complex number cannot be converted to a real one")
    return real


def _index(block: Block, tensor: Tensor) -> int:
    if is_numeric(tensor) or tensor.numel() != 1:
        raise TypeError("only an integer tensor of one element can be an index")
    return int(_real(block, tensor))


def _converter(block: Block, dtype: torch.dtype) -> Callable[[Array], NDArray[Any]]:
    def converted(x: Array) -> NDArray[Any]:
        if block.is_a_proof or not (dtype.is_floating_point or dtype.is_complex):
            x.require_written()
        doubles = x.doubles()  # this refuses an unknown
        if dtype.is_complex:
            parts = np.vectorize(checked_float, [float])(x.reals()) if block.gives_reals else doubles
            return np.asarray(parts[..., 0] + 1j * parts[..., 1])
        if dtype.is_floating_point:
            return x.reals() if block.gives_reals else doubles
        with natively():
            return np.array(as_bytes(x, dtype).numpy())
    return converted


def _elements(block: Block, tensor: Tensor) -> NDArray[Any]:
    return _converter(block, tensor.dtype)(read_in(block, tensor))


def _numpy(block: Block, tensor: Tensor, force: bool = False) -> NDArray[Any]:
    """It cannot be written to, since its numbers are a copy."""
    if store_of(tensor) is None and not block.gives_reals and not block.numbers.is_fixed:
        with natively():
            return tensor.numpy(force=force)
    array = _elements(block, tensor).copy()
    keep_in_step(block, tensor, array, _converter(block, tensor.dtype))
    shown = real_array(array) if array.dtype == object else array.view()
    shown.flags.writeable = False
    return shown


def _item(block: Block, tensor: Tensor) -> Any:
    _only(block, tensor)
    return _elements(block, tensor).item()


def _as_array(block: Block, tensor: Tensor, dtype: Any = None) -> NDArray[Any]:
    return _numpy(block, tensor) if dtype is None else _numpy(block, tensor).astype(dtype)


def _text(block: Block, tensor: Tensor, tensor_contents: Any = None) -> str:
    x = read_in(block, tensor)
    if not is_numeric(tensor):
        return f"tensor({text_of(x.reals(), 'tensor(')}, dtype={tensor.dtype})"
    reals = x.reals()
    if tensor.is_complex():
        as_text = np.frompyfunc(lambda real, imaginary: f"{briefly(real)} + {briefly(imaginary)}j", 2, 1)
        reals = np.asarray(as_text(reals[..., 0], reals[..., 1]), object)
    size = f", size={tuple(tensor.shape)}" if tensor.numel() == 0 and tensor.dim() > 1 else ""
    return f"tensor({text_of(reals, 'tensor(')}{size}, arithmetic={block.numbers.name!r})"


def _formatted(block: Block, tensor: Tensor, spec: str) -> str:
    if tensor.dim() > 0:
        return object.__format__(tensor, spec) if spec else _text(block, tensor)
    return format(_real(block, tensor) if tensor.is_floating_point() else _item(block, tensor), spec)


def _on_bytes(name: str, advice: str) -> Callable[..., Any]:
    def refuse(*args: Any, **kwargs: Any) -> None:
        raise Unsupported(f"lemmacheck has no {name}, since its numbers have no bytes: {advice}")
    return refuse


# Each takes the block, a tensor of our numbers, and the method's other arguments.
EXITS: dict[str, Callable[..., Any]] = {
    "item": _item,
    "tolist": lambda block, tensor: _elements(block, tensor).tolist(),
    "numpy": _numpy,
    "__array__": _as_array,
    **dict.fromkeys(["__bool__", "is_nonzero"], lambda block, tensor: any(_only(block, tensor))),
    "__int__": lambda block, tensor: int(_real(block, tensor)),
    "__index__": _index,
    "__float__": lambda block, tensor: checked_float(_real(block, tensor)),
    "__complex__": lambda block, tensor: complex(*map(checked_float, _only(block, tensor))),
    "__repr__": _text,
    "__format__": _formatted,
    "__dlpack__": _on_bytes("DLPack", "use numpy() or lemmacheck.values"),
    **{name: _on_bytes(name, "use operations on whole tensors") for name in ("apply_", "map_", "map2_")},
}
