"""The numbers that a statement compares.

The kernel's check gets them with the conclusion. In a second symbolic run each must be the same formula, and in a
concrete run it must be what that formula gives.
"""

import sys
import threading
import traceback
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import Any, Callable, Iterable

from ._array import Array
from ._core import Flat
from ._places import users_line
from ._refusals import setting

COMPARISON_OPERATORS = ("__eq__", "__ne__", "__lt__", "__le__", "__gt__", "__ge__")
_Line = tuple[str, int]


class Comparisons:
    """Records the runs of one proof. Lines that compare no unknown are left out, since a cache may skip them."""

    def __init__(self) -> None:
        self.thread = threading.current_thread()
        self.of_this_run: list[tuple[_Line, Flat]] = []
        self._symbolic_lines: set[_Line] | None = None

    def recording(self) -> AbstractContextManager[None]:
        self.of_this_run = []
        return setting(_recorder, self)

    def operands(self) -> Flat:
        """The first run to ask is the symbolic one."""
        if self._symbolic_lines is None:
            self._symbolic_lines = {line for line, x in self.of_this_run if not x.is_known()}
        return Flat.joined([x for line, x in self.of_this_run if line in self._symbolic_lines])


_recorder: ContextVar[Comparisons | None] = ContextVar("recorder", default=None)


def note_comparison(operands: Iterable[Any], read: Callable[[Any], Array]) -> None:
    """Other threads are left out, since they take turns in no fixed order."""
    comparisons = _recorder.get()
    if comparisons is not None and comparisons.thread is threading.current_thread():
        line = users_line(traceback.walk_stack(sys._getframe()))
        comparisons.of_this_run += [(line, read(x).dense()) for x in operands]
