#!/usr/bin/env python3
"""Rewrites the first table of docs/findings.md from the claims that build/lemmacheck declares."""

import itertools
import json
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEADER = "| Step | Verdict | Evidence | Claim |\n|---|---|---|---|\n"
PART = re.compile(r"Lemma B\.[5-8]|Theorem 3\.[56]")
REST_ON_A_BROKEN_STEP = ("cot.printed_gate", "cot.token_not_cleared", "looped.mean_of_flags")


def step_of(claim):
    numbers = [int(ref[4:]) for ref in claim["refs"] if ref.startswith("Eq. ")]
    parts = [claim["refs"][0].split()[1]]
    for _, run in itertools.groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in run)
        parts.append(f"({first})-({rest[-1]})" if rest else f"({first})")
    return " ".join(parts)


def rows(claims):
    by_id = {claim["id"]: claim for claim in claims}
    twins = set()
    for claim in claims:
        is_about_the_paper = claim["refs"] and PART.fullmatch(claim["refs"][0])
        is_internal = claim["subject"] == "library" and claim["evidence"] != "proved"
        if not is_about_the_paper or is_internal or claim["id"] in twins:
            continue
        where = claim.get("arithmetic", "").replace("fixed", "F_s")
        twin = by_id.get(re.sub("(_refuted)?$", r"_exact\1", claim["id"], count=1))
        if twin and twin["statement"] == claim["statement"]:
            twins.add(twin["id"])
            where = "both"
        verdict = claim["expected"].replace("refuted", "**refuted**")
        if claim["id"].startswith(REST_ON_A_BROKEN_STEP):
            verdict += " as derived"
        statement = claim["statement"].replace("|", "&#124;")
        evidence = ", ".join(filter(None, [claim["evidence"], where]))
        yield f"| {step_of(claim)}: {statement} | {claim['subject']}: {verdict} | {evidence} | `{claim['id']}` |\n"


def main():
    listing = subprocess.check_output([ROOT / "build/lemmacheck", "list", "--json"])
    page = ROOT / "docs/findings.md"
    before, after = page.read_text().split(HEADER)
    page.write_text(before + HEADER + "".join(rows(json.loads(listing)["claims"])) + after[after.index("\n\n") + 1:])


if __name__ == "__main__":
    main()
