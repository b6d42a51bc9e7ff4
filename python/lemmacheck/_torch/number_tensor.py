"""The class of the tensors that hold our numbers, and the blocks in which they are made."""

from contextlib import AbstractContextManager, contextmanager
from decimal import Decimal
from fractions import Fraction
from numbers import Number
from typing import Any, Iterator

import numpy as np
import torch
from torch import Tensor

from .._array import nested_array
from .._core import Arithmetic, Formula, Real
from .._numpy import real_array
from .._refusals import Unsupported, setting
from .block import Block, Run, inside, open_block, origin_of
from .calls import Calls, exact_modes
from .dispatch import Operations
from .floats import FloatCalls
from .native import Function, has_foreign_class, is_numeric, leaves_of, mapped_tensors, name_of, natively, tensors_in
from .patches import BlockPatches
from .saving import deep_copy, load_storage, load_tensor, reduce_tensor
from .stores import CONSTANTS, constant_tensor, is_held, read_in_this_block
from .twins import Twins
from .workers import replacements_for_workers

_OPERATORS = [f"__{side}{name}__" for name in "add sub mul truediv floordiv mod pow".split() for side in ("", "r", "i")]
_OPERATORS += [f"__{name}__" for name in "eq ne lt le gt ge matmul rmatmul and or xor rand ror rxor".split()]


