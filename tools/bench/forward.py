#!/usr/bin/env python3
"""`forward` on a random model, beside the same pass in NumPy or in mpmath. Each pair takes turns on one core.

It needs NumPy with OpenBLAS, mpmath and GNU time. It fails if a target is missed, or if the logits differ.
"""

import argparse
import json
import math
import os
import statistics
import struct
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path
from typing import Any, Callable, NamedTuple

import mpmath  # type: ignore[import-untyped]
import numpy as np
import numpy.typing as npt

from cliffs import PROGRAM, Cost, cost_of

Array = npt.NDArray[Any]
EPSILON = 2.0**-17


class Size(NamedTuple):
    tokens: int
    width: int
    heads: int
    units: int
    layers: int = 2
    symbols: int = 64
    is_causal: bool = False


class Functions(NamedTuple):
    """What NumPy and mpmath do differently."""

    product: Callable[[Array, Array], Array]
    exp: Callable[[Array], Array]
    sqrt: Callable[[Array], Array]


FOR_FLOATS = Size(tokens=1024, width=64, heads=4, units=256)
FOR_REALS = Size(tokens=64, width=32, heads=2, units=64)
NUMPY = Functions(np.matmul, np.exp, np.sqrt)


def mpmath_product(a: Array, b: Array) -> Array:
    columns = b.T.tolist()
    return np.array([[mpmath.fdot(row, column) for column in columns] for row in a.tolist()])


MPMATH = Functions(mpmath_product, np.frompyfunc(mpmath.exp, 1, 1), np.frompyfunc(mpmath.sqrt, 1, 1))


def random_weights(size: Size) -> dict[str, Array]:
    d, heads, head = size.width, size.heads, size.width // size.heads
    of_block = {"attn.W_O": [heads, head, d], "attn.b_O": [d], "mlp.W_in": [d, size.units], "mlp.b_in": [size.units],
                "mlp.W_out": [size.units, d], "mlp.b_out": [d]}
    for part in "QKV":
        of_block |= {f"attn.W_{part}": [heads, d, head], f"attn.b_{part}": [heads, head]}
    shapes = {"embed.W_E": [size.symbols, d], "pos_embed.W_pos": [size.tokens, d], "unembed.W_U": [d, size.symbols]}
    shapes |= {f"blocks.{i}.{name}": shape for i in range(size.layers) for name, shape in of_block.items()}
    random = np.random.default_rng(1)
    return {name: (random.normal(size=shape) / math.sqrt(d)).astype(np.float32) for name, shape in shapes.items()}


