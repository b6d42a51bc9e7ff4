#!/usr/bin/env python3
"""PyTorch code in the reals, beside the same pass in mpmath. They take turns on one core.

It needs the Python package, PyTorch and mpmath. It fails past 5 s, or if the logits differ.
"""

import math
import os
import statistics
import sys
import time
from typing import Callable

import mpmath  # type: ignore[import-untyped]
import numpy as np
import torch
import torch.nn.functional as F

import lemmacheck
from forward import EPSILON, MPMATH, Array, Size, logits_of, random_weights

SIZE = Size(tokens=48, width=16, heads=4, units=32)


def pytorch_logits(w: dict[str, torch.Tensor], tokens: torch.Tensor) -> torch.Tensor:
    def norm(x: torch.Tensor) -> torch.Tensor:
        return F.layer_norm(x, [SIZE.width], eps=EPSILON)

    x = w["embed.W_E"][tokens] + w["pos_embed.W_pos"]
    for block in (f"blocks.{i}." for i in range(SIZE.layers)):
        y = norm(x)
        q, k, v = (y @ w[f"{block}attn.W_{c}"] + w[f"{block}attn.b_{c}"][:, None] for c in "QKV")
        attended = (q @ k.mT / math.sqrt(q.shape[-1])).softmax(-1) @ v
        x = x + torch.einsum("hic,hcd->id", attended, w[block + "attn.W_O"]) + w[block + "attn.b_O"]
        units = F.relu(norm(x) @ w[block + "mlp.W_in"] + w[block + "mlp.b_in"])
        x = x + units @ w[block + "mlp.W_out"] + w[block + "mlp.b_out"]
    return norm(x) @ w["unembed.W_U"]


def timed(compute: Callable[[], Array]) -> tuple[float, Array]:
    start = time.perf_counter()
    logits = compute().astype(float)
    return time.perf_counter() - start, logits


def main() -> int:
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    mpmath.mp.dps = 30
    weights, tokens = random_weights(SIZE), np.random.default_rng(2).integers(SIZE.symbols, size=SIZE.tokens)
    tensors = {name: torch.tensor(w) for name, w in weights.items()}
    for_mpmath = {name: np.frompyfunc(mpmath.mpf, 1, 1)(w.astype(float)) for name, w in weights.items()}

    def in_the_reals() -> Array:
        with lemmacheck.using("real"):
            return lemmacheck.values(pytorch_logits(tensors, torch.tensor(tokens)))

    turns = [(timed(in_the_reals), timed(lambda: logits_of(for_mpmath, tokens, SIZE, MPMATH))) for _ in range(5)]
    ours, theirs = (statistics.median(seconds for seconds, _ in runs) for runs in zip(*turns))
    difference = np.abs(turns[0][0][1] - turns[0][1][1]).max()
    print(f"{ours:.2f} s, against {theirs:.2f} s: {ours / theirs:.2f} times as long. "
          f"The logits differ by {difference:.1e}")
    return 0 if ours <= 5 and difference < 1e-15 else 1


if __name__ == "__main__":
    sys.exit(main())
