"""What lemmacheck refuses to compute, and the places where it refuses to round."""

from contextlib import contextmanager
from contextvars import ContextVar
from typing import Iterator, TypeVar

from ._core import Real

Value = TypeVar("Value")

# A proof lists the refusals of each run, since its statement may catch them.
_refusals: ContextVar[list[str] | None] = ContextVar("refusals", default=None)
# What is running that must not turn a number into a float, such as "a proof".
exact_work: ContextVar[str | None] = ContextVar("exact_work", default=None)
# The core's own conversion, which `checked_float` replaces.
nearest_float = Real.__float__


class Unsupported(NotImplementedError):
    """PyTorch or NumPy was asked for something that lemmacheck cannot compute in its own numbers."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        if (listed := _refusals.get()) is not None:
            listed.append(message)


@contextmanager
def setting(variable: ContextVar[Value], value: Value) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


@contextmanager
def reraising_refusals() -> Iterator[None]:
    """Code that catches a refusal goes on in a way that it would not with PyTorch's or NumPy's own numbers."""
    refused: list[str] = []
    with setting(_refusals, refused):
        yield
    if refused:
        raise Unsupported(f"the statement caught this refusal, and went on: {refused[0]}")


def checked_float(x: Real) -> float:
    """The nearest double. Where nothing may be rounded, it must be the number itself."""
    nearest, work = nearest_float(x), exact_work.get()
    if work is not None and x != nearest:
        raise Unsupported(f"{work} would round {x} to a float, and go on in floats")
    return nearest
