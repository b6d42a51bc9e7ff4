"""Proofs about Python code. The library decides what is earned, as it does for a claim in C++."""

from __future__ import annotations

import traceback
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from importlib.util import find_spec
from math import prod
from typing import TYPE_CHECKING, Any, Callable, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arithmetic import Unsupported, array_of, is_tensor
from ._array import Array
from ._core import Ending, Flat, Formula
from ._difference import users_line
from ._numpy import real_array

if TYPE_CHECKING:
    import torch

Made = TypeVar("Made")


class Solver:
    """Hands out the unknowns of a statement. In its runs on plain numbers, it hands out those instead."""

    def __init__(self, solver: _core.Solver) -> None:
        self._solver = solver
        self._made: list[Callable[[], Any]] = []  # each gives a new copy, since the statement may write to its own

    def array(self, *shape: Any) -> NDArray[np.object_]:
        """A NumPy array of Real, each of which is any number of the arithmetic."""
        if self._solver.is_fixed:
            raise ValueError(f"NumPy would compute exactly, and not in {self._solver.name}: use solver.tensor")
        unknowns = self._unknowns(shape, self._solver.unknowns)
        return self._handed_out(lambda: real_array(unknowns.reals()))

    def tensor(self, *shape: Any) -> torch.Tensor:
        """The same as a floating tensor."""
        from ._torch.tensors import new_tensor
        unknowns = self._unknowns(shape, self._solver.unknowns)
        return self._handed_out(lambda: new_tensor(unknowns, self._solver, is_floating=True))

    def tokens(self, *shape: Any, symbols: int) -> torch.Tensor:
        """A tensor of integers, each of which is any from 0 to symbols - 1."""
        from ._torch.tensors import new_tensor
        unknowns = self._unknowns(shape, lambda size: self._solver.symbols(size, symbols))
        return self._handed_out(lambda: new_tensor(unknowns, self._solver, is_floating=False))

    def assume(self, hypothesis: Any) -> None:
        """Leaves out the cases in which any element of it is false. Say this before the model runs."""
        self._solver.assume(_truths_in(hypothesis))

    def _unknowns(self, shape: tuple[Any, ...], make: Callable[[int], Flat]) -> Array:
        sizes = np.empty(shape[0] if len(shape) == 1 else shape, []).shape
        return Array.of(make(prod(sizes)), sizes)

    def _handed_out(self, make: Callable[[], Made]) -> Made:
        self._made.append(make)
        return make()


Statement = Callable[[Solver], Any]


@dataclass(frozen=True)
class Answer:
    """What `prove` found. It counts as true only if the statement is proved."""

    verdict: Literal["proved", "refuted", "unknown"]
    reason: str = ""
    """Why it is unknown. If it is refuted because something has no value, what that is."""
    counterexample: tuple[Any, ...] = ()
    """What the solver handed out, in order, in the run that failed."""
    arithmetic: str = ""
    """That of the counterexample."""

    def __bool__(self) -> bool:
        return self.verdict == "proved"


def _truths_in(statement: Any) -> Flat:
    """A number is refused, or else a forgotten comparison would count as true."""
    if isinstance(statement, (list, tuple)) or (isinstance(statement, np.ndarray) and statement.dtype == object):
        return Flat.joined([_truths_in(part) for part in getattr(statement, "flat", statement)])
    is_truth = isinstance(statement, (bool, Formula)) or str(getattr(statement, "dtype", "")) in ("bool", "torch.bool")
    if not is_truth:
        kind = statement.dtype if is_tensor(statement) else type(statement).__name__
        raise TypeError(f"a statement must give comparisons, such as x <= y, and not {kind}")
    return array_of(statement).dense()


def _run(statement: Statement, solver: Solver, is_plain: bool) -> tuple[Ending, str]:
    numbers = solver._solver
    block: AbstractContextManager[None] = nullcontext()
    if find_spec("torch"):
        from ._torch.calls import computing_in
        block = computing_in(numbers, is_a_proof=True)
    try:
        with block:
            conclusion = _truths_in(statement(solver))
        return (Ending.passed if numbers.shows(conclusion) else Ending.failed), ""
    except _core.UnmetHypothesis as error:
        return Ending.left_out, str(error)
    except _core.Undecided as error:
        return Ending.undecided, str(error)
    except (_core.Undefined, _core.NeedsNumber, IndexError, RuntimeError, ZeroDivisionError) as error:
        # On unknowns, PyTorch's own errors are about the code. On a plain case after that, they are about the case.
        if isinstance(error, Unsupported) or not (is_plain or isinstance(error, (_core.Undefined, _core.NeedsNumber))):
            raise
        file, line = users_line(reversed(list(traceback.walk_tb(error.__traceback__))))
        return Ending.broke, f"{file}:{line}: {error}" if file else str(error)


def prove(statement: Statement, arithmetic: str = "exact", *, and_above: bool = False) -> Answer:
    """Whether all the comparisons that `statement(solver)` returns are true, for every value of its unknowns.

    The arithmetic is "exact", "real" or an F_s, and with `and_above` every larger s too. The statement runs inside
    `using` it: once on unknowns, and then on plain numbers. It is proved only if the solver proves it, all that it
    computes has a value, some plain case meets its hypotheses, and none fails. Only a plain case refutes it.
    """
    solver = _core.Solver(_core.Arithmetic(arithmetic), and_above)
    runs: list[tuple[Solver, str]] = []

    def run(each: _core.Solver, is_concrete: bool) -> tuple[Ending, str]:
        handed_out = Solver(each)
        ending, message = _run(statement, handed_out, is_concrete)
        runs[:] = [(handed_out, message)]
        return ending, message

    verdict, reason = _core.check_proof(solver, run)
    if "no obligation" in reason:
        reason = "the proof has no obligation: return at least one comparison"
    if verdict != "refuted":
        return Answer(verdict, reason)
    failing, message = runs[0]
    return Answer("refuted", message, tuple(make() for make in failing._made), failing._solver.name)
