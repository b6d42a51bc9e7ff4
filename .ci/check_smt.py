#!/usr/bin/env python3
"""Gives each obligation in a folder to cvc5. It must contradict none, and confirm at least 80%."""

import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from pathlib import Path

MILLISECONDS = 2000


def answer_to(obligation: Path) -> str:
    ran = subprocess.run(["cvc5", f"--tlimit-per={MILLISECONDS}", obligation], capture_output=True, text=True)
    answer = (ran.stdout + ran.stderr).strip()
    if answer not in ("unsat", "unknown"):
        print(f"{obligation.name}: {answer}")
    return answer


def main() -> int:
    obligations = sorted(Path(sys.argv[1]).glob("*.smt2"))
    with ThreadPoolExecutor(cpu_count()) as pool:
        answers = Counter(pool.map(answer_to, obligations))
    confirmed, left_open = answers["unsat"], answers["unknown"]
    print(f"cvc5 confirms {confirmed} of {len(obligations)} obligations, and leaves {left_open} open")
    return 0 if confirmed + left_open == len(obligations) and confirmed > 0.8 * len(obligations) else 1


if __name__ == "__main__":
    sys.exit(main())
