"""Runs a statement in ordinary PyTorch, beside the steps of our own run on the same case.

After each step, PyTorch's result is replaced by the nearest floats to ours. So rounding errors never add up, and both
runs take the same branches. What one step's rounding cannot explain is a fault in our reading of the code.
"""

import math
from collections import deque
from typing import Any, Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .._array import Array, fabs
from .._numpy import real_array
from .floats import FloatCalls
from .native import Function, is_numeric, mapped, mapped_tensors, natively, storage_of, targets_of, tensors_in
from .steps import Place, Result, Step, Watcher, results_of
from .stores import as_bytes

_ULPS = 64  # that one operation may lose, and by which its inputs are shaken
_SHAKES = 8


class Ended(BaseException):
    """The statement must not catch it. Its argument is the doubt, or None if there is no more to compare."""


def _doubles(x: Any) -> NDArray[np.float64]:
    if not isinstance(x, Tensor):
        return np.array(x, np.float64)
    x = x.detach().to_dense().resolve_conj().resolve_neg()
    return (torch.view_as_real(x) if x.is_complex() else x).double().numpy()


def _shaken(data: Any, epsilon: float, seed: int, direction: int) -> Any:
    """Copies of the arguments, with each float moved by a little more than rounding could have moved it."""
    generator = torch.Generator().manual_seed(seed)

    def shake(x: Any) -> Any:
        if not isinstance(x, Tensor) or storage_of(x) is None:
            return x
        if not is_numeric(x):
            return x.clone()
        noise = direction * (2 * torch.rand(x.shape, generator=generator, dtype=torch.float64) - 1)
        moved = x.detach() * (1 + _ULPS * epsilon * noise) + _ULPS * torch.finfo(x.dtype).tiny * noise
        return torch.where(moved.to(x.dtype).isinf(), x.detach(), moved.to(x.dtype))
    return mapped(shake, data)


