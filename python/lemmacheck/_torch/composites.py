"""Functions that PyTorch would take apart with a constant that it rounds to a double. Here each is exact."""

import math
from functools import cache
from types import FunctionType, SimpleNamespace
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from .._array import as_array
from .._core import Real
from .block import Block
from .native import Function, aten, name_of, natively
from .operations import computed
from .stores import constant_tensor, handed_out


def _whole(block: Block, operation: Any, *args: Any, **kwargs: Any) -> Tensor:
    return handed_out(computed(block, operation, args, kwargs), block.tensor_class)


def attention(block: Block, _: Function, query: Tensor, key: Tensor, value: Tensor, attn_mask: Tensor | None = None,
              dropout_p: float = 0.0, is_causal: bool = False, **options: Any) -> Tensor:
    if dropout_p > 0:
        block.refuse_draw("dropout")
    if attn_mask is not None and attn_mask.dtype == torch.bool:
        attn_mask = torch.where(attn_mask, 0.0, -math.inf).to(query.dtype)
    return _whole(block, aten.scaled_dot_product_attention.default, query, key, value, attn_mask, dropout_p, is_causal,
                  **options)


def rms_norm(block: Block, _: Function, input: Tensor, normalized_shape: Any, weight: Tensor | None = None,
             eps: float | None = None) -> Tensor:
    epsilon = torch.finfo(torch.promote_types(input.dtype, torch.float32)).eps if eps is None else eps
    return _whole(block, aten.rms_norm.default, input, normalized_shape, weight, epsilon)


def cross_entropy(block: Block, _: Function, input: Tensor, target: Tensor, weight: Tensor | None = None,
                  size_average: Any = None, ignore_index: int = -100, reduce: Any = None, reduction: str = "mean",
                  label_smoothing: float = 0.0) -> Tensor:
    reductions = getattr(F, "_Reduction")
    if size_average is not None or reduce is not None:
        reduction = reductions.legacy_get_string(size_average, reduce)
    return _whole(block, aten.cross_entropy_loss.default, input, target, weight, reductions.get_enum(reduction),
                  ignore_index, label_smoothing)


def selu(block: Block, function: Function, input: Tensor, inplace: bool = False) -> Tensor:
    result = _whole(block, aten.selu.default, input)
    return input.copy_(result) if inplace or name_of(function).endswith("_") else result


def dropout(block: Block, function: Function, input: Tensor, p: float = 0.5, *args: Any, **kwargs: Any) -> Any:
    """PyTorch draws what is kept. That is divided by the exact 1 − p."""
    is_training = (*args, kwargs.get("training", kwargs.get("train", True)))[0]
    if not is_training or p == 0:
        return function(input, p, *args, **kwargs)
    block.refuse_draw(name_of(function))
    with natively():
        is_kept = function(torch.ones_like(input), p, *args, **kwargs) != 0
    result = input * is_kept / constant_tensor(as_array(1 - Real(p) or 1), input.dtype, block.tensor_class)
    is_in_place = kwargs.get("inplace") or args[1:] == (True,) or name_of(function).endswith("_")
    return input.copy_(result) if is_in_place else result


@cache
def exact_multi_head_attention() -> Function:
    """PyTorch's own code, in which the scale `math.sqrt(1.0 / float(size))` is a Real.

    It does not hand itself to a mode, so the mode sees each call in it.
    """
    original = F.multi_head_attention_forward
    names = {"has_torch_function": lambda _: False, "float": Real, "math": SimpleNamespace(sqrt=Real.sqrt)}
    return FunctionType(original.__code__, original.__globals__ | names, original.__name__, original.__defaults__)
