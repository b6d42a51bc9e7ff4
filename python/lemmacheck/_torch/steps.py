"""The steps of a run: each call that the user's code makes to PyTorch, with its results."""

from __future__ import annotations

import sys
import traceback
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Callable

import numpy as np
from torch import Tensor
from torch.overrides import TorchFunctionMode

from .._array import Array
from .._core import Flat, Real, Undefined
from .._places import users_line
from .block import current_block, open_block
from .floats import CASTS
from .native import (UNINITIALISED, Function, has_foreign_class, is_numeric, leaves_of, name_of, natively, storage_of,
                     targets_of, tensors_in)
from .scores import scores_in
from .stores import Held, read, read_in, store_of

_GIVING_NUMBERS = {"item", "tolist", "__bool__", "__int__", "__index__", "__float__", "is_nonzero", "equal", "allclose",
                   "__contains__"}
_MIRRORED = {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}
Place = tuple[str, str, int]


@dataclass(frozen=True)
class Result:
    source: Array | Callable[[], Array]
    is_floating: bool
    """A result that is not floating is a decision: a truth, an index or a count."""

    @cached_property
    def numbers(self) -> Array:
        """Most floating results of a long run are never compared, so they may be made exact only now."""
        return self.source() if callable(self.source) else self.source


@dataclass(frozen=True)
class Step:
    operation: str
    file: str
    line: int
    results: list[Result | None] | str
    """A string says why there are no results. A result that is not known yet, or has no meaning, is None."""
    has_floats: bool = True
    is_a_view: bool = False
    is_a_cast: bool = False

    @property
    def place(self) -> Place:
        return self.operation, self.file, self.line

    def is_at(self, place: Place) -> bool:
        """Python runs `x < y` as `y > x` if the class of y derives from that of x."""
        operation, *line = place
        return line == [self.file, self.line] and self.operation in (operation, _MIRRORED.get(operation))


def operation_named(name: str) -> str:
    """`x / y`, `2 / x` and `x.div(y)` are all "div"."""
    name = name.strip("_") if name.startswith("__") else name
    return {"rdiv": "div", "truediv": "div", "rtruediv": "div", "rsub": "sub", "rpow": "pow"}.get(name, name)


def results_of(name: str, args: Any, kwargs: dict[str, Any], returned: Any) -> list[Any]:
    """The tensors or Python numbers that a call gave or wrote to. A call with none is not a step."""
    if name in _GIVING_NUMBERS:
        return [returned]
    return [] if name in UNINITIALISED else targets_of(name, args, kwargs) or tensors_in(returned)


class Watcher(TorchFunctionMode, ABC):
    """It stands above the modes of a block, and so sees only the user's own calls."""

    def __init__(self) -> None:
        super().__init__()
        self.block = current_block()

    def __torch_function__(self, function: Function, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if open_block.get() is not self.block:
            return function(*args, **kwargs or {})
        if has_foreign_class(types, self.block.tensor_class):
            return NotImplemented
        return self.watch(name_of(function), function, args, kwargs or {})

    @abstractmethod
    def watch(self, name: str, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        """Makes the call, and gives its result."""

    def is_a_view(self, name: str, args: Any, kwargs: dict[str, Any], results: list[Any]) -> bool:
        """Whether the call computed nothing: its results share the memory of its arguments."""
        def storages(data: Any) -> set[Any]:
            return {storage_of(self.block.stand_in(x)) for x in tensors_in(data)}

        with natively():
            made = storages(results)
            return bool(made) and not targets_of(name, args, kwargs) and made <= storages((args, kwargs))

    @staticmethod
    def place_of(name: str) -> Place:
        return operation_named(name), *users_line(traceback.walk_stack(sys._getframe()))


class Recorder(Watcher):
    def __init__(self, steps: list[Step]) -> None:
        super().__init__()
        self.steps = steps

    def watch(self, name: str, function: Function, args: Any, kwargs: dict[str, Any]) -> Any:
        try:
            returned = function(*args, **kwargs)
        except Undefined as error:
            self.steps.append(Step(*self.place_of(name), str(error).partition(": ")[2] or str(error)))
            raise
        if results := results_of(name, args, kwargs, returned):
            with natively():
                has_floats = any(map(is_numeric, tensors_in((args, kwargs, results))))
                self.steps.append(Step(*self.place_of(name), [self._result(x) for x in results], has_floats,
                                       self.is_a_view(name, args, kwargs, results), name in CASTS))
        return returned

    def _result(self, x: Any) -> Result | None:
        if not isinstance(x, Tensor):
            leaves = leaves_of(x)
            if not all(isinstance(each, (int, Real)) or (isinstance(each, float) and each == each) for each in leaves):
                return None
            return Result(Array.of(Flat(leaves), np.shape(x)), not all(isinstance(each, int) for each in leaves))
        store = store_of(x)
        if (scores := scores_in(x)) is not None:
            return Result(partial(scores.in_shape, tuple(x.shape)), True)
        if x.is_meta or x.is_nested or (isinstance(store, Held) and not isinstance(store.contents, Flat)):
            return None
        if not self.block.numbers.is_float:
            return Result(read_in(self.block, x).copied(), is_numeric(x))
        x = self.block.stand_in(x).to_dense()
        if x.isnan().any():
            return None
        return Result(partial(read, x.clone()) if store_of(x) is None else read(x).copied(), is_numeric(x))
