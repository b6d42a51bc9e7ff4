#!/usr/bin/env python3
"""PyTorch code under the Python package, beside a baseline. Each pair takes turns on one core.

It needs the package, PyTorch, mpmath and GNU time. It fails if a target is missed, or if the logits differ.
"""

import argparse
import math
import multiprocessing
import os
import resource
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any, Callable

import mpmath  # type: ignore[import-untyped]
import numpy as np
import torch
import torch.nn.functional as F

import lemmacheck
from cliffs import Cost
from forward import EPSILON, MPMATH, Array, Job, Size, logits_of, random_weights

Run = Callable[[], object]


def pytorch_logits(w: dict[str, torch.Tensor], tokens: torch.Tensor, size: Size,
                   masked_score: float = -math.inf) -> torch.Tensor:
    def norm(x: torch.Tensor) -> torch.Tensor:
        return F.layer_norm(x, [size.width], eps=EPSILON)

    x = w["embed.W_E"][tokens] + w["pos_embed.W_pos"]
    is_later = torch.ones(size.tokens, size.tokens, dtype=torch.bool).triu(1) if size.is_causal else None
    for block in (f"blocks.{i}." for i in range(size.layers)):
        y = norm(x)
        q, k, v = (y @ w[f"{block}attn.W_{c}"] + w[f"{block}attn.b_{c}"][:, None] for c in "QKV")
        scores = q @ k.mT / math.sqrt(q.shape[-1])
        attended = (scores if is_later is None else scores.masked_fill(is_later, masked_score)).softmax(-1) @ v
        x = x + torch.einsum("hic,hcd->id", attended, w[block + "attn.W_O"]) + w[block + "attn.b_O"]
        units = F.relu(norm(x) @ w[block + "mlp.W_in"] + w[block + "mlp.b_in"])
        x = x + units @ w[block + "mlp.W_out"] + w[block + "mlp.b_out"]
    return norm(x) @ w["unembed.W_U"]


def random_tokens(size: Size) -> Array:
    return np.random.default_rng(2).integers(size.symbols, size=size.tokens)


def model_of(size: Size, masked_score: float = -math.inf) -> Callable[[], torch.Tensor]:
    weights = {name: torch.tensor(w) for name, w in random_weights(size).items()}
    return partial(pytorch_logits, weights, torch.tensor(random_tokens(size)), size, masked_score)


def logits_in(arithmetic: str, model: Callable[[], torch.Tensor]) -> Array:
    with lemmacheck.using(arithmetic):
        return np.asarray(lemmacheck.values(model())).astype(float)