class Replay(Watcher):
    def __init__(self, steps: list[Step]) -> None:
        super().__init__()
        self.steps = deque(steps)
        self.last_line = ("", 0)

    def _step_at(self, place: Place) -> Step | None:
        """PyTorch's own code makes some calls only for a subclass such as ours, so a call may have no partner."""
        def is_passed_over(step: Step) -> bool:
            return not step.is_at(place) and (step.is_a_view or step.place[1:] == self.last_line != place[1:])

        position = next((k for k, step in enumerate(self.steps) if not is_passed_over(step)), None)
        if position is None or not self.steps[position].is_at(place):
            return None
        for _ in range(position):
            self.steps.popleft()
        self.last_line = place[1:]
        return self.steps.popleft()

    def _require_our_path(self, place: Place) -> None:
        """Ends the replay if a call that has no partner is on a line that our run did not come to."""
        lines = (step.place[1:] for step in self.steps if not step.is_a_view and step.place[1:] != self.last_line)
        operation, file, line = place
        if (file, line) != self.last_line and (ours := next(lines, None)) != (file, line):
            # Our run stops where something has no value, and then there is no more to compare.
            raise Ended(ours and f"{file}:{line}: ordinary PyTorch comes to {operation}, but our run to line {ours[1]}")

    def watch(self, name: str, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        calls = self.block.modes(self.block)
        assert isinstance(calls, FloatCalls)
        with natively():
            targets = targets_of(name, args, kwargs)
            kept = mapped_tensors(lambda x: self.block.stand_in(x).clone() if any(x is t for t in targets) else x,
                                  (args, kwargs))
        operation, file, line = place = self.place_of(name)
        try:
            returned = function(*args, **kwargs)
        except (RuntimeError, IndexError, ValueError) as error:
            step = self._step_at(place)
            is_ours_right = step is not None and not isinstance(step.results, str)
            if is_ours_right and not isinstance(error, torch.linalg.LinAlgError):  # type: ignore[attr-defined]
                raise Ended(f"{file}:{line}: ordinary PyTorch refuses {operation}: {error}") from None
            raise Ended(None) from None

        results = results_of(name, args, kwargs, returned)
        if not results:
            return returned
        step = self._step_at(place)
        if step is None:
            if not self.is_a_view(name, args, kwargs, results):
                self._require_our_path(place)
            return returned
        if isinstance(step.results, str):
            raise Ended(None)
        with natively(), torch.no_grad():
            for position, (theirs, ours) in enumerate(zip(calls.converted(results), step.results)):
                if ours is None:
                    continue
                fault = _Comparison(name, function, calls.converted(kept), position).fault(ours, theirs)
                if fault is not None:
                    raise Ended(f"{file}:{line}: {operation} gives {fault}")
                if not isinstance(theirs, Tensor):
                    return self._in_place_of(returned, ours)
                if not step.is_a_view:
                    _overwrite(theirs, ours.numbers)
        return returned

    @staticmethod
    def _in_place_of(theirs: Any, ours: Result) -> Any:
        """The Python value that our own run gave in place of PyTorch's."""
        if ours.is_floating:
            return real_array(ours.numbers.reals()).tolist()
        return ours.numbers.doubles().astype(np.array(theirs).dtype).tolist()


def _overwrite(theirs: Tensor, ours: Array) -> None:
    if storage_of(theirs) is not None and ours.is_written().doubles().all():
        nearest = as_bytes(ours, theirs.dtype)
        is_beyond_the_dtype = np.isinf(_doubles(nearest)) & (fabs(ours) < math.inf).doubles().astype(bool)
        if is_beyond_the_dtype.any():
            raise Ended(None)
        if not torch.equal(nearest, theirs):
            with torch.inference_mode(theirs.is_inference()):
                theirs.data.copy_(nearest)


class _Comparison:
    """Compares one result of one call with ours."""

    def __init__(self, name: str, function: Function, arguments: Any, position: int) -> None:
        self.name, self.function, self.arguments, self.position = name, function, arguments, position

    def fault(self, ours: Result, theirs: Any) -> str | None:
        """Describes both results, if rounding cannot explain the difference."""
        x, y = ours.numbers.doubles(), _doubles(theirs)
        if x.shape != y.shape:
            if self.name in ("nonzero", "argwhere", "where"):  # a number too small for a float is 0
                raise Ended(None)
            return f"the shape {list(x.shape)}, but {list(y.shape)} in ordinary PyTorch"
        is_off = (x != y) & ~np.isnan(x)
        if not is_off.any():
            return None

        inputs = [each for each in tensors_in(self.arguments) if is_numeric(each)]
        dtypes = {each.dtype for each in [*inputs, *tensors_in(theirs)] if is_numeric(each)}
        has_float_scalars = any(isinstance(each, float) for each in self.arguments[0])
        if not ours.is_floating and (len(dtypes) > 1 or (has_float_scalars and not inputs)):
            return None  # PyTorch rounds one side to the dtype of the other
        epsilon = max((torch.finfo(dtype).eps for dtype in dtypes), default=0)
        with np.errstate(all="ignore"):
            if ours.is_floating:
                sizes = [np.abs(each[np.isfinite(each)]).max(initial=1) for each in [x, *map(_doubles, inputs)]]
                is_off &= np.isfinite(y) & ~(np.abs(x - y) <= _ULPS * epsilon * max(sizes))
            for shaken in self._shaken_results(epsilon) if inputs and is_off.any() else []:
                if shaken.shape == y.shape:
                    spread = np.abs(shaken - y)
                    is_off &= np.abs(x - y) > _ULPS * spread if ours.is_floating else spread == 0
        if not is_off.any():
            return None
        index = tuple(np.argwhere(is_off)[0].tolist()) if is_off.ndim else ()
        place = f" at {list(index)}" if index else ""
        return f"{x[index]:.9g}{place}, but {y[index]:.9g} in ordinary PyTorch"

    def _shaken_results(self, epsilon: float) -> Iterator[NDArray[np.float64]]:
        for seed in range(_SHAKES):
            for direction in (1, -1):
                args, kwargs = _shaken(self.arguments, epsilon, seed, direction)
                try:
                    returned = self.function(*args, **kwargs)
                except (RuntimeError, ValueError, OverflowError):  # the arguments are at the edge of its domain
                    raise Ended(None) from None
                yield _doubles(results_of(self.name, args, kwargs, returned)[self.position])
