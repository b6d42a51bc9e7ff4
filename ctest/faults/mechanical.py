#!/usr/bin/env python3
"""Changes lib/number and prove at random places, and lists the changes that no test notices.

All changes go into one copy of the project, each behind a switch, so that it is built only once.
Each is then switched on for the tests that reach it, the quickest first.
"""

import argparse
import json
import os
import random
import re
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator, NamedTuple

ROOT = Path(__file__).resolve().parents[2]
COPY = ROOT / "build-mechanical"
SWAPS = {" <= ": " < ", " < ": " <= ", " >= ": " > ", " > ": " >= ", " == ": " != ", " != ": " == ", " && ": " || ",
         " || ": " && ", " + ": " - ", " - ": " + ", " * ": " + ", " / ": " * ", "true": "false", "false": "true",
         "std::min": "std::max", "std::max": "std::min", "any_of": "all_of", "all_of": "any_of"}
TOKEN = re.compile("|".join(key if key[0] != " " else re.escape(key) for key in SWAPS) + r"|!(?=[\w(])")
CALL = re.compile(r"^ +(?!return)[\w.:>-]+\([^;{}]*\);$", re.MULTILINE)
BORDER = re.compile(r"([(\[{,;?]|}\n| : |[^=!<>]= |\breturn |\belse )\Z")
SWITCH = """#include <cstdio>
#include <cstdlib>
static bool is_switched_on(int change) {
  static const int chosen = std::getenv("CHANGE") ? std::atoi(std::getenv("CHANGE")) : -1;
  static bool is_logged[10000];
  if (chosen < 0 && !is_logged[change] && std::getenv("REACHED")) {
    is_logged[change] = true;
    std::FILE* log = std::fopen(std::getenv("REACHED"), "a");
    std::fprintf(log, "%d\\n", change);
    std::fclose(log);
  }
  return change == chosen;
}
#line 1
"""


class Change(NamedTuple):
    file: Path
    start: int
    end: int
    new: str  # empty if a call is left out


class Test(NamedTuple):
    name: str
    command: list[str]
    seconds: float = 0
    reached: frozenset[int] = frozenset()


def expression_around(code: str, start: int, end: int) -> tuple[int, int]:
    """It ends at a comma, an assignment or the like, or at the brackets that enclose it."""
    depth = 0
    while start > 0 and (depth > 0 or not BORDER.search(code, max(0, start - 8), start)):
        start -= 1
        depth += (code[start] in ")]}") - (code[start] in "([{")
    while end < len(code) and (depth > 0 or not (code[end] in ")]},;?" or code.startswith(" : ", end))):
        depth += (code[end] in "([{") - (code[end] in ")]}")
        end += 1
    return start, end


def changes_in(file: Path) -> Iterator[Change]:
    text = (ROOT / file).read_text()
    code = re.sub(r'//.*|"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])\'|#.*', lambda found: "_" * len(found[0]), text)
    for token in TOKEN.finditer(code):
        start, end = expression_around(code, *token.span())
        if "\n\n" not in code[start:end] and "//" not in text[start:end]:
            yield Change(file, start, end, text[start:token.start()] + SWAPS.get(token[0], "") + text[token.end():end])
    for call in CALL.finditer(code):
        if code[:call.start()].rstrip()[-1] in ";{})_":
            yield Change(file, call.start(), call.end() - 1, "")


def line_of(change: Change) -> int:
    return (ROOT / change.file).read_text().count("\n", 0, change.start) + 1


def plant(file: Path, changes: dict[int, Change]) -> None:
    text = (ROOT / file).read_text()
    for number, change in sorted(changes.items(), key=lambda entry: -entry[1].start):
        old, new = text[change.start:change.end], " ".join(change.new.split()) or "void()"
        switched = f"(is_switched_on({number}) ? ({new}) : {'' if change.new else 'void'}({old}))"
        text = text[:change.start] + switched + text[change.end:]
    (COPY / file).write_text('#include "switch.hpp"\n#line 1\n' + text)


