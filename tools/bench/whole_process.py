#!/usr/bin/env python3
"""Whole-process timings of lemmacheck on one core. Every answer is checked."""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(ROOT / "build" / "lemmacheck")


def measure(*command):
    """Returns the command's standard output, its seconds, and its peak memory in MiB."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)[:200]}")
    return output, time.perf_counter() - start, usage.ru_maxrss / 1024


def run_graph(graph, symbols, repeats=1, model="cot"):
    """Returns the run's report, its median seconds, and its peak memory."""
    runs = [measure(PROGRAM, "run", str(graph), "--input", symbols, "--model", model, "--json")
            for _ in range(repeats)]
    return json.loads(runs[0][0]), statistics.median(run[1] for run in runs), max(run[2] for run in runs)


def digits(report):
    return "".join(map(str, report["output"]))


def vectors(arguments):
    wrong = total = 0
    slowest = {}
    for line in arguments.table.read_text().splitlines()[1:]:
        name, symbols, expected = line.split("\t")[:3]
        if not any(part in name for part in arguments.only):
            continue
        report, seconds, memory = run_graph(arguments.table.parent / name, symbols, model=arguments.model)
        total += 1
        wrong += digits(report) != expected
        slowest[name] = max(slowest.get(name, ()), (seconds, memory, report["size"], report["iterations"]))
    for name, (seconds, memory, size, iterations) in slowest.items():
        print(f"{name:32} {size:7} nodes {iterations:7} iterations {seconds:7.3f} s {memory:5.0f} MiB")
    print(f"{total - wrong} of {total} answers are right")
    return wrong > 0 or total == 0


def against_numpy(arguments):
    symbols = "".join(random.Random(1).choices("01", k=arguments.inputs))
    with tempfile.TemporaryDirectory() as folder:
        weights = f"{folder}/weights.safetensors"
        measure(PROGRAM, "export", str(arguments.circuit), "-o", weights)
        report, before, _ = run_graph(arguments.circuit, symbols, repeats=11)
        answer, baseline, _ = measure(sys.executable, str(ROOT / "examples/decode.py"), weights, symbols, "--float32")
        _, after, _ = run_graph(arguments.circuit, symbols, repeats=11)
    ours = (before + after) / 2
    print(f"lemmacheck {ours:.4f} s, NumPy {baseline:.2f} s: {baseline / ours:.0f} times as fast")
    return answer.strip() != digits(report)


def write_random_graph(path, nodes, inputs):
    """Tables of arity 1 to 3 on three symbols, whose arguments are any earlier nodes."""
    draw = random.Random(nodes)
    functions = {f"f{j}": {"arity": arity, "table": draw.choices(range(3), k=3**arity)}
                 for j, arity in enumerate((1, 2, 2, 3))}
    head = {"format": "lemmacheck-graph/1", "alphabet": 3, "inputs": inputs, "functions": functions,
            "outputs": list(range(nodes - 63, nodes + 1))}
    with open(path, "w", encoding="utf-8") as file:  # a line at a time: a child inherits our peak memory
        file.write(json.dumps(head)[:-1] + ', "nodes": [')
        for node in range(inputs + 1, nodes + 1):
            name = draw.choice(list(functions))
            gate = {"function": name, "args": [draw.randrange(1, node) for _ in range(functions[name]["arity"])]}
            file.write(json.dumps(gate) + (",\n" if node < nodes else "]}\n"))


def scaling(_):
    per_token = []
    with tempfile.TemporaryDirectory() as folder:
        for nodes in (10**5, 10**6):
            write_random_graph(f"{folder}/graph.json", nodes, 60)
            report, seconds, memory = run_graph(f"{folder}/graph.json", "012" * 20, repeats=5)
            per_token.append(seconds / report["iterations"])
            print(f"{nodes:8} nodes: {seconds:.2f} s, {per_token[-1] * 1e6:.2f} µs a token, {memory:.0f} MiB")
    print(f"a token takes {per_token[1] / per_token[0]:.2f} times as long")
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("vectors", help="run a table of circuit, input and output, with a header line")
    command.add_argument("table", type=Path)
    command.add_argument("--model", default="cot")
    command.add_argument("--only", nargs="+", default=[""], help="parts of the circuits' names")
    command.set_defaults(run=vectors)
    command = commands.add_parser("numpy", help="compare with examples/decode.py on the same weights")
    command.add_argument("circuit", type=Path)
    command.add_argument("inputs", type=int, help="its number of input bits")
    command.set_defaults(run=against_numpy)
    commands.add_parser("scaling", help="random graphs of 10^5 and 10^6 nodes").set_defaults(run=scaling)
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    return arguments.run(arguments)


if __name__ == "__main__":
    sys.exit(main())
