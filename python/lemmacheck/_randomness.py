"""A statement that draws random numbers says something else each time that it runs."""

import inspect
import pickle
import random
from contextlib import contextmanager, suppress
from typing import Any, Iterator

import numpy as np

from ._refusals import Unsupported


def _state_of(generator: Any) -> Any:
    if isinstance(generator, np.random.Generator):
        return generator.bit_generator.state
    return generator.getstate() if hasattr(generator, "getstate") else generator.get_state()


def _states(statement: Any) -> dict[str, bytes]:
    """The states of the generators that Python and NumPy keep, and of those that the statement names."""
    generators: dict[str, Any] = {"random": random, "np.random": np.random}
    with suppress(TypeError, ValueError):
        variables = inspect.getclosurevars(statement)
        kinds = np.random.Generator, np.random.RandomState, random.Random
        generators |= {name: x for name, x in {**variables.globals, **variables.nonlocals}.items()
                       if isinstance(x, kinds) and not isinstance(x, random.SystemRandom)}
    return {name: pickle.dumps(_state_of(generator)) for name, generator in generators.items()}


@contextmanager
def refusing_draws(statement: Any) -> Iterator[None]:
    before = _states(statement)
    yield
    for name, state in _states(statement).items():
        if before.get(name, state) != state:
            raise Unsupported(f"a proof cannot draw random numbers, as this statement does from {name}: "
                              "draw them before it")
