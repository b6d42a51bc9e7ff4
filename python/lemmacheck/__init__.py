"""Runs PyTorch and NumPy code as it is written, in exact numbers, and proves statements about it.

    with lemmacheck.using("real"):
        logits = model(tokens)
    lemmacheck.values(logits)

Only `using`, `first_difference` and tensors of unknowns need PyTorch.
"""

from importlib.metadata import version

from ._arithmetic import using, values
from ._core import Formula, NeedsNumber, Real, Undecided, Undefined, choose
from ._difference import Difference, first_difference
from ._proofs import Answer, Solver, prove
from ._real import add_methods as _add_methods
from ._refusals import Unsupported

__all__ = ["Answer", "Difference", "Formula", "NeedsNumber", "Real", "Solver", "Undecided", "Undefined", "Unsupported",
           "choose", "first_difference", "prove", "using", "values"]
__version__ = version("lemmacheck")

_add_methods()
