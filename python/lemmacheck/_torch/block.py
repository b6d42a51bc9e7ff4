"""The open `using` block, and the run of a proof or of `first_difference` that it may belong to."""

from __future__ import annotations

from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Callable, Iterator

import torch
from torch import Tensor

from .._core import Arithmetic, Solver
from .._refusals import Unsupported, setting
from .native import is_numeric, storage_of


@dataclass(eq=False)
class Run:
    """One call of a function that is called several times. Each call must start from the same state."""

    proof: object | None = None
    """It identifies the proof, and is the same object in all its runs."""
    is_a_check: bool = False
    """Whether it only checks our reading of a statement, on which the proof's own runs are done."""
    float_solver: Solver | None = None
    """It is set in the symbolic run of a proof in float32, and makes the unknowns for the rounding errors."""
    undo: dict[Any, Callable[[], None]] = field(default_factory=dict)
    """It has a function that restores each earlier storage that the run wrote to."""

    def roll_back(self) -> None:
        while self.undo:
            self.undo.popitem()[1]()


@dataclass(frozen=True)
class Origin:
    """Where a storage was filled."""

    numbers: Arithmetic
    run: Run | None = None
    dtype: torch.dtype | None = None
    """The dtype that it would have outside a block of floats, if that is another."""
    follows_floats: bool = False
    """Whether its integers or truths were computed from floating tensors, and so depend on the arithmetic."""


@dataclass(eq=False)
class Block:
    numbers: Arithmetic
    run: Run | None
    tensor_class: type[Tensor]
    """The class of the tensors that hold our numbers."""
    modes: Callable[[Block], AbstractContextManager[Any]]
    """Gives PyTorch's modes for it. Each thread needs its own."""
    stand_in: Callable[[Tensor], Tensor] = lambda tensor: tensor
    """What the block computes with in place of a tensor. A block of floats casts the earlier ones."""
    at_exit: dict[Any, Callable[[], None]] = field(default_factory=dict)

    @property
    def is_a_proof(self) -> bool:
        return self.run is not None and self.run.proof is not None

    @property
    def float_solver(self) -> Solver | None:
        return None if self.run is None else self.run.float_solver

    @property
    def gives_reals(self) -> bool:
        """Whether numbers leave its tensors as Reals, so that what Python computes from them is exact too."""
        return self.is_a_proof and self.float_solver is None

    @property
    def origin(self) -> Origin:
        return Origin(self.numbers, self.run)

    def origin_after(self, arguments: list[Tensor]) -> Origin:
        """The origin of the results of an operation on those arguments."""
        return Origin(self.numbers, self.run, follows_floats=any(map(depends_on_the_arithmetic, arguments)))

    def admit(self, tensor: Tensor) -> None:
        """Refuses a tensor that another run left behind, if this run would have computed another."""
        if self.run is None or self.run.is_a_check or not depends_on_the_arithmetic(tensor):
            return
        if (origin := origin_of(tensor)) is None or origin.run is self.run:
            return
        name, is_of_a_run = origin.numbers.name, origin.run is not None
        if self.run.proof is None:
            is_stale = is_of_a_run
        else:
            holds_for_every_s = origin.run is not None and origin.run.proof is self.run.proof and name == "F_s"
            was_rounded = origin.numbers.is_fixed or origin.numbers.is_float
            would_differ = was_rounded or (is_of_a_run and self.numbers.is_fixed)
            is_stale = would_differ and name != self.numbers.name and not holds_for_every_s
        if is_stale:
            raise Unsupported(f"this run in {self.numbers.name} reads a tensor that was kept from another in {name}, "
                              "as in a cache: clear the cache, or fill it outside any block")

    def close(self) -> None:
        while self.at_exit:
            self.at_exit.popitem()[1]()

    def refuse_draw(self, name: str) -> None:
        if self.is_a_proof:
            raise Unsupported(f"a proof cannot draw random numbers, as {name} does: "
                              "build the model before it, and call model.eval()")


open_block: ContextVar[Block | None] = ContextVar("open_block", default=None)


def current_block() -> Block:
    """The open block. Only code that always runs inside a block may call this."""
    block = open_block.get()
    assert block is not None
    return block


@contextmanager
def inside(block: Block) -> Iterator[None]:
    """Enters the block on this thread, which either opened it or works for it."""
    with setting(open_block, block), block.modes(block):
        yield


def origin_of(tensor: Tensor) -> Origin | None:
    return getattr(storage_of(tensor), "lemmacheck_origin", None)


def depends_on_the_arithmetic(tensor: Tensor) -> bool:
    return is_numeric(tensor) or ((origin := origin_of(tensor)) is not None and origin.follows_floats)


def set_origin(tensor: Tensor, origin: Origin) -> None:
    if (storage := storage_of(tensor)) is not None:
        storage.lemmacheck_origin = origin