def build_with(changes: dict[int, Change]) -> None:
    """Drops the changes that do not compile."""
    listed = subprocess.run(["git", "ls-files", "-co", "--exclude-standard"], cwd=ROOT, capture_output=True, text=True)
    for name in listed.stdout.splitlines():
        (COPY / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(ROOT / name, COPY / name)
    (COPY / "switch.hpp").write_text("#pragma once\n" + SWITCH)
    subprocess.run(["cmake", "-B", "build", "-GNinja", "-DCMAKE_CXX_FLAGS=-w"], cwd=COPY, check=True)
    while True:
        for file in {change.file for change in changes.values()}:
            plant(file, {number: change for number, change in changes.items() if change.file == file})
        ran = subprocess.run(["ninja", "-C", "build", "-k0", "lemmacheck_prove"], cwd=COPY,
                             stdout=subprocess.PIPE)
        if ran.returncode == 0:
            break
        error = r"((?:lib|prove)/[\w/]+\.cpp):(\d+):\d+: (?:error|  required from here)"
        faults = re.findall(error, ran.stdout.decode())
        wrong = [number for number, change in changes.items() if any(
            file == str(change.file) and -1 <= int(line) - line_of(change) <= 1 + change.new.count("\n")
            for file, line in faults)]
        if not wrong:
            raise SystemExit(ran.stdout.decode())
        for number in wrong:
            plant(changes.pop(number).file, {})
    subprocess.run(["ninja", "-C", "build"], cwd=COPY, check=True, stdout=subprocess.DEVNULL)


def passes(test: Test, settings: dict[str, str], seconds: float) -> bool:
    with subprocess.Popen(["prlimit", f"--as={4 << 30}", *test.command], env=os.environ | settings, cwd=COPY / "build",
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True) as process:
        try:
            return process.wait(seconds) == 0
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            return False


def measured(test: Test) -> Test:
    """A test that fails with no change reaches nothing."""
    log = COPY / "build" / f"{test.name.replace('/', '.')}.reached"
    log.write_text("")
    start = time.monotonic()
    has_passed = passes(test, {"REACHED": str(log)}, 600)
    reached = frozenset(map(int, log.read_text().split() if has_passed else []))
    return Test(test.name, test.command, time.monotonic() - start, reached)


def is_noticed(number: int, change: Change, tests: list[Test], seconds: float) -> bool:
    spent = 0.0
    for test in (test for test in tests if number in test.reached):
        settings = {"CHANGE": str(number), "LEMMACHECK_OUTPUT": str(COPY / "build" / f"change-{number}")}
        if not passes(test, settings, 5 + 5 * test.seconds):
            return True
        spent += test.seconds
        if spent > seconds:
            break
    old = " ".join((ROOT / change.file).read_text()[change.start:change.end].split())
    print(f"CHANGE={number} {change.file}:{line_of(change)}, after {spent:.0f} s of tests\n"
          f"  - {old}\n  + {' '.join(change.new.split())}", flush=True)
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int, help="how many changes to try to compile")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--seconds", type=float, default=30, help="of tests for each change")
    parser.add_argument("--folders", nargs="+", default=["lib/number", "prove"],
                        help="those to change, within lib and prove")
    arguments = parser.parse_args()
    files = sorted(file.relative_to(ROOT) for part in arguments.folders for file in ROOT.glob(f"{part}/**/*.cpp"))
    if not files:
        parser.error("those folders have no C++ source")
    candidates = [change for file in files for change in changes_in(file) if "without_" not in file.name]
    random.Random(arguments.seed).shuffle(candidates)
    changes: dict[int, Change] = {}
    for change in candidates:
        overlaps = any(other.file == change.file and other.start < change.end and change.start < other.end
                       for other in changes.values())
        if len(changes) < arguments.count and not overlaps:
            changes[len(changes)] = change
    build_with(changes)

    listing = subprocess.run(["ctest", "--show-only=json-v1"], cwd=COPY / "build", capture_output=True, check=True)
    tests = [Test(test["name"], test["command"]) for test in json.loads(listing.stdout)["tests"]]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        tests = sorted(pool.map(measured, tests), key=lambda test: test.seconds)
        noticed = sum(pool.map(lambda entry: is_noticed(entry[0], entry[1], tests, arguments.seconds), changes.items()))
    print(f"{len(changes)} changes, of which the tests notice {noticed}")


if __name__ == "__main__":
    main()
