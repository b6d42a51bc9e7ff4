#!/usr/bin/env python3
"""Follows the docs as a reader would, in the built tree.

A ```cpp block that starts with "// path" is saved at that path. In a ```console block, each "$"
line is run. The lines after it must appear in its output, in order; "…" stands for any text.
A command must succeed, unless those lines say "REFUTED" or "fails". "<!-- not run: why -->" before a block skips it.

"--in FOLDER PAGE" runs, in that folder, the blocks after "<!-- run in the example -->" instead.
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
IN_THE_EXAMPLE = "<!-- run in the example -->\n"
BLOCK = re.compile(r"(<!-- (?:not run:|run in)[^\n]*-->\n)?```(\w+)\n(.*?)```", re.DOTALL)


def squeezed(line):
    return " ".join(line.split())


def check_command(command, expected, folder):
    """Returns what is wrong, if anything."""
    ran = subprocess.run(command, shell=True, cwd=folder, text=True, errors="replace", check=False,
                         stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if ran.returncode != 0 and not (ran.returncode == 1 and re.search("REFUTED|fails", " ".join(expected))):
        return f"exited with {ran.returncode}:\n{ran.stdout}"
    lines = iter(map(squeezed, ran.stdout.splitlines()))
    for wanted in expected:
        pattern = ".*".join(map(re.escape, wanted.split("…")))
        if not any(re.fullmatch(pattern, line) for line in lines):
            return f"did not print\n  {wanted}\nbut:\n{ran.stdout}"
    return None


def check_page(page, written, folder=ROOT, wanted_mark=""):
    """Yields one entry for each command and link: None, or what is wrong."""
    text = page.read_text()
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK.sub("", text)):
        yield None if (page.parent / target).exists() else f"{page.name}: no such file {target}"
    for mark, language, body in BLOCK.findall(text):
        if language == "cpp" and (name := re.match(r"// (\S+\.cpp)\n", body)):
            path = ROOT / name[1]
            if path.exists() and path not in written:
                sys.exit(f"{name[1]} is in the way of {page.name}")
            written.add(path)
            path.write_text(body)
        if language == "console" and mark == wanted_mark:
            for entry in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
                command, *output = entry.splitlines()
                fault = check_command(command, [squeezed(line) for line in output if line.strip()], folder)
                yield fault and f"{page.name}: {command}\n{fault}"


def check_all_pages():
    outcomes, written = [], set()
    try:
        for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
            outcomes += check_page(page, written)
    finally:
        for path in written:
            path.unlink(missing_ok=True)
        subprocess.run(["cmake", "--build", "build", "--target", "lemmacheck"], cwd=ROOT, check=True,
                       stdout=subprocess.DEVNULL)
    return outcomes


def main():
    if sys.argv[1:2] == ["--in"]:
        outcomes = list(check_page(Path(sys.argv[3]), set(), Path(sys.argv[2]), IN_THE_EXAMPLE))
    else:
        outcomes = check_all_pages()
    faults = [fault for fault in outcomes if fault]
    print(*faults, f"docs: {len(outcomes) - len(faults)} passed, {len(faults)} failed", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
