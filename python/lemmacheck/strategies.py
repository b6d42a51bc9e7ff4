"""Hypothesis strategies for the numbers of an arithmetic."""

from fractions import Fraction
from math import ceil, floor, inf

from hypothesis import strategies as st

from ._arithmetic import arithmetic_named
from ._core import Flat, Real

__all__ = ["numbers"]

_REACH = 2**20  # of the rationals and the reals, unless there are bounds


def _multiples(step: Real, low: Real, high: Real) -> st.SearchStrategy[Real]:
    return st.integers(ceil(low / step), floor(high / step)).map(lambda count: count * step)


def _irrationals(fractions: st.SearchStrategy[Real], low: Real, high: Real) -> st.SearchStrategy[Real]:
    """Each lies part of the way from a fraction to a bound."""
    parts = st.sampled_from([Real(2).sqrt() - 1, Real(3).sqrt() / 2, Real.pi() - 3, Real(-1).exp(), Real(2).log()])
    return st.builds(lambda x, part, bound: x + part * (bound - x), fractions, parts, st.sampled_from([low, high]))


def numbers(arithmetic: str, min_value: float | Fraction | Real | None = None,
            max_value: float | Fraction | Real | None = None) -> st.SearchStrategy[Real]:
    """Numbers of that arithmetic, between the bounds. They shrink to whole numbers near 0."""
    system = arithmetic_named(arithmetic)
    is_bounded = system.is_fixed or system.is_float
    bounds = [Real(-inf if min_value is None else min_value), Real(inf if max_value is None else max_value)]
    reach = system.largest() if is_bounded else Real(_REACH) + sum(abs(x) for x in bounds if abs(x) < inf)
    low, high = max(bounds[0], -reach), min(bounds[1], reach)
    step = Real(2) ** -int(arithmetic.removeprefix("F_")) if system.is_fixed else None
    if low > high or (step is not None and ceil(low / step) > floor(high / step)):
        raise ValueError(f"{arithmetic} has no number from {min_value} to {max_value}")

    if step is not None:
        any_number = _multiples(step, low, high)
    elif system.is_float:
        any_number = st.floats(float(low), float(high)).map(Real)
    else:
        any_number = st.fractions(Fraction(float(low)), Fraction(float(high))).map(Real)
    kinds = [_multiples(Real(1), low, high)] if ceil(low) <= floor(high) else []
    kinds += [any_number, st.sampled_from([low, high])]
    if system.is_real:
        kinds.append(_irrationals(any_number, low, high))
    return st.one_of(kinds).map(lambda x: system.round(Flat([x])).reals()[0]).filter(lambda x: low <= x <= high)
