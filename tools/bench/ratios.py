#!/usr/bin/env python3
"""Whole-process times beside their baselines. Each pair takes turns on one core, and the medians are compared."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Sequence

from cliffs import PROGRAM, Cost, cost_of


def medians(commands: Sequence[Sequence[str]], repeats: int) -> list[Cost]:
    runs = [[cost_of(*command[1:], program=command[0]) for command in commands] for _ in range(repeats)]
    if any(cost.status != 0 for costs in runs for cost in costs):
        sys.exit(f"one of these failed: {commands}"[:500])
    return [Cost(0, statistics.median(cost.seconds for cost in costs), max(cost.mebibytes for cost in costs))
            for costs in zip(*runs)]


def proofs(arguments: argparse.Namespace) -> bool:
    within = True
    for circuit, inputs in zip(arguments.pairs[::2], arguments.pairs[1::2]):
        run, proof = medians([[PROGRAM, "run", circuit, "--input", "1" * int(inputs)], [PROGRAM, "prove", circuit]], 7)
        print(f"{os.path.basename(circuit):16} run {run.seconds:.3f} s, prove {proof.seconds:.3f} s and "
              f"{proof.mebibytes:.0f} MiB: {proof.seconds / run.seconds:.1f} times as long")
        within &= proof.seconds <= 30 * run.seconds and proof.mebibytes <= 1024
    return within


def listed_by(program: str, *options: str) -> list[dict[str, Any]]:
    return list(json.loads(subprocess.check_output([program, "list", *options, "--json"]))["claims"])


def claims(_: argparse.Namespace) -> bool:
    proved = [claim["id"] for claim in listed_by(PROGRAM, "--paper", "xu-sato")
              if claim["evidence"] == "proved" and not claim["long"]]
    groups = {paper: ["--paper", paper] for paper in ("merrill", "sanford", "zhu")} | {"xu-sato's proofs": proved}
    costs = medians([[PROGRAM, "check", *group] for group in groups.values()], 3)
    for name, cost in zip(groups, costs):
        print(f"{name:16} {cost.seconds:.1f} s")
    return all(cost.seconds <= 20 for cost in costs)


def every_length(_: argparse.Namespace) -> bool:
    patterns = ["classic.*look_up", "classic.dyck_1", "classic.last_occurrence", "cot.every_graph"]
    patterns += ["selector.every_width", "reach.threshold_every_size"]
    return within_15_seconds(patterns + [f"{name}.every_length" for name in ("retrieval", "gather", "parity", "first")])


def every_step(_: argparse.Namespace) -> bool:
    return within_15_seconds(["*.whole_theorem", "classic.automaton", "classic.looped_product", "classic.copy"])


def within_15_seconds(patterns: Sequence[str]) -> bool:
    (cost,) = medians([[PROGRAM, "check", *patterns]], 3)
    print(f"{cost.seconds:.1f} s")
    return cost.seconds <= 15


def induction(arguments: argparse.Namespace) -> bool:
    cases = 4000
    old, new = medians([[program, "check", "cot.induction_step", "--cases", str(cases)]
                        for program in (arguments.baseline, PROGRAM)], 5)
    print(f"{cases / new.seconds:.0f} cases a second, against {cases / old.seconds:.0f}: "
          f"{old.seconds / new.seconds:.1f} times as many")
    return True


def is_within(share: float, old: Cost, new: Cost) -> bool:
    print(f"{new.seconds:.3f} s, against {old.seconds:.3f} s: {new.seconds / old.seconds:.2f} times as long")
    return new.seconds <= share * old.seconds


def check(arguments: argparse.Namespace) -> bool:
    os.sched_setaffinity(0, sorted(arguments.cores)[:2])
    ids = [claim["id"] for claim in listed_by(arguments.baseline) if not claim["long"]]
    old, new = medians([[program, "check", *ids, "--jobs", "2"] for program in (arguments.baseline, PROGRAM)], 3)
    return is_within(2 / 3, old, new)


def ctest(arguments: argparse.Namespace) -> bool:
    os.sched_setaffinity(0, sorted(arguments.cores)[:2])
    builds = [os.path.dirname(os.path.abspath(program)) for program in (arguments.baseline, PROGRAM)]
    old, new = medians([["ctest", "--test-dir", build, "-j2"] for build in builds], 1)
    return is_within(1 / 2, old, new)


def circuit_run(arguments: argparse.Namespace) -> bool:
    call = ["run", arguments.circuit, "--input", "1" * arguments.inputs]
    old, new = medians([[program, *call] for program in (arguments.baseline, PROGRAM)], 51)
    return is_within(3 / 4, old, new)


def report(_: argparse.Namespace) -> bool:
    program = os.path.join(os.path.dirname(PROGRAM), "ctest", "traces")
    check_call = [program, "check", "trace.ten_thousand_refuted"]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["LEMMACHECK_OUTPUT"] = folder
        results = Path(folder, "results.json")
        results.write_bytes(subprocess.check_output([*check_call, "--json"], stderr=subprocess.DEVNULL))
        checked, reported = medians([check_call, [program, "report", str(results), "-o", f"{folder}/page.html"]], 3)
    print(f"report {reported.seconds:.2f} s and {reported.mebibytes:.0f} MiB, "
          f"check {checked.seconds:.2f} s and {checked.mebibytes:.0f} MiB")
    return reported.mebibytes < 200


def edit(arguments: argparse.Namespace) -> bool:
    rebuild = 'touch "$1" && cmake --build "${2%/*}" --target "${2##*/}" && { "$2" check "$0" || test $? = 1; }'
    old, new = medians([["sh", "-c", rebuild, arguments.claim, *files] for files in (arguments.old, arguments.new)], 7)
    return is_within(1 / 2, old, new)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("prove", help="prove against run; it fails past 30 times as long, or 1 GiB")
    command.add_argument("pairs", nargs="+", metavar="CIRCUIT INPUTS")
    command.set_defaults(run=proofs)
    commands.add_parser("claims", help="each short paper, and the proofs; it fails past 20 s").set_defaults(run=claims)
    commands.add_parser("every-length", help="those proofs; it fails past 15 s").set_defaults(run=every_length)
    commands.add_parser("every-step", help="the proofs by induction; it fails past 15 s").set_defaults(run=every_step)
    command = commands.add_parser("induction", help="cot.induction_step against another build's program")
    command.add_argument("baseline")
    command.set_defaults(run=induction)
    command = commands.add_parser("check", help="another build's default claims on two cores; it fails past 2/3")
    command.add_argument("baseline")
    command.set_defaults(run=check, cores=os.sched_getaffinity(0))
    command = commands.add_parser("ctest", help="ctest -j2 against another build's; it fails past 1/2")
    command.add_argument("baseline", help="the program in that build's folder")
    command.set_defaults(run=ctest, cores=os.sched_getaffinity(0))
    command = commands.add_parser("run", help="one run of a circuit against another build's; it fails past 3/4")
    command.add_argument("baseline")
    command.add_argument("circuit")
    command.add_argument("inputs", type=int)
    command.set_defaults(run=circuit_run)
    commands.add_parser("report", help="a report on a long case; it fails past 200 MiB").set_defaults(run=report)
    command = commands.add_parser("edit", help="from saving a claim's file to its verdict, in two builds")
    command.add_argument("claim")
    for build in ("--old", "--new"):
        command.add_argument(build, nargs=2, required=True, metavar=("FILE", "PROGRAM"))
    command.set_defaults(run=edit)
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    return 0 if arguments.run(arguments) else 1


if __name__ == "__main__":
    sys.exit(main())
