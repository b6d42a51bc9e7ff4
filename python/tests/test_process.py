"""The package among Ctrl-C, threads, Hypothesis and the docs, and the order of its modules."""

import ast
import math
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
import torch
from hypothesis import find, given, settings
from hypothesis import strategies as st

import lemmacheck
from lemmacheck import Real
from lemmacheck.strategies import numbers

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = re.compile(r"(<!-- not run[^\n]*\n)?```python\n(.*?)```", re.DOTALL)
ENDLESS = {
    "a product": "with lemmacheck.using('exact'): x = torch.ones(1500, 1500) / 3; start(); x @ x",
    "the solver": """
def factors(solver):
    bits = solver.tokens(2, 31, symbols=2)
    x, y = (bits * 2 ** torch.arange(31)).sum(1)
    statement = sum(torch.where(bit == 1, y * 2**k, 0) for k, bit in enumerate(bits[0])) != 2305843009213693951
    start()
    return statement
lemmacheck.prove(factors)"""}


@pytest.mark.parametrize("work", ENDLESS)
def test_ctrl_c_stops_it(work):
    start = "start = lambda: subprocess.Popen(['sh', '-c', f'sleep 1; kill -INT {os.getpid()}'])"
    listen = "signal.signal(signal.SIGINT, signal.default_int_handler)"  # a job in the background starts deaf to it
    script = "\n".join(["import os, signal, subprocess, torch, lemmacheck", listen, start, ENDLESS[work]])
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=120)
    assert ran.returncode == -signal.SIGINT and "KeyboardInterrupt" in ran.stderr, ran.stderr


def imports_of(path):
    """The package's modules that this one imports, also inside a function."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and node.level > 0:
            module = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            yield from (each.with_suffix(".py") for each in [module, *(module / name.name for name in node.names)])


def test_no_modules_import_each_other():
    graph = {path: set(imports_of(path)) for path in Path(lemmacheck.__file__).parent.rglob("*.py")}
    order = [path.stem for path in TopologicalSorter(graph).static_order() if path in graph]
    assert order.index("_array") < order.index("stores") < order.index("_proofs")


def test_threads_each_keep_their_arithmetic_while_others_fork():
    def work(arithmetic):
        for k in range(2, 12):
            with lemmacheck.using(arithmetic):
                third = torch.ones(()) / 3
            assert (Real(k).sqrt().exp() + 1).log().exp() == Real(k).sqrt().exp() + 1
        return lemmacheck.values(third)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, ["exact", "F_3", "real", "F_1"])) == [Fraction(1, 3), 0.375, Fraction(1, 3), 0.5]


@settings(deadline=None)
@given(st.data(), st.sampled_from(["exact", "real", "F_1", "F_200", "float64", "float16", "bfloat16"]),
       st.sampled_from([(None, None), (Fraction(1, 3), 0.7), (None, -1), (0, 1e300), (0, math.inf)]))
def test_strategies_draw_elements_within_their_bounds(data, arithmetic, bounds):
    x = data.draw(numbers(arithmetic, *bounds))
    with lemmacheck.using(arithmetic):
        assert lemmacheck.values(torch.tensor(x)) == x
    assert (bounds[0] is None or bounds[0] <= x) and (bounds[1] is None or x <= bounds[1])


def test_strategies_reach_the_hard_cases():
    assert find(numbers("F_20"), lambda x: x > 2**20 - 1) > 2**20 - 1
    assert "≈" in repr(find(numbers("real"), lambda x: "≈" in repr(x)))
    with pytest.raises(ValueError, match="has no number"):
        numbers("F_2", 5)


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_run(page):
    code = "\n".join(code for mark, code in EXAMPLE.findall((ROOT / page).read_text()) if not mark)
    assert "assert" in code
    exec(compile(code, page, "exec"), {})


def test_the_property_in_the_docs_shrinks(tmp_path):
    (code,) = (code for mark, code in EXAMPLE.findall((ROOT / "docs/python.md").read_text()) if mark)
    (tmp_path / "test_example.py").write_text("import torch, lemmacheck\n" + code)
    command = [sys.executable, "-m", "pytest", "--hypothesis-seed=1"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ran.returncode == 1 and "x=-4," in ran.stdout, ran.stdout
