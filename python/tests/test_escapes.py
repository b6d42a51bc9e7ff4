"""Work that leaves the block's own thread, or its Python code, is exact or is refused."""

import multiprocessing
import queue
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing.pool import ThreadPool

import pytest
import torch
from torch import nn

from lemmacheck import Real, Unsupported, prove, using, values

ONE = torch.ones(())
FORK = multiprocessing.get_context("fork")
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")


def third(x: torch.Tensor):
    return x * (torch.ones(()) / 3)


@pytest.mark.parametrize("make_pool", [ThreadPoolExecutor, ThreadPool, FORK.Pool,
                                       lambda size: ProcessPoolExecutor(size, FORK)])
def test_an_earlier_pool_computes_in_the_arithmetic_of_each_job(make_pool):
    with make_pool(1) as pool:
        (before,) = pool.map(third, [ONE])
        with using("exact"):
            (inside,) = pool.map(third, [ONE])
        (after,) = pool.map(third, [ONE])
        assert values(inside) == Real(1, 3) != values(before) == values(after)


def test_a_new_thread_is_inside_the_block():
    with using("exact"):
        results = queue.Queue()
        thread = threading.Thread(target=lambda: results.put(third(ONE)))
        thread.start()
        thread.join()
    assert values(results.get()) == Real(1, 3)


def test_a_spawned_process_is_inside_the_block():
    context = multiprocessing.get_context("spawn")
    checks = "import sys, torch; sys.exit(0 if torch.ones(()) + 2**-60 > 1 else 7)"
    with using("exact"):
        process = context.Process(target=exec, args=[checks])
        process.start()
    process.join()
    assert process.exitcode == 0


@pytest.mark.parametrize("work", [ONE, (third, 1)])
def test_work_for_an_earlier_queue_is_refused(work):
    jobs = queue.Queue()
    with using("exact"), pytest.raises(Unsupported, match="queue"):
        jobs.put(work)


def test_a_proof_refuses_another_process():
    with FORK.Pool(1) as pool, pytest.raises(Unsupported, match="another process"):
        prove(lambda _: pool.apply(third, [ONE]) < 1)


@pytest.mark.parametrize("compiled", [torch.jit.script, lambda function: torch.compile(function, backend="eager")])
def test_a_compiled_function_runs_from_its_source(compiled):
    function = compiled(third)
    for _ in range(3):
        function(ONE)
    with using("exact"):
        assert function(ONE) == Real(1, 3)


def test_torchscript_with_no_source_is_refused():
    model = torch.jit.script(nn.Linear(1, 1))
    with using("exact"), pytest.raises(Unsupported, match="TorchScript"):
        model(ONE[None])


def test_a_block_leaves_python_and_pytorch_as_they_were():
    def functions():
        return threading.Thread.start, queue.Queue.put, torch.Tensor.__eq__, torch.Tensor.__new__, torch.compile

    before = functions()
    with using("exact"):
        assert functions() != before
    assert functions() == before
