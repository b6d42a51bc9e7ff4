"""What a proof needs from PyTorch: a fresh block for each run, its inputs, and a second opinion."""

from contextlib import AbstractContextManager, suppress
from typing import Callable

import torch
from torch import Tensor

from .._array import Array
from .._core import Arithmetic, Solver
from .._refusals import Unsupported
from .block import Origin, Run, open_block
from .number_tensor import NumberTensor, computing_in, in_ordinary_pytorch
from .replay import Ended, Replay
from .steps import Recorder, Step
from .stores import handed_out, new_tensor


def run_of_a_proof(numbers: Arithmetic, proof: object) -> AbstractContextManager[None]:
    return computing_in(numbers, Run(proof))


def run_in_float32(solver: Solver, proof: object, is_concrete: bool) -> AbstractContextManager[None]:
    """A concrete run is PyTorch's own. The symbolic one is in the reals, with an unknown for each rounding."""
    if torch.get_default_dtype() != torch.float32 or torch.get_float32_matmul_precision() != "highest":
        raise Unsupported('a proof in float32 needs float32 as the default dtype, and the matmul precision "highest"')
    if is_concrete:
        return computing_in(Arithmetic("float32"), Run(proof))
    return computing_in(solver, Run(proof, float_solver=solver))


def input_tensor(x: Array, numbers: Arithmetic, is_floating: bool) -> Tensor:
    block = open_block.get()
    origin = block.origin if block is not None and block.is_a_proof else Origin(numbers)
    return handed_out(new_tensor(x, None if is_floating else torch.int64, origin), NumberTensor)


def doubt_of_pytorch(case: Callable[[], object], proof: object) -> str | None:
    """Runs one concrete case in the reals, and then in ordinary PyTorch. None if they agree as far as they can.

    Floats can say nothing about the roundings of F_s, but the reading of the code is the same in every arithmetic.
    """
    steps: list[Step] = []
    with suppress(Exception), computing_in(Arithmetic("real"), Run(proof, is_a_check=True)), Recorder(steps):
        case()
    if not steps:
        return None
    try:
        with suppress(Exception), in_ordinary_pytorch(Run(proof, is_a_check=True)), Replay(steps):
            case()
    except Ended as ended:
        if ended.args[0] is not None:
            return f"our reading of the code is in doubt, since at {ended.args[0]}"
    return None
