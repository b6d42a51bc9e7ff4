#!/usr/bin/env python3
"""Plants each fault in a scratch copy of the tree, and runs the claim or the tests that should catch it.

A fault is a patch beside this file, whose first line is "Claim: <id>" or "Test: <GoogleTest filter>".
A patch that does not apply or compile is an error, and so is a claim or a test that fails without it.
"""

import argparse
import filecmp
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SCRATCH = ROOT / "build-faults"


def must(*command, cwd=SCRATCH):
    ran = subprocess.run(command, cwd=cwd, text=True, check=False, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if ran.returncode != 0:
        sys.exit(f"error: {' '.join(map(str, command))}\n{ran.stdout}")
    return ran.stdout


def claim_of(patch):
    return patch.read_text().splitlines()[0].removeprefix("Claim: ")


def tests_of(patch: Path) -> str | None:
    kind, _, pattern = patch.read_text().splitlines()[0].partition(": ")
    return pattern if kind == "Test" else None


def restore_scratch():
    """Copies only what differs, so that the next build is incremental."""
    names = must("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines()
    for name in names:
        copy = SCRATCH / name
        if (ROOT / name).exists() and not (copy.exists() and filecmp.cmp(ROOT / name, copy, shallow=False)):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(ROOT / name, copy)
    for copy in SCRATCH.glob("[!b]*/**/*.cpp"):
        if not (ROOT / copy.relative_to(SCRATCH)).exists():
            copy.unlink()
    filecmp.clear_cache()


def build(target="lemmacheck"):
    must("cmake", "--build", "build", "--target", target, "--parallel", str(os.cpu_count()))


def check(claims, seed):
    """The results of a search alone: no saved or pinned case takes part, and nothing is shrunk."""
    with tempfile.TemporaryDirectory() as empty:
        settings = {"LEMMACHECK_OUTPUT": empty, "LEMMACHECK_PINNED": f"{empty}/none", "RC_PARAMS": "noshrink=1"}
        ran = subprocess.run([SCRATCH / "build/lemmacheck", "check", *claims, "--json", "--seed", str(seed)],
                             env=os.environ | settings, capture_output=True, text=True, check=False)
    if ran.returncode > 1:
        sys.exit(f"error: {ran.stderr}")
    return json.loads(ran.stdout)["claims"]


def plant(patch: Path) -> None:
    restore_scratch()
    must("patch", "-p1", "--fuzz=0", "--no-backup-if-mismatch", "-i", patch)


def do_tests_pass(pattern: str) -> bool:
    build("tests")
    ran = subprocess.run([SCRATCH / "build/ctest/tests", f"--gtest_filter={pattern}", "--gtest_fail_fast"],
                         capture_output=True, text=True, check=False)
    return ran.returncode == 0  # A crash is a catch too, since the same tests pass without the fault.


def survivors_of_tests(patches: list[Path]) -> int:
    """These tests draw nothing at random, so one run settles each fault."""
    restore_scratch()
    if not do_tests_pass(":".join(sorted({str(tests_of(patch)) for patch in patches}))):
        sys.exit("error: the tests fail even without a fault")
    survivors = 0
    for patch in patches:
        plant(patch)
        survives = do_tests_pass(str(tests_of(patch)))
        survivors += survives
        print(f"{patch.stem:34} {tests_of(patch):34} {'SURVIVES' if survives else 'caught'}", flush=True)
    return survivors


def cases_to_catch(patch, seeds):
    """For each seed on which the fault is caught, the number of the case that caught it."""
    plant(patch)
    build()
    results = [check([claim_of(patch)], seed)[0] for seed in range(1, seeds + 1)]
    return [result["cases"] for result in results if result["verdict"] != "holds"]


def shrinking_row(patch, seeds):
    """With the fault planted. It is empty unless the claim's case is a graph."""
    build("shrinking")
    ran = subprocess.run([SCRATCH / "build/shrinking", str(seeds), str(seeds), claim_of(patch)],
                         capture_output=True, text=True, check=False)
    if ran.returncode not in (0, 1):
        sys.exit(f"error: {patch.stem}: shrinking exited with {ran.returncode}\n{ran.stderr}")
    sys.stderr.write(ran.stderr)
    return ran.stdout.splitlines()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", help="names of patches (default: all)")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--shrinking", type=int, metavar="SEEDS", help="also measure shrinking, on this many seeds")
    parser.add_argument("--only-apply", action="store_true", help="only check that every patch still applies")
    arguments = parser.parse_args()
    patches = [HERE / f"{name}.patch" for name in arguments.faults] or sorted(HERE.glob("*.patch"))
    for patch in patches:
        must("patch", "-p1", "--fuzz=0", "--dry-run", "-i", patch, cwd=ROOT)
    if arguments.only_apply:
        print(f"{len(patches)} faults apply")
        return 0

    restore_scratch()
    must("cmake", "-B", "build", "-DLEMMACHECK_UNITY=OFF")
    for_tests = [patch for patch in patches if tests_of(patch)]
    patches = [patch for patch in patches if not tests_of(patch)]
    missed_by_tests = survivors_of_tests(for_tests) if for_tests else 0
    if not patches:
        return 1 if missed_by_tests else 0

    restore_scratch()
    build()
    for result in check(sorted({claim_of(patch) for patch in patches}), 1):
        if result["verdict"] != "holds":
            sys.exit(f"error: {result['id']} does not hold even without a fault")

    medians, survivors, rows = [], 0, []
    print(f"{'fault':34} {'claim':34} caught  median cases")
    for patch in patches:
        cases = cases_to_catch(patch, arguments.seeds)
        survivors += len(cases) < arguments.seeds
        medians.append(statistics.median(cases + [float("inf")] * (arguments.seeds - len(cases))))
        print(f"{patch.stem:34} {claim_of(patch):34} {len(cases):3}/{arguments.seeds:<3} {medians[-1]:g}", flush=True)
        if arguments.shrinking and (lines := shrinking_row(patch, arguments.shrinking)):
            rows = rows or [f"{'fault':28} {lines[0]}"]
            rows.append(f"{patch.stem:28} {lines[1]}")
    print(f"{len(patches) - survivors} of {len(patches)} faults were caught on every seed; "
          f"the median fault took {statistics.median(medians):g} cases")
    if rows:
        print("", *rows, sep="\n")
    survivors += missed_by_tests
    return 1 if survivors or statistics.median(medians) > 10 or any("MISSED" in row for row in rows) else 0


if __name__ == "__main__":
    sys.exit(main())
