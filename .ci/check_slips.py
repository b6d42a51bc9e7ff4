#!/usr/bin/env python3
"""Compiles claims with ordinary slips, against the headers in the given folder.

The compiler's first error must name the cause and the cure, and must come within its first lines.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

WORDS = 'in_fixed_point().with("w", gen::word(2, 3))'
NUMBERS = 'in_fixed_point().with("x", [](auto& numbers) { return gen::number(numbers); })'
DECIMAL = "a decimal such as 0.5 is no exact number"
MOST_LINES_BEFORE_THE_ERROR = 12


def claim(cases: str, body: str = "[](const auto&...) {}") -> str:
    return f'const Claim claim{{{{.id = "a.b"}}, {cases}, {body}}};'


def about_x(statement: str) -> str:
    return claim(NUMBERS, f"[](const NumberSystem&, const Real& x) {{ {statement}; }}")


SLIPS = {
    claim(WORDS, "[](const NumberSystem&, Word&) {}"): "lacks its const",
    claim(WORDS, "[](NumberSystem&, const Word&) {}"): "lacks its const",
    claim(WORDS, "[](auto&, Word&) {}"): "a missing const",
    claim('in_fixed_point().with("x", [](NumberSystem& n) { return gen::number(n); })'): "lacks its const",
    claim(WORDS + '.with("i", [](auto&, Word& w) { return gen::natural(1, w.size()); })'): "a missing const",
    claim(WORDS, "[](const Word&) {}"): "the arithmetic included",
    claim(WORDS, "[](const Word&, const NumberSystem&) {}"): "the order in which the values are drawn",
    claim('for_all("n", gen::natural(1, 5))', "[](int) {}"): "gen::natural gives a std::size_t",
    claim('for_all("x", gen::real(0, 1))', "[](const Rational&) {}"): "another type than",
    claim('in_fixed_point().with("x", [](auto& n) { return n.largest(); })'): "std::vector{x}",
    claim('for_all("n", 3)'): "std::vector{x}",
    claim('for_all("x", std::vector{0.5})'): DECIMAL,
    claim('for_all("x", gen::real(0, 0.5))'): DECIMAL,
    claim('for_all("n", gen::integer(0, 2.5))'): DECIMAL,
    claim('for_all("n", gen::natural(1, 1e3))'): DECIMAL,
    claim('in_fixed_point().with("x", [](auto& n) { return gen::number(n, 0, 0.5); })'): DECIMAL,
    about_x('expect_equal({"x"}, x * 0.5, x)'): DECIMAL,
    about_x('expect_equal({"x"}, x, 0.5)'): DECIMAL,
    about_x('expect_near({"x"}, x, x, 0.01)'): DECIMAL,
    about_x("RC_PRE(x < 0.5)"): DECIMAL,
    about_x("Matrix::of({{x, 0.5}})"): DECIMAL,
    about_x('Layout h; const Block y = h.add("y", 1); network(h, {{y, 0.5 * relu(y)}})'): DECIMAL,
    "struct Pair { int first, second; };" + claim('for_all("pair", std::vector<Pair>{{1, 2}})'): "LEMMACHECK_MEMBERS",
}


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        header = Path(folder, "start.hpp")
        header.write_text("#include <lemmacheck.hpp>\nusing namespace lemmacheck;\n")
        compiler = ["c++", "-std=c++20", "-fno-diagnostics-show-caret", *(f"-I{each}" for each in sys.argv[1:])]
        subprocess.run([*compiler, header], check=True)

        def errors_of(source: str) -> list[str]:
            command = [*compiler, "-include", str(header), "-fsyntax-only", "-x", "c++", "-"]
            return subprocess.run(command, input=source, capture_output=True, text=True).stderr.splitlines()

        faults = [f"a right claim does not compile: {line}" for line in errors_of(about_x("RC_PRE(2 * x < 1)"))]
        for source, cure in SLIPS.items():
            lines = [line for line in errors_of(source) if not re.match(r"(In file included)? +from ", line)]
            first = next((line for line in lines[:MOST_LINES_BEFORE_THE_ERROR] if "error" in line), "")
            if cure not in first:
                faults.append(f"{source}\nshould first say {cure!r}, but gives:\n" + "\n".join(lines[:20]))
    print(*faults, f"slips: {len(faults)} of {len(SLIPS)} get no clear error", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
