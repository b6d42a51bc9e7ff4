"""The ATen operations that our arithmetics have, by their kinds. Any other is refused."""

from typing import Any

import torch

from .._refusals import Unsupported
from .complexes import MAKING_COMPLEX
from .layers import LAYERS
from .linear_algebra import LINEAR_ALGEBRA
from .losses import LOSSES
from .moves import MOVES, has_unknowns, unknown_mask_error
from .native import UNINITIALISED, name_of, tensors_in
from .pointwise import POINTWISE
from .reductions import REDUCTIONS
from .scatters import SCATTERS

# These read no element of a floating tensor, and what PyTorch makes is taken at its exact value.
_DRAWN = {"rand", "randn", "randint", "randperm", "rand_like", "randn_like", "randint_like", "uniform_", "normal_",
          "exponential_", "bernoulli_", "random_", "normal"}
CONSTRUCTORS = {"zeros", "ones", "full", "eye", "scalar_tensor", "zeros_like", "ones_like", "full_like", "new_zeros",
                "new_ones", "new_full", "zero", *UNINITIALISED}
AS_PYTHON_VALUES = {"nonzero", "equal", "allclose", "_local_scalar_dense"}
RANGES = {"arange", "linspace", "logspace"}
COPIES = {"_to_copy", "_to_dense", "copy"}
DIVISIONS = {"div", "floor_divide", "remainder", "fmod"}
ON_AXES = REDUCTIONS | LAYERS | LOSSES | LINEAR_ALGEBRA
_ALL = {*CONSTRUCTORS, *AS_PYTHON_VALUES, *RANGES, *COPIES, *MOVES, *SCATTERS, *ON_AXES, *POINTWISE, *MAKING_COMPLEX}


def is_drawn(operation: Any, args: Any) -> bool:
    """Whether it draws random numbers from a distribution whose parameters are no tensors."""
    parameters = args if name_of(operation) == "normal" else args[1:]
    return name_of(operation) in _DRAWN and not tensors_in(parameters)


def missing_operation_error(operation: Any) -> Unsupported:
    return Unsupported(f"lemmacheck has no operation {operation}, and never falls back to floats")


def require_operation(operation: Any, args: Any) -> None:
    name = name_of(operation)
    if name not in _ALL and not is_drawn(operation, args):
        raise missing_operation_error(operation)
    masks = [x for x in tensors_in(args[1:]) if x.dtype in (torch.bool, torch.uint8)]
    if torch.Tag.dynamic_output_shape in operation.tags and any(map(has_unknowns, masks)):
        raise unknown_mask_error(name)
    if name == "native_batch_norm" and args[5] and args[3] is not None:
        raise Unsupported("lemmacheck has no batch_norm that updates its running statistics: call model.eval()")