def cost_in_a_fork(run: Run) -> Cost:
    """Its time, and the memory that it adds to this process. A fork runs it, so that no run helps a later one."""
    def measure() -> None:
        before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.perf_counter()
        run()
        seconds = time.perf_counter() - start
        costs.put(Cost(0, seconds, (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024))

    forking = multiprocessing.get_context("fork")
    costs: Any = forking.SimpleQueue()
    child = forking.Process(target=measure)
    child.start()
    child.join()
    if child.exitcode != 0:
        sys.exit("a run failed")
    return Cost(*costs.get())


def race(name: str, ours: Run, baseline: Callable[[], Cost], turns: int = 3) -> tuple[float, float]:
    """Our time and our memory over the baseline's."""
    pairs = [(cost_in_a_fork(ours), baseline()) for _ in range(turns)]
    a, b = (Cost(0, statistics.median(x.seconds for x in costs), costs[0].mebibytes) for costs in zip(*pairs))
    print(f"{name}: {a.seconds:.3f} s and {a.mebibytes:.0f} MiB, against {b.seconds:.3f} s and {b.mebibytes:.0f} MiB: "
          f"{a.seconds / b.seconds:.2f} times as long", flush=True)
    return a.seconds / b.seconds, a.mebibytes / b.mebibytes


def against_mpmath() -> bool:
    size = Size(tokens=48, width=16, heads=4, units=32)
    mpmath.mp.dps = 30
    weights = {name: np.frompyfunc(mpmath.mpf, 1, 1)(w.astype(float)) for name, w in random_weights(size).items()}
    ours = partial(logits_in, "real", model_of(size))
    theirs = partial(logits_of, weights, random_tokens(size), size, MPMATH)
    ratio, _ = race("the reals, against mpmath", ours, partial(cost_in_a_fork, theirs))
    return ratio <= 1 and bool(np.abs(ours() - theirs().astype(float)).max() < 1e-15)


def against_forward() -> bool:
    ratios: list[float] = []
    for is_causal in (False, True):
        size = Size(tokens=300, width=24, heads=4, units=48, is_causal=is_causal)
        with tempfile.TemporaryDirectory() as folder:
            ratios += race(f"the reals with {'a causal' if is_causal else 'no'} mask, against forward",
                           partial(logits_in, "real", model_of(size)), partial(Job(size, Path(folder)).cost, "real"))
    return max(ratios) <= 2


def finite_mask() -> bool:
    size = Size(tokens=240, width=24, heads=4, units=48, is_causal=True)
    finite, infinite = (partial(logits_in, "real", model_of(size, score)) for score in (-1e9, -math.inf))
    return race("the reals with a mask of -1e9, against -inf", finite, partial(cost_in_a_fork, infinite))[0] <= 5


def floats() -> bool:
    ratios = []
    for is_causal in (False, True):
        model = model_of(Size(tokens=1000, width=64, heads=4, units=256, is_causal=is_causal))
        ratios.append(race(f"float32 with {'a causal' if is_causal else 'no'} mask, against PyTorch",
                           partial(logits_in, "float32", model), partial(cost_in_a_fork, model), turns=9)[0])
    return max(ratios) <= 5


def difference() -> bool:
    model = model_of(Size(tokens=240, width=24, heads=4, units=48))
    return max(race("first_difference, against its two runs",
                    partial(lemmacheck.first_difference, model, "real", "bfloat16"),
                    partial(cost_in_a_fork, lambda: [logits_in(name, model) for name in ("real", "bfloat16")]))) <= 1.5


def elementwise() -> bool:
    def proves(count: int) -> None:
        def bounds_both(solver: lemmacheck.Solver) -> torch.Tensor:
            x, y = solver.tensor(count), solver.tensor(count)
            return torch.maximum(x, y) >= torch.stack([x, y])

        assert lemmacheck.prove(bounds_both, "real").verdict == "proved"

    return race("a maximum of 10,000 numbers, against one of 1,000", partial(proves, 10_000),
                partial(cost_in_a_fork, partial(proves, 1000)))[0] <= 15


def tenfold() -> bool:
    """The work of attention grows a hundredfold, and so may the time and the memory."""
    def growth(name: str, size: Size, run_on: Callable[[Callable[[], torch.Tensor]], object]) -> float:
        longer, usual = (partial(run_on, model_of(size._replace(tokens=times * size.tokens))) for times in (10, 1))
        return max(race(f"{name} on {10 * size.tokens} tokens, against a tenth of them", longer,
                        partial(cost_in_a_fork, usual), turns=1))

    in_reals = growth("the reals", Size(tokens=300, width=24, heads=4, units=48), partial(logits_in, "real"))
    of_both = growth("first_difference", Size(tokens=240, width=24, heads=4, units=48),
                     lambda model: lemmacheck.first_difference(model, "real", "bfloat16"))
    # PyTorch's own time grows more than that, once the scores take gigabytes. So it stays the baseline for floats.
    model = model_of(Size(tokens=10_000, width=64, heads=4, units=256))
    in_floats = race("float32 on 10000 tokens, against PyTorch", partial(logits_in, "float32", model),
                     partial(cost_in_a_fork, model), turns=1)
    return max(in_reals, of_both) <= 100 and max(in_floats) <= 5


def main() -> int:
    benchmarks = {"mpmath": against_mpmath, "forward": against_forward, "mask": finite_mask, "floats": floats,
                  "difference": difference, "elementwise": elementwise, "tenfold": tenfold}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmarks", nargs="+", choices=benchmarks)
    chosen = parser.parse_args().benchmarks
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    torch.set_num_threads(1)
    for arithmetic in ("real", "float32"):  # The first block imports most of the package.
        logits_in(arithmetic, model_of(Size(tokens=2, width=4, heads=1, units=4)))
    return int(not all([benchmarks[name]() for name in chosen]))


if __name__ == "__main__":
    sys.exit(main())
