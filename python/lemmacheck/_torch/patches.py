"""The ways out of a block that no mode of PyTorch's sees, such as TorchScript and the compiler.

While any block is open, some functions of Python and PyTorch are replaced. Each replacement does what the original
does, unless its caller is inside a block.
"""

import sys
from contextlib import contextmanager, nullcontext
from typing import Any, Iterator

import numpy as np
import torch
from torch import Tensor

from .._patching import Patches, Replacement
from .._refusals import Unsupported
from .block import open_block
from .floats import FloatCalls
from .native import Function, natively, tensors_in


def _script(original: Function, script: Any, /, *args: Any, **kwargs: Any) -> Any:
    """TorchScript folds constants in floats. A scripted function still has its Python source."""
    source = getattr(script, "_torchdynamo_inline", None)
    if source is None or isinstance(script, torch._C.ScriptMethod):
        raise Unsupported(f"lemmacheck cannot run the TorchScript of {script.name}, which folds constants in floats: "
                          "use the model from before torch.jit, or set PYTORCH_JIT=0")
    return source(*args, **kwargs)


def _has_torch_function(original: Function, arguments: Any) -> Any:
    """PyTorch's transformer layers take their fused path only if there is no mode. Floats must take it too."""
    if not torch._C._is_torch_function_mode_enabled():
        return original(arguments)
    with torch.overrides._pop_mode_temporarily() as mode:
        return original(arguments) or not isinstance(mode, FloatCalls)


def _new_tensor(original: Function, cls: type, /, *args: Any, **kwargs: Any) -> Any:
    """`torch.Tensor(data)` would round before any mode sees it."""
    has_data = len(args) == 1 and (type(args[0]) in (list, tuple) or isinstance(args[0], np.ndarray))
    if cls is Tensor and has_data:
        return torch.tensor(args[0], dtype=torch.zeros(()).dtype, **kwargs)
    # A subclass, such as that of a causal mask, cannot be of our class too.
    has_only_sizes = cls is not Tensor and not has_data and not tensors_in(args)
    with natively() if has_only_sizes else nullcontext():
        return original(cls, *args, **kwargs)


_REPLACEMENTS: list[Replacement] = [
    (torch._C.ScriptFunction, "__call__", _script),
    (torch._C.ScriptMethod, "__call__", _script),
    (torch.overrides, "has_torch_function", _has_torch_function),
    (Tensor, "__new__", _new_tensor),
]


class BlockPatches(Patches):
    def __init__(self, more: list[Replacement]) -> None:
        super().__init__([*_REPLACEMENTS, *more, (torch, "compile", self._compile)], open_block)
        self._is_eager = False

    def _run_eagerly(self) -> None:
        if not self._is_eager:
            stance: Any = torch.compiler.set_stance("force_eager")
            self._is_eager = True
            self.undo.push(stance.__exit__)
            self.undo.callback(setattr, self, "_is_eager", False)

    def _compile(self, original: Function, /, *args: Any, **kwargs: Any) -> Any:
        self._run_eagerly()
        return original(*args, **kwargs)

    @contextmanager
    def applied(self) -> Iterator[None]:
        """The compiler is slow to import, so it is told to stay out only once it is there."""
        with super().applied():
            if "torch._dynamo" in sys.modules:
                self._run_eagerly()
            yield
