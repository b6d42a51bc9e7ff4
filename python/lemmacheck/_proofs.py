"""Proofs about Python code. The kernel decides what is proved, as it does for a claim in C++."""

from __future__ import annotations

import os
import sys
import traceback
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from dataclasses import dataclass
from importlib.util import find_spec
from math import prod
from typing import TYPE_CHECKING, Any, Callable, Iterator, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arithmetic import arithmetic_named, array_of, is_tensor
from ._array import Array
from ._comparisons import Comparisons
from ._core import Ending, Flat, Formula
from ._numpy import real_array
from ._numpy_constructors import NUMPY_CONSTRUCTORS
from ._places import users_line
from ._progress import Progress
from ._randomness import refusing_draws
from ._refusals import Unsupported, exact_work, reraising_refusals, setting
from ._stored import reduce_record
from ._tracing import Trace

if TYPE_CHECKING:
    import torch

_Kind = Literal["array", "tensor", "tokens"]
_CASES_IN_PYTORCH = 4
_MOST_JOBS = 1024


class _Input(NamedTuple):
    kind: _Kind
    values: Array

    def new_copy(self, numbers: _core.Arithmetic) -> Any:
        """Each run needs its own copy, since the statement may write to it."""
        if self.kind == "array":
            return real_array(self.values.reals())
        from ._torch.statements import input_tensor
        return input_tensor(self.values, numbers, is_floating=self.kind == "tensor")


class Solver:
    """Hands out the unknowns of a statement. In a concrete run, it hands out that case's numbers instead."""

    def __init__(self, solver: _core.Solver, is_in_a_float: bool = False) -> None:
        self._solver, self._is_in_a_float = solver, is_in_a_float
        self._handed_out: list[_Input] = []

    def array(self, *shape: Any) -> NDArray[np.object_]:
        """A NumPy array of Real, each of which is any number of the arithmetic."""
        if self._solver.is_fixed:
            raise ValueError(f"NumPy would compute exactly, and not in {self._solver.name}: use solver.tensor")
        array: NDArray[np.object_] = self._next("array", shape, self._solver.unknowns)
        return array

    def tensor(self, *shape: Any) -> torch.Tensor:
        """A floating tensor, each element of which is any number of the arithmetic."""
        tensor: torch.Tensor = self._next("tensor", shape, self._solver.unknowns)
        return tensor

    def tokens(self, *shape: Any, symbols: int) -> torch.Tensor:
        """A tensor of integers, each of which is any from 0 to symbols - 1."""
        tensor: torch.Tensor = self._next("tokens", shape, lambda size: self._solver.symbols(size, symbols))
        return tensor

    def assume(self, hypothesis: Any) -> None:
        """Leaves out the cases in which any element of it is false. Say this before the model runs."""
        self._solver.assume(_truths_in(hypothesis))

    def _next(self, kind: _Kind, shape: tuple[Any, ...], make: Callable[[int], Flat]) -> Any:
        if self._is_in_a_float and kind != "tokens":
            raise ValueError(f"a proof in a float takes only solver.tokens, and not solver.{kind}")
        sizes = np.empty(shape[0] if len(shape) == 1 else shape, []).shape
        self._handed_out.append(_Input(kind, Array.of(make(prod(sizes)), sizes)))
        return self._handed_out[-1].new_copy(self._solver)


class _SameInputs(Solver):
    """Hands out the same inputs as another solver did, and asks the library nothing."""

    def __init__(self, other: Solver) -> None:
        super().__init__(other._solver)
        self._waiting = other._handed_out[::-1]

    def assume(self, hypothesis: Any) -> None:
        pass

    def _next(self, kind: _Kind, shape: tuple[Any, ...], make: Callable[[int], Flat]) -> Any:
        return self._waiting.pop().new_copy(self._solver)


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
    """The arithmetic of the counterexample."""
    settled: float = 0.0
    """If it is unknown, the share of a finite domain on which it is proved."""

    __reduce__ = reduce_record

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