class NumberTensor(Tensor):
    """A tensor of an arithmetic's numbers, or of integers that depend on unknowns."""

    @classmethod
    def __torch_function__(cls, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return call_outside_a_mode(function, types, args, kwargs or {})

    @classmethod
    def __torch_dispatch__(cls, operation: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:  # type: ignore
        """Only code that goes past PyTorch's Python functions comes here."""
        block = _block_for((args, kwargs))
        if block is None:
            with natively():
                return operation(*args, **kwargs or {})
        with setting(open_block, block):
            return Operations(block).run(operation, args, kwargs or {})

    __array_ufunc__ = None  # or else NumPy would compute with its floats

    def __array_function__(self, function: Function, types: Any, args: Any, kwargs: dict[str, Any]) -> Any:
        if (block := open_block.get()) is not None and block.float_solver is not None:
            raise Unsupported(f"a proof in float32 cannot follow NumPy's {function.__name__}: use PyTorch's own")
        args, kwargs = mapped_tensors(lambda x: real_array(read_in_this_block(x).reals()), (args, kwargs))
        return function(*args, **kwargs)

    def __copy__(self) -> Tensor:
        return self.detach()

    def __deepcopy__(self, memo: Any) -> Tensor:
        return deep_copy(self, memo)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return reduce_tensor(self)


def _seen_by_the_modes(name: str) -> Function:
    """PyTorch turns them off while it builds a tensor from a list, and would then read the bytes."""
    def method(tensor: Tensor) -> Any:
        if name == "__float__" and torch._C._dispatch_tls_is_dispatch_key_excluded(torch._C.DispatchKey.Python):
            raise Unsupported("this constructor would round a tensor to floats: use torch.stack or torch.tensor")
        with torch._C._EnableTorchFunction():
            return getattr(Tensor, name)(tensor)
    return method


def _mixed(original: Function, x: Tensor, y: Any, *others: Any) -> Any:
    """PyTorch's own operator would call a tensor unequal to any Fraction or list, or leave the work to NumPy."""
    if isinstance(y, (Fraction, Decimal)):
        y = Real(y)
    elif isinstance(y, (np.ndarray, list, tuple, range, Formula)):
        kinds = {np.asarray(each).dtype.kind for each in leaves_of(y) if not isinstance(each, (Tensor, Formula, Real))}
        is_of_integers = all(isinstance(each, (int, range, np.ndarray, np.generic)) for each in leaves_of(y))
        with natively():
            if is_of_integers and kinds <= set("biu"):
                y = torch.tensor(np.array(y))
            else:
                dtype = torch.bool if isinstance(y, Formula) else x.dtype if is_numeric(x) else None
                y = constant_tensor(nested_array(y, _read), dtype, NumberTensor)
    result = original(x, y, *others)
    if result is NotImplemented and isinstance(y, (Number, NumberTensor)):
        raise TypeError(f"{original.__name__} cannot take a tensor of {x.dtype} and this {type(y).__name__}")
    return result


def _read(data: Any) -> Any:
    return read_in_this_block(data) if isinstance(data, Tensor) else nested_array(data)


def _mixing(name: str) -> Function:
    """Python asks a subclass first, but PyTorch's reflected `x / y` is `y.reciprocal() * x`, which rounds twice."""
    original, is_reflected = getattr(Tensor, name), name.startswith("__r")

    def method(x: Tensor, y: Any, *others: Any) -> Any:
        return NotImplemented if is_reflected and isinstance(y, Tensor) else _mixed(original, x, y, *others)
    return method


for _name in ("__bool__", "__int__", "__index__", "__float__", "__complex__"):
    setattr(NumberTensor, _name, _seen_by_the_modes(_name))
for _name in _OPERATORS:
    setattr(NumberTensor, _name, _mixing(_name))
torch.serialization.add_safe_globals([NumberTensor, load_storage, load_tensor])


def _call_in(name: str, job: Function, /, *args: Any, **kwargs: Any) -> Any:
    with computing_in(Arithmetic(name)):
        return job(*args, **kwargs)


_PATCHES = BlockPatches([*replacements_for_workers(_call_in), *((Tensor, name, _mixed) for name in _OPERATORS)])


def _block_for(arguments: Any) -> Block | None:
    """After the block, an operation on its results is still in their arithmetic. None if there is no such result."""
    if (block := open_block.get()) is not None and not block.numbers.is_float:
        return block
    tensors = tensors_in(arguments)
    origins = [origin for x in tensors if (is_held(x) or is_numeric(x)) and (origin := origin_of(x)) is not None
               and origin.numbers is not CONSTANTS and (is_held(x) or origin.numbers.is_float)]
    if not any(map(is_held, tensors)) and not any(isinstance(x, Real) for x in leaves_of(arguments)):
        return None
    if all(origin.numbers.is_float for origin in origins):
        raise ValueError("a Real mixes with ordinary tensors only inside lemmacheck.using")
    if len(names := sorted({origin.numbers.name for origin in origins}, key=str.lower)) > 1:
        raise ValueError(f"this mixes {names[0]} with {names[1]}: say which with lemmacheck.using, "
                         "or compare their lemmacheck.values")
    return Block(origins[0].numbers, None, NumberTensor, exact_modes)


def call_outside_a_mode(function: Function, types: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """A call with one of our tensors, or with a Real, that no block has caught."""
    if has_foreign_class(types, NumberTensor):
        return NotImplemented
    is_a_getter = getattr(function, "__name__", "") == "__get__" and name_of(function) in ("shape", "dtype", "device")
    block = None if is_a_getter else _block_for((args, kwargs))
    if block is None:
        with natively():
            return function(*args, **kwargs)
    try:
        with setting(open_block, block), Operations(block) as operations:
            return Calls(operations).call(function, args, kwargs)
    finally:
        if block is not open_block.get():
            block.close()


def _float_block(numbers: Arithmetic, run: Run | None, dtype: torch.dtype | None) -> Block:
    block = Block(numbers, run, NumberTensor, lambda _: FloatCalls(twins))
    twins = Twins(block, dtype)
    block.stand_in = lambda tensor: FloatCalls(twins).converted(tensor)
    block.at_exit[twins] = twins.close
    return block


@contextmanager
def _opened(block: Block, owns_run: bool) -> Iterator[None]:
    try:
        with _PATCHES.applied(), inside(block):
            yield
    finally:
        if block.run is not None and owns_run:
            block.run.roll_back()
        block.close()


@contextmanager
def computing_in(numbers: Arithmetic, run: Run | None = None) -> Iterator[None]:
    """A block inside another belongs to the run of that."""
    outer = open_block.get()
    own_run = run or (outer.run if outer else None)
    if numbers.is_float:
        block = _float_block(numbers, own_run, getattr(torch, numbers.name))
    else:
        block = Block(numbers, own_run, NumberTensor, exact_modes)
    with _opened(block, owns_run=run is not None):
        yield


def in_ordinary_pytorch(run: Run) -> AbstractContextManager[None]:
    """Each tensor keeps its own dtype. One of ours is read as its nearest floats."""
    return _opened(_float_block(Arithmetic("float64"), run, None), owns_run=True)
