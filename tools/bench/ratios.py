#!/usr/bin/env python3
"""Whole-process times beside their baselines. Each pair takes turns on one core, and the medians are compared."""

import argparse
import json
import os
import statistics
import sys
from typing import Sequence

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


def claims(_: argparse.Namespace) -> bool:
    with os.popen(f"'{PROGRAM}' list --paper xu-sato --json") as listing:
        proved = [claim["id"] for claim in json.load(listing)["claims"] if claim["evidence"] == "proved"]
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


def check(arguments: argparse.Namespace) -> bool:
    os.sched_setaffinity(0, sorted(arguments.cores)[:2])
    old, new = medians([[program, "check", "--jobs", "2"] for program in (arguments.baseline, PROGRAM)], 1)
    print(f"{new.seconds:.1f} s, against {old.seconds:.1f} s: {new.seconds / old.seconds:.2f} times as long")
    return new.seconds <= old.seconds / 2


def edit(arguments: argparse.Namespace) -> bool:
    rebuild = 'touch "$1" && cmake --build "${2%/*}" --target "${2##*/}" && { "$2" check "$0" || test $? = 1; }'
    old, new = medians([["sh", "-c", rebuild, arguments.claim, *files] for files in (arguments.old, arguments.new)], 7)
    print(f"{new.seconds:.2f} s, against {old.seconds:.2f} s: {new.seconds / old.seconds:.2f} times as long")
    return new.seconds <= old.seconds / 2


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
    command = commands.add_parser("check", help="the default check on two cores, against another build's program")
    command.add_argument("baseline")
    command.set_defaults(run=check, cores=os.sched_getaffinity(0))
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