class _Proof:
    """Runs one statement as often as the kernel's check asks."""

    def __init__(self, statement: Statement, is_in_a_float: bool) -> None:
        self.statement, self.is_in_a_float = statement, is_in_a_float
        self.comparisons = Comparisons()
        self.passed: list[Solver] = []
        """The concrete cases on which the statement was true."""
        self.last_run: tuple[Solver, str]
        """The solver of the latest run, and the reason why that run stopped early, if it did."""
        self.symbolic_runs = 0
        self.symbolic_trace = Trace()
        self.flaw: str | None = None
        """Why the statement does something else on concrete inputs, if it does."""

    def run(self, numbers: _core.Solver, is_concrete: bool) -> tuple[Ending, str]:
        solver = Solver(numbers, self.is_in_a_float)
        self.symbolic_runs += not is_concrete
        # Tracing is slow, and the first run has imports and caches to fill. So the second stands for all.
        trace = Trace() if is_concrete else self.symbolic_trace
        is_traced = bool(self.symbolic_trace.exceptions) if is_concrete else self.symbolic_runs == 2
        with trace.recording() if is_traced else nullcontext():
            ending, message = self._ending(solver, is_concrete)
        if trace.takes_entropy:
            raise Unsupported("a proof cannot draw random numbers, as this statement does from a generator with no "
                              "seed: draw them before it")
        self.last_run = solver, message
        if is_concrete and ending == Ending.passed:
            self.passed.append(solver)
            self.flaw = self.flaw or self.symbolic_trace.exception_missing_from(trace)
        return ending, message

    def _ending(self, solver: Solver, is_concrete: bool) -> tuple[Ending, str]:
        try:
            return (Ending.passed if self._is_shown(solver, is_concrete) else Ending.failed), ""
        except _core.UnmetHypothesis as error:
            return Ending.left_out, str(error)
        except _core.Undecided as error:
            return Ending.undecided, str(error)
        except Unsupported as error:
            if not is_concrete:
                raise
            self.flaw = f"a concrete case was refused: {error}"
            return Ending.undecided, str(error)
        except (_core.Undefined, _core.NeedsNumber) as error:
            return Ending.broke, _with_line(error)
        except (AssertionError, IndexError, RuntimeError, ZeroDivisionError) as error:
            # On symbolic inputs, such an error is about the code. On a concrete case after that, it is about the case.
            if not is_concrete:
                raise
            return Ending.broke, _with_line(error)

    def _is_shown(self, solver: Solver, is_concrete: bool) -> bool:
        with reraising_refusals(), refusing_draws(self.statement), ExitStack() as stack:
            for context in self._contexts_of_a_run(solver._solver, is_concrete):
                stack.enter_context(context)
            conclusion = _truths_in(self.statement(solver))
        return solver._solver.shows(conclusion, self.comparisons.operands())

    def _contexts_of_a_run(self, numbers: _core.Solver, is_concrete: bool) -> Iterator[AbstractContextManager[None]]:
        """A proof in float32 records no comparisons, since its concrete runs round and its formulas only bound that."""
        if self.is_in_a_float:
            from ._torch.statements import run_in_float32
            yield run_in_float32(numbers, self, is_concrete)
            return
        yield setting(exact_work, "a proof")
        if find_spec("torch"):
            from ._torch.statements import run_of_a_proof
            yield run_of_a_proof(numbers, self)
        yield NUMPY_CONSTRUCTORS.applied()
        yield self.comparisons.recording()

    def doubt(self, cases: list[Solver]) -> str | None:
        """Why ordinary PyTorch puts our reading of the statement in doubt, if it does."""
        if not find_spec("torch"):
            return None
        from ._torch.statements import doubt_of_pytorch
        doubts = (doubt_of_pytorch(lambda: self.statement(_SameInputs(case)), self) for case in cases)
        return next(filter(None, doubts), None)


def _with_line(error: Exception) -> str:
    file, line = users_line(reversed(list(traceback.walk_tb(error.__traceback__))))
    return f"{file}:{line}: {error}" if file else str(error)


def _running_line() -> str:
    return "{}:{}".format(*users_line(traceback.walk_stack(sys._getframe())))


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def prove(statement: Statement, arithmetic: str | torch.dtype = "exact", *, and_above: bool = False,
          time_limit: float = 600, jobs: int | None = None, progress: bool = True) -> Answer:
    """Whether all the comparisons that `statement(solver)` returns are true, for every value of its unknowns.

    The arithmetic is "exact", "real", "float32" or an F_s, and with `and_above` every larger s too. The statement runs
    inside `using` it, several times: on symbolic inputs, and then on concrete ones. It is proved only if the kernel
    proves it, all that it computes has a value, some concrete case meets its preconditions, and ordinary PyTorch agrees
    with our reading of it. Only a concrete case refutes it.

    The search ends after `time_limit` seconds. If all the unknowns are tokens, it uses `jobs` threads, by default one
    for each core that this process may use, and with `progress` it tells stderr how much is settled.
    """
    if not time_limit > 0:
        raise ValueError(f"time_limit must be a positive number of seconds, and not {time_limit!r}")
    if jobs is not None and jobs not in range(1, _MOST_JOBS + 1):
        raise ValueError(f"jobs must be a whole number from 1 to {_MOST_JOBS}, and not {jobs!r}")
    numbers = arithmetic_named(arithmetic)
    if numbers.is_float and (numbers.name != "float32" or and_above):
        raise ValueError(f"the only float that a proof can be in is float32, and not {numbers.name}"
                         if not and_above else f"and_above needs an F_s, and not {numbers.name}")
    proof = _Proof(statement, numbers.is_float)
    with closing(Progress()) as display:
        verdict, reason, settled = _core.check_proof(
            _core.Solver(_core.Arithmetic("real") if numbers.is_float else numbers, and_above), proof.run, time_limit,
            int(jobs or _usable_cores()), display.show if progress else None, _running_line)
    solver, message = proof.last_run
    if verdict == "unknown":
        is_empty = "no obligation" in reason
        return Answer(verdict, "the proof has no obligation: return at least one comparison" if is_empty else reason,
                      settled=settled)
    if verdict == "proved":
        doubt = proof.flaw or proof.doubt(proof.passed[-_CASES_IN_PYTORCH:] or [solver])
        return Answer("unknown", doubt) if doubt else Answer(verdict)
    if not numbers.is_float and (doubt := proof.doubt([solver])):
        return Answer("unknown", doubt)
    own = _core.Arithmetic(solver._solver.name)
    return Answer(verdict, message, tuple(each.new_copy(own) for each in solver._handed_out),
                  numbers.name if numbers.is_float else own.name)
