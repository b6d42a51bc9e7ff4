"""Work that a block hands to other threads and processes. PyTorch's modes stay behind, on their own thread."""

import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from multiprocessing.pool import Pool, ThreadPool
from multiprocessing.process import BaseProcess
from queue import Queue
from typing import Any, Callable

from torch import Tensor

from .._patching import Replacement
from .._refusals import Unsupported
from .block import current_block, inside
from .native import Function, is_numeric, leaves_of
from .stores import is_held

_Carry = Callable[[Function], Function]
_POOL_METHODS = "apply_async", "_map_async", "imap", "imap_unordered"


def _to_a_thread(job: Function) -> Function:
    block, context = current_block(), copy_context()

    def in_the_block(*args: Any, **kwargs: Any) -> Any:
        with inside(block):
            return job(*args, **kwargs)
    return lambda *args, **kwargs: context.copy().run(in_the_block, *args, **kwargs)


def _to_a_process(call_in: Function, job: Function) -> Function:
    block = current_block()
    if block.run is not None:
        raise Unsupported("a proof or first_difference cannot see into another process: use threads")
    return partial(call_in, block.numbers.name, job)


def _serves_a_pool(worker: threading.Thread | BaseProcess) -> bool:
    """Such a worker may outlive the block, so its jobs are carried instead."""
    module = getattr(getattr(worker, "_target", None), "__module__", None) or type(worker).__module__
    return module.startswith(("concurrent.futures", "multiprocessing"))


def _start_thread(original: Function, thread: threading.Thread) -> Any:
    if not _serves_a_pool(thread):
        setattr(thread, "run", _to_a_thread(thread.run))
    return original(thread)


def _start_process(carry: _Carry, original: Function, process: BaseProcess) -> Any:
    if not _serves_a_pool(process):
        setattr(process, "run", carry(partial(type(process).run, process)))
    return original(process)


def _submit(carry: _Carry, original: Function, pool: Any, /, *args: Any, **kwargs: Any) -> Any:
    job, *others = args or [kwargs.pop("func")]
    return original(pool, carry(job), *others, **kwargs)


def _new_queue(original: Function, queue: Queue[Any], /, *args: Any, **kwargs: Any) -> None:
    original(queue, *args, **kwargs)
    setattr(queue, "lemmacheck_block", current_block())


def _put(original: Function, queue: Queue[Any], item: Any, *args: Any, **kwargs: Any) -> None:
    """Whoever serves an earlier queue is outside the block. Only our own tensors keep their arithmetic there."""
    def is_work(x: Any) -> bool:
        return callable(x) or (isinstance(x, Tensor) and is_numeric(x) and not is_held(x))

    block = current_block()
    is_earlier = getattr(queue, "lemmacheck_block", None) is not block
    if is_earlier and not block.numbers.is_float and any(map(is_work, leaves_of(item))):
        raise Unsupported("the thread that serves this queue would compute in floats: make both inside the block, or "
                          "use a ThreadPoolExecutor")
    original(queue, item, *args, **kwargs)


def replacements_for_workers(call_in: Function) -> list[Replacement]:
    """`call_in(name, job, *args)` calls a job in the arithmetic of that name. It must be possible to pickle it."""
    to_a_process = partial(_to_a_process, call_in)
    return [
        (threading.Thread, "start", _start_thread),
        (ThreadPoolExecutor, "submit", partial(_submit, _to_a_thread)),
        *((ThreadPool, name, partial(_submit, _to_a_thread)) for name in _POOL_METHODS),
        (BaseProcess, "start", partial(_start_process, to_a_process)),
        (ProcessPoolExecutor, "submit", partial(_submit, to_a_process)),
        *((Pool, name, partial(_submit, to_a_process)) for name in _POOL_METHODS),
        (Queue, "__init__", _new_queue),
        (Queue, "put", _put),
    ]
