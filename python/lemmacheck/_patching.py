"""Replaces functions of Python, NumPy and PyTorch for a while, where they offer no hook."""

import threading
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import partial, wraps
from typing import Any, Callable, Iterator

# What has the function, its name, and what is called in its place with the original as its first argument.
Replacement = tuple[Any, str, Callable[..., Any]]


class Patches:
    """All their users share them, so the first to come makes the replacements and the last undoes them."""

    def __init__(self, replacements: list[Replacement], condition: ContextVar[Any]) -> None:
        """Wherever the condition is None, as on another thread, each function does what it did before."""
        self._replacements, self._condition = replacements, condition
        self._lock, self._users = threading.RLock(), 0
        self.undo = ExitStack()

    def _replace(self, owner: Any, name: str, own: Callable[..., Any]) -> None:
        original, defined = getattr(owner, name), vars(owner).get(name)

        @wraps(original)
        def replacement(*args: Any, **kwargs: Any) -> Any:
            return original(*args, **kwargs) if self._condition.get() is None else own(original, *args, **kwargs)

        self.undo.callback(partial(delattr, owner, name) if defined is None else partial(setattr, owner, name, defined))
        setattr(owner, name, replacement)

    @contextmanager
    def applied(self) -> Iterator[None]:
        with self._lock:
            if self._users == 0:
                for replacement in self._replacements:
                    self._replace(*replacement)
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if self._users == 0:
                    self.undo.close()
