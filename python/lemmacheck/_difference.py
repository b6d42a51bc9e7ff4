"""Finds the first operation whose results differ between two arithmetics."""

from __future__ import annotations

import linecache
import math
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING, Callable, Iterator

import numpy as np

from ._arithmetic import arithmetic_named
from ._array import Array, fabs, relu, where
from ._core import Arithmetic, Real, Undefined
from ._digits import briefly
from ._stored import reduce_record

if TYPE_CHECKING:
    import torch

    from ._torch.steps import Result, Step

Tolerance = float | Fraction | Real


@dataclass(frozen=True)
class Difference:
    """An operation whose results differ. Printing it gives a short report."""

    operation: str
    file: str
    line: int
    index: tuple[int, ...]
    """The index of the first element that differs."""
    arithmetics: tuple[str, str]
    values: tuple[Real | str, Real | str]
    """That element in each, or else what happened there, such as an overflow."""
    decision: Difference | None = None
    """The first comparison, index or branch that differs. That is where rounding changes the answer."""

    __reduce__ = reduce_record

    def __str__(self) -> str:
        place = f", at {list(self.index)}" if self.index else ""
        texts = [value if isinstance(value, str) else briefly(value) for value in self.values]
        if texts[0] == texts[1]:
            texts = [f"{value:.25g}" if isinstance(value, Real) else value for value in self.values]
        source = linecache.getline(self.file, self.line).strip()
        lines = [f"{self.file}:{self.line}: {self.operation}{place}", f"    {source}"]
        lines += [f"{name:>10}: {text}" for name, text in zip(self.arithmetics, texts)]
        if self.decision is not None and str(self.decision) != "\n".join(lines):
            lines += ["The first comparison, index or branch that differs:", str(self.decision)]
        return "\n".join(lines)


def _steps_of(function: Callable[[], object], numbers: Arithmetic) -> list[Step]:
    import torch

    from ._torch.block import Run
    from ._torch.number_tensor import computing_in
    from ._torch.steps import Recorder
    steps: list[Step] = []
    try:
        with torch.random.fork_rng(devices=[]), computing_in(numbers, Run()), Recorder(steps):
            function()
    except Undefined:
        if not steps or not isinstance(steps[-1].results, str):
            raise
    steps = [step for step in steps if step.has_floats]
    if not steps:
        raise ValueError("the function ran no PyTorch operation on floating tensors, so there is nothing to compare")
    return steps


def _paired(first: list[Step], second: list[Step]) -> Iterator[tuple[Step | None, Step | None]]:
    """Code may take a view or a cast only in some dtypes. Such a step is passed over where the other run lacks it."""
    waiting = first[::-1], second[::-1]
    while any(waiting):
        x, y = (steps[-1] if steps else None for steps in waiting)
        if x is None or y is None or not x.is_at(y.place):
            extra = next((steps for steps in waiting if steps and (steps[-1].is_a_view or steps[-1].is_a_cast)), None)
            if extra is None:
                yield x, y
                return
            extra.pop()
        else:
            yield waiting[0].pop(), waiting[1].pop()


@dataclass(frozen=True)
class _Comparison:
    arithmetics: tuple[str, str]
    tolerance: Real
    relative_tolerance: Real

    def differences(self, first: list[Step], second: list[Step]) -> Iterator[tuple[Difference, bool]]:
        """Yields each difference, and whether it is a decision. After the first, only decisions are looked for."""
        has_parted = False
        for x, y in _paired(first, second):
            step = x or y
            assert step is not None

            def found(values: tuple[Real | str, Real | str], index: tuple[int, ...] = ()) -> Difference:
                return Difference(*step.place, index, self.arithmetics, values)

            if x is None or y is None or not x.is_at(y.place):
                yield found((_path(x), _path(y))), True
            elif isinstance(x.results, str) and isinstance(y.results, str):
                if not has_parted:
                    raise Undefined(f"{x.file}:{x.line}: {x.operation} has no value in either arithmetic: {x.results}")
                return
            elif isinstance(x.results, str) or isinstance(y.results, str):
                yield found((_in_brief(x.results), _in_brief(y.results))), False
                return
            elif not (x.is_a_view and y.is_a_view):
                for a, b in zip(x.results, y.results):
                    if a is None or b is None or (has_parted and a.is_floating):
                        continue
                    if a.numbers.shape != b.numbers.shape:
                        yield found((_in_brief([a]), _in_brief([b]))), True
                    elif (index := self._first_index(a, b.numbers)) is not None:
                        has_parted = True
                        yield found((a.numbers[index].number(), b.numbers[index].number()), index), not a.is_floating

    def _are_close(self, x: Array, y: Array) -> Array:
        """It never asks whether two finite numbers are equal, which can take long to decide."""
        are_finite = (fabs(x) < math.inf) & (fabs(y) < math.inf)
        are_same_otherwise = where(are_finite, 0, x).equals(where(are_finite, 0, y))
        x, y = where(are_finite, x, 0), where(are_finite, y, 0)
        size = fabs(y) + relu(fabs(x) - fabs(y))
        return are_same_otherwise & (fabs(x - y) <= size * self.relative_tolerance + self.tolerance)

    def _first_index(self, result: Result, y: Array) -> tuple[int, ...] | None:
        x = result.numbers
        has_a_tolerance = result.is_floating and (self.tolerance > 0 or self.relative_tolerance > 0)
        agrees = (self._are_close(x, y) if has_a_tolerance else x.equals(y)) | ~x.is_written() | ~y.is_written()
        differing = np.flatnonzero(agrees.doubles() == 0)
        return tuple(map(int, np.unravel_index(differing[0], x.shape))) if differing.size else None


def _path(step: Step | None) -> str:
    return f"{step.operation} on line {step.line}" if step else "it has ended"


def _in_brief(results: list[Result | None] | str) -> Real | str:
    if isinstance(results, str) or results[0] is None:
        return results if isinstance(results, str) else "a result"
    x = results[0].numbers
    return x.number() if x.indices.size == 1 else f"a result of shape {list(x.shape)}"


def first_difference(function: Callable[[], object], first: str | torch.dtype, second: str | torch.dtype, *,
                     tolerance: Tolerance = 0, relative_tolerance: Tolerance = 0) -> Difference | None:
    """Calls a function in two arithmetics, and finds the first PyTorch operation whose results differ.

    Floating results x and y may differ by tolerance + relative_tolerance·max(|x|, |y|). Both calls draw the same random
    numbers, and start from the same tensors. None means that they agree.
    """
    if tolerance < 0 or relative_tolerance < 0:
        raise ValueError(f"the tolerance is {min(tolerance, relative_tolerance)}, but cannot be below 0")
    if relative_tolerance == math.inf:
        raise ValueError("the relative tolerance must be finite: to pass over every rounding, use tolerance=math.inf")
    one, other = arithmetic_named(first), arithmetic_named(second)
    comparison = _Comparison((one.name, other.name), Real(tolerance), Real(relative_tolerance))
    earliest = None
    for difference, is_a_decision in comparison.differences(_steps_of(function, one), _steps_of(function, other)):
        earliest = earliest or difference
        if is_a_decision:
            return replace(earliest, decision=difference)
    return earliest
