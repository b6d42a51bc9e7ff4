#!/usr/bin/env python3
"""Checks claims on many random seeds, with no saved or pinned case.

It fails on any unexpected verdict, and if a claim discards more than 10% of its draws.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

PROGRAM = Path(__file__).resolve().parents[1] / "build/lemmacheck"


def check(seed, options):
    with tempfile.TemporaryDirectory() as empty:
        ran = subprocess.run([PROGRAM, "check", "--json", "--seed", str(seed), *options], text=True, check=False,
                             env=os.environ | {"LEMMACHECK_OUTPUT": empty, "LEMMACHECK_PINNED": f"{empty}/none"},
                             capture_output=True)
    if ran.returncode not in (0, 1):
        sys.exit(f"error: {ran.stderr}")
    print(ran.stderr.split("Left out")[0], end="", flush=True)
    return json.loads(ran.stdout)["claims"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments go to lemmacheck check.")
    parser.add_argument("seeds", type=int, help="how many")
    parser.add_argument("--first", type=int, help="count up from this seed, and do not draw them")
    arguments, options = parser.parse_known_args()
    if arguments.seeds < 1:
        parser.error("at least one seed is needed")

    unexpected, draws, discards = 0, Counter(), Counter()
    for i in range(arguments.seeds):
        for claim in check(random.getrandbits(64) if arguments.first is None else arguments.first + i, options):
            unexpected += claim["verdict"] != claim["expected"]
            draws[claim["id"]] += claim["cases"] + claim["discarded"]
            discards[claim["id"]] += claim["discarded"]
    share, worst = max((discards[name] / max(draws[name], 1), name) for name in draws)
    print(f"{len(draws)} claims on {arguments.seeds} seeds: {unexpected} unexpected verdicts; "
          + (f"{worst} discards most, {share:.1%}" if share else "no discards"))
    return 1 if unexpected or share > 0.1 else 0


if __name__ == "__main__":
    sys.exit(main())