def logits_of(w: dict[str, Array], tokens: Array, size: Size, f: Functions) -> Array:
    """Pre-norm layers with ReLU."""
    def norm(x: Array) -> Array:
        x = x - x.sum(1, keepdims=True) / size.width
        return np.asarray(x / f.sqrt((x * x).sum(1, keepdims=True) / size.width + EPSILON))

    mask = np.triu(np.full([size.tokens] * 2, -np.inf, np.float32), 1) if size.is_causal else None
    x = w["embed.W_E"][tokens] + w["pos_embed.W_pos"]
    for block in (f"blocks.{i}." for i in range(size.layers)):
        y = norm(x)
        for h in range(size.heads):
            q, k, v = (f.product(y, w[f"{block}attn.W_{c}"][h]) + w[f"{block}attn.b_{c}"][h] for c in "QKV")
            scores = f.product(q / math.sqrt(size.width // size.heads), k.T)
            if mask is not None:
                scores += mask
            scores -= scores.max(1, keepdims=True)
            shares = f.exp(scores)
            x = x + f.product(f.product(shares, v) / shares.sum(1, keepdims=True), w[block + "attn.W_O"][h])
        x = x + w[block + "attn.b_O"]
        units = np.maximum(f.product(norm(x), w[block + "mlp.W_in"]) + w[block + "mlp.b_in"], 0)
        x = x + f.product(units, w[block + "mlp.W_out"]) + w[block + "mlp.b_out"]
    return f.product(norm(x), w["unembed.W_U"])


class Job:
    """A model and its input, in files."""

    def __init__(self, size: Size, folder: Path) -> None:
        self.weights = random_weights(size)
        self.tokens = np.random.default_rng(2).integers(size.symbols, size=size.tokens)
        header, data = {}, b""
        for name, tensor in self.weights.items():
            offsets = [len(data), len(data) + tensor.nbytes]
            header[name] = {"dtype": "F32", "shape": tensor.shape, "data_offsets": offsets}
            data += tensor.tobytes()
        text = json.dumps(header).encode()
        (folder / "weights").write_bytes(struct.pack("<Q", len(text)) + text + data)
        (folder / "input").write_text(",".join(map(str, self.tokens)))
        (folder / "config").write_text(json.dumps(
            {"normalization_type": "LNPre", "eps": EPSILON, "act_fn": "relu",
             "attention_dir": "causal" if size.is_causal else "bidirectional"}))
        self.arguments = ["forward", f"{folder}/weights", "--config", f"{folder}/config",
                          "--input-file", f"{folder}/input", "--json", "--arithmetic"]

    def cost(self, *arithmetic: str) -> Cost:
        """A child inherits its parent's peak of memory, so GNU time stands between them."""
        peak = Path(self.arguments[1]).with_name("peak")
        cost = cost_of("-f", "%M", "-o", str(peak), PROGRAM, *self.arguments, *arithmetic, program="time")
        return cost._replace(mebibytes=int(peak.read_text().split()[-1]) / 1024)

    def logits(self, arithmetic: str) -> Array:
        rows = json.loads(subprocess.check_output([PROGRAM, *self.arguments, arithmetic]))["logits"]
        return np.array([[Fraction(logit) for logit in row] for row in rows])


def race(job: Job, arithmetic: str, baseline: Callable[[], Array], turns: int) -> tuple[float, float, float]:
    """Our time over the baseline's, our MiB, and the largest difference between the logits."""
    ours, theirs = [], []
    for _ in range(turns):
        ours.append(job.cost(arithmetic))
        start = time.perf_counter()
        expected = baseline()
        theirs.append(time.perf_counter() - start)
    seconds, baseline_seconds = statistics.median(cost.seconds for cost in ours), statistics.median(theirs)
    difference = max(abs(Fraction(str(x)) - y) for x, y in zip(expected.flat, job.logits(arithmetic).flat))
    print(f"{arithmetic}: {seconds:.3f} s and {ours[0].mebibytes:.0f} MiB, against {baseline_seconds:.3f} s: "
          f"{seconds / baseline_seconds:.2f} times as long. The logits differ by {float(difference):.1e}")
    return seconds / baseline_seconds, ours[0].mebibytes, float(difference)


def floats(folder: Path) -> bool:
    within = True
    for size in (FOR_FLOATS._replace(is_causal=True), FOR_FLOATS):
        print("causal" if size.is_causal else "no mask", end=", ")
        job = Job(size, folder)
        ratio, _, difference = race(job, "float32", lambda: logits_of(job.weights, job.tokens, size, NUMPY), 11)
        within &= ratio <= 5 and difference < 1e-4
    return within


def reals(folder: Path) -> bool:
    mpmath.mp.dps = 30
    job = Job(FOR_REALS, folder)
    weights = {name: np.frompyfunc(mpmath.mpf, 1, 1)(w.astype(float)) for name, w in job.weights.items()}
    ratio, mebibytes, difference = race(job, "real", lambda: logits_of(weights, job.tokens, FOR_REALS, MPMATH), 3)
    return ratio <= 1 / 5 and mebibytes <= 256 and difference < 1e-24


def tenfold(folder: Path) -> bool:
    """Each arithmetic on ten times the tokens. The rationals have no softmax, so they are left out."""
    arithmetics = [(FOR_FLOATS, [name]) for name in ("float64", "float32", "float16", "bfloat16")]
    arithmetics += [(FOR_REALS, ["real"]), (FOR_REALS, ["fixed", "--precision", "16"])]
    statuses = []
    for size, arithmetic in arithmetics:
        small, large = (Job(size._replace(tokens=n * size.tokens), folder).cost(*arithmetic) for n in (1, 10))
        print(f"{arithmetic[0]:9} {size.tokens:5} tokens: {small.seconds:6.2f} → {large.seconds:6.2f} s, "
              f"{small.mebibytes:4.0f} → {large.mebibytes:4.0f} MiB", flush=True)
        statuses += [small.status, large.status]
    return not any(statuses)


def main() -> int:
    benchmarks = {"floats": floats, "reals": reals, "tenfold": tenfold}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmarks", nargs="+", choices=benchmarks)
    chosen = parser.parse_args().benchmarks
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with tempfile.TemporaryDirectory() as folder:
        return int(not all([benchmarks[name](Path(folder)) for name in chosen]))


if __name__ == "__main__":
    sys.exit(main())
