"""Finds the doubles that PyTorch works out for itself inside a composite operation.

To compute attention, for example, it multiplies by 1/√d as a double. In our numbers that would be a silent rounding.
So each float that reaches an operation must come from the caller, or be too short to have been rounded.
"""

import inspect
import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._refusals import Unsupported
from .native import Function, leaves_of, name_of, overloads_of

_BITS_OF_A_SHORT_FLOAT = 16


def _is_short(x: float) -> bool:
    is_a_count = x.is_integer() and abs(x) < 2**53
    return not math.isfinite(x) or is_a_count or math.ldexp(math.frexp(x)[0], _BITS_OF_A_SHORT_FLOAT).is_integer()


def _floats_in(data: Any) -> list[float]:
    numbers = [complex(x) for x in leaves_of(data) if isinstance(x, (float, complex, np.inexact))]
    return [part for x in numbers for part in (x.real, x.imag)]


@dataclass
class Call:
    """A call of one of PyTorch's functions, as the user's code made it."""

    function: Function
    arguments: Any
    items: list[float] = field(default_factory=list)
    """The floats that PyTorch has read from tensors during the call. They were not rounded."""

    def _defaults(self) -> list[Any]:
        defaults: list[Any] = []
        if inspect.isfunction(self.function):
            defaults = [self.function.__defaults__, self.function.__kwdefaults__]
        for overload in overloads_of(name_of(self.function).strip("_")):
            defaults += [each.default_value for each in overload._schema.arguments]
        return defaults

    def check_constants(self, arguments: Any) -> None:
        """Checks the arguments of an ATen operation that this call has led to."""
        for x in _floats_in(arguments):
            if not _is_short(x) and abs(x) not in map(abs, _floats_in([self.arguments, self.items, self._defaults()])):
                raise Unsupported(f"lemmacheck has no {name_of(self.function)} of this kind, in which PyTorch rounds "
                                  f"a constant to the double {x}")
