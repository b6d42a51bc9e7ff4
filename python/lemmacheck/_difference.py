"""Where two arithmetics part."""

from __future__ import annotations

import linecache
import sys
import traceback
from dataclasses import dataclass
from fractions import Fraction
from itertools import zip_longest
from types import FrameType
from typing import Callable, Iterable, NamedTuple

import numpy as np

from ._array import Array
from ._core import Arithmetic, Real, Undefined


@dataclass(frozen=True)
class Difference:
    """The first operation whose results differ. Printing it gives a short report."""

    operation: str
    file: str
    line: int
    index: tuple[int, ...]
    """Of the first element that differs."""
    arithmetics: tuple[str, str]
    values: tuple[Real | str, Real | str]
    """That element in each, or else what happened there, such as an overflow."""

    def __str__(self) -> str:
        place = f", at {list(self.index)}" if self.index else ""
        rows = [f"{name:>10}: {value}" for name, value in zip(self.arithmetics, self.values)]
        source = linecache.getline(self.file, self.line).strip()
        return "\n".join([f"{self.file}:{self.line}: {self.operation}{place}", f"    {source}", *rows])


class _Step(NamedTuple):
    operation: str
    file: str
    line: int
    result: Array | str


def users_line(frames: Iterable[tuple[FrameType, int]]) -> tuple[str, int]:
    """The frames start with the innermost."""
    for frame, line in frames:
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in ("lemmacheck", "torch", "numpy", "einops", "contextlib"):
            return frame.f_code.co_filename, line
    return "", 0


def _steps_of(function: Callable[[], object], arithmetic: str) -> list[_Step]:
    import torch

    from ._torch.calls import computing_in
    steps: list[_Step] = []

    def record(operation: str, result: Array | str) -> None:
        steps.append(_Step(operation, *users_line(traceback.walk_stack(sys._getframe())), result))

    try:
        with torch.random.fork_rng(devices=[]), computing_in(Arithmetic(arithmetic), record):
            function()
    except Undefined:
        if not steps or not isinstance(steps[-1].result, str):
            raise
    if not steps:
        raise ValueError("the function ran no PyTorch operation on floating tensors, so there is nothing to compare")
    return steps


def _in_brief(result: Array | str) -> Real | str:
    if isinstance(result, str):
        return result
    return result.dense().reals()[0] if result.indices.size == 1 else f"a result of shape {list(result.shape)}"


def _parting(first: _Step | None, second: _Step | None,
             tolerance: Real) -> tuple[tuple[int, ...], Real | str, Real | str] | None:
    """The index and the two values. No tolerance applies to a truth or an index."""
    if first is None or second is None or first[:3] != second[:3]:
        paths = [f"{step.operation} on line {step.line}" if step else "it has ended" for step in (first, second)]
        return (), paths[0], paths[1]
    x, y = first.result, second.result
    if isinstance(x, str) and isinstance(y, str):
        raise Undefined(f"{first.file}:{first.line}: {first.operation} has no value in either arithmetic: {x}")
    if isinstance(x, str) or isinstance(y, str) or x.shape != y.shape:
        return (), _in_brief(x), _in_brief(y)
    allowed = tolerance if x.rounded_in is not None else 0
    for index, a, b in zip(np.ndindex(x.shape), x.dense().reals(), y.dense().reals()):
        if not b - allowed <= a <= b + allowed:
            return index, a, b
    return None


def first_difference(function: Callable[[], object], first: str, second: str, *,
                     tolerance: float | Fraction | Real = 0) -> Difference | None:
    """Calls a function in two arithmetics, and finds the first PyTorch operation at which they part.

    Floating results may differ by the tolerance. Both calls draw the same random numbers. None means that they agree.
    """
    if tolerance < 0:
        raise ValueError(f"the tolerance is {tolerance}, but cannot be below 0")
    for steps in zip_longest(_steps_of(function, first), _steps_of(function, second)):
        if parting := _parting(*steps, Real(tolerance)):
            step = steps[0] or steps[1]
            return Difference(step.operation, step.file, step.line, parting[0], (first, second), parting[1:])
    return None
