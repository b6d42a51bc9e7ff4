"""What leaves no mark in a run's formulas: the exceptions that it catches, and the entropy that it takes."""

import random
import sys
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, Iterator

from ._places import is_users_code

# These are ids, since the hash of a code object is slow.
_READING_ENTROPY = {id(method.__code__) for method in (random.SystemRandom.random, random.SystemRandom.getrandbits,
                                                       random.SystemRandom.randbytes)}


@dataclass
class Trace:
    exceptions: dict[tuple[str, int, type], str] = field(default_factory=dict)
    """The message of each exception that reached a line of the user's code."""
    takes_entropy: bool = False
    """Whether the run read the system's entropy, as a generator with no seed does in Python or in NumPy."""

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code is random.Random.seed.__code__:
            self.takes_entropy |= frame.f_locals["a"] is None
        self.takes_entropy |= id(frame.f_code) in _READING_ENTROPY
        if not is_users_code(frame):
            return None
        frame.f_trace_lines = False
        return self._in_users_code

    def _in_users_code(self, frame: FrameType, event: str, argument: Any) -> Any:
        if event == "exception" and not issubclass(argument[0], (StopIteration, GeneratorExit)):
            self.exceptions[frame.f_code.co_filename, frame.f_lineno, argument[0]] = str(argument[1])
        return self._in_users_code

    @contextmanager
    def recording(self) -> Iterator[None]:
        outer = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(outer)

    def exception_missing_from(self, concrete: "Trace") -> str | None:
        for (file, line, kind), message in self.exceptions.items():
            if (file, line, kind) not in concrete.exceptions:
                return (f"{file}:{line}: the statement caught the exception {kind.__name__}, which only symbolic "
                        f"inputs raise: {message}")
        return None
