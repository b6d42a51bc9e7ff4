#!/usr/bin/env python3
"""Grows each dimension of a graph tenfold, and shows how the time and the memory of each command grow.

A command that refuses the larger graph is shown with "refused". Any other failure fails the benchmark.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable, NamedTuple

PROGRAM = str(Path(__file__).resolve().parents[2] / "build" / "lemmacheck")


class Job(NamedTuple):
    inputs: int
    gates: list[tuple[str, list[int]]]
    outputs: list[int]
    alphabet: int = 2
    options: tuple[str, ...] = ()


class Cost(NamedTuple):
    status: int
    seconds: float
    mebibytes: float


def chain(length: int) -> list[tuple[str, list[int]]]:
    return [("xor", [1, node]) for node in range(2, length + 2)]


# Each has its smaller size.
DIMENSIONS: dict[str, tuple[int, Callable[[int], Job]]] = {
    "inputs": (100, lambda n: Job(n, [("and", [1, n])], [n + 1])),
    "outputs": (1000, lambda n: Job(2, [("and", [1, 2])], [3] * n)),
    "fan-in": (100, lambda n: Job(n, [("xor", list(range(1, n + 1)))], [n + 1])),
    "fan-out": (300, lambda n: Job(2, [("and", [1, 2])] * n, [n + 2])),
    "depth": (200, lambda n: Job(2, chain(n), [n + 2])),
    "alphabet": (20, lambda n: Job(2, [("sum", [1, 2])], [3], n)),
    "precision": (20, lambda n: Job(2, chain(30), [32], 2, ("--precision", str(n)))),
}


def cost_of(*arguments: str, program: str = PROGRAM) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen([program, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    return Cost(os.waitstatus_to_exitcode(status), time.perf_counter() - start, usage.ru_maxrss / 1024)


def costs_of(job: Job, folder: Path) -> dict[str, Cost]:
    graph, weights = folder / "graph.json", folder / "weights"
    graph.write_text(json.dumps({
        "format": "lemmacheck-graph/1", "alphabet": job.alphabet, "inputs": job.inputs, "outputs": job.outputs,
        "functions": {name: {"family": name} for name, _ in job.gates},
        "nodes": [{"function": name, "args": arguments} for name, arguments in job.gates]}))
    symbols = ("--input", ",".join("1" * job.inputs))
    costs = {model: cost_of("run", str(graph), "--model", model, *symbols, *job.options)
             for model in ("cot", "looped", "coconut")}
    costs["prove"] = cost_of("prove", str(graph), *job.options)
    costs["export"] = cost_of("export", str(graph), "-o", str(weights), *job.options)
    costs["forward"] = cost_of("forward", str(weights), *symbols)
    weights.unlink(missing_ok=True)
    return costs


def main() -> int:
    failed = False
    print(f"{'dimension':10} {'from':>5} {'command':8} {'seconds':>15} {'MiB':>13}")
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or DIMENSIONS:
            size, job_of = DIMENSIONS[name]
            small, large = (costs_of(job_of(n), Path(folder)) for n in (size, 10 * size))
            for command, (status, seconds, mebibytes) in large.items():
                note = {0: "", 2: "refused", 3: "unknown"}.get(status, "FAILED")
                failed |= note == "FAILED" or small[command].status != 0
                print(f"{name:10} {size:5} {command:8} {small[command].seconds:6.2f} → {seconds:6.2f} "
                      f"{small[command].mebibytes:5.0f} → {mebibytes:5.0f} {note}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
