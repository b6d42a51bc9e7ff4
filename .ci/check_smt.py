#!/usr/bin/env python3
"""Gives each obligation of a suite's proofs to cvc5. It must contradict none, and confirm at least 80%."""

import json
import subprocess
import sys
import tempfile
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
    program = sys.argv[1]
    claims = json.loads(subprocess.check_output([program, "list", "--json"]))["claims"]
    proofs = [claim["id"] for claim in claims if claim["evidence"] == "proved" and not claim["long"]]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(cpu_count()) as pool:
        subprocess.run([program, "check", *proofs, "--smt", folder], check=True, stdout=subprocess.DEVNULL)
        obligations = sorted(Path(folder).glob("*.smt2"))
        answers = Counter(pool.map(answer_to, obligations))
    confirmed, left_open = answers["unsat"], answers["unknown"]
    print(f"cvc5 confirms {confirmed} of {len(obligations)} obligations, and leaves {left_open} open")
    return 0 if confirmed + left_open == len(obligations) and confirmed > 0.8 * len(obligations) else 1


if __name__ == "__main__":
    sys.exit(main())
