"""The bounds on rounding errors that a proof in float32 assumes, against PyTorch's own kernels."""

import numpy as np  # noqa: F401
import pytest
import torch
import torch.nn.functional as F  # noqa: F401
from torch import nn

from lemmacheck import Unsupported, _core, prove
from lemmacheck._proofs import Solver, _truths_in
from lemmacheck._torch.statements import run_in_float32

OPERATIONS = [
    "x + y", "x - 0.1", "0.3 - x", "torch.add(x, y, alpha=0.7)", "x * y", "x * 0.1", "x / y", "x / 0.7", "x ** 2",
    "x ** 3", "x.abs().sqrt()", "x.abs().rsqrt()", "x.reciprocal()", "x.clamp(-30, 30).exp()", "x.abs().log()",
    "x.sin()", "x.cos()", "x.tanh()", "x.sigmoid()", "F.silu(x)", "x.erf()", "F.gelu(x)",
    "F.gelu(x, approximate='tanh')", "F.leaky_relu(x, 0.1)", "(x.double() * y).float()", "x.clamp(min=0.1)",
    "torch.where(x > 0.1, x, 0.3)", "x.sum(-1)", "x.mean(-1)", "x @ y.T", "F.linear(x, y, y[:, 0])", "x[0] @ y[0]",
    "x.softmax(-1)", "(x + torch.full((4, 16), torch.finfo().min).triu(3)).softmax(-1)", "F.layer_norm(x, [16])",
    "F.layer_norm(x + 100 * y[0, 0], [16], y[0], y[1])", "F.rms_norm(x, [16], y[0], 1e-6)",
    "F.scaled_dot_product_attention(x[None, None], y[None, None], y[None, None], is_causal=True)",
    "F.scaled_dot_product_attention(x, y, x)", "torch.baddbmm(y[:, :4], x[None], y.T[None], alpha=0.3, beta=0.7)",
    "(x + 9).var(-1)", "x.norm(dim=-1)", "F.normalize(x)", "x.log_softmax(-1)",
    "F.layer_norm(x[:, :1] + 1, [1], eps=1)", "x.topk(2)[0]", "x + y.cumsum(0)",
    "(x + y.masked_fill(x < 0, torch.finfo().min).triu(1)).softmax(-1)"]


def is_proved_by_bounds(statement):
    """With no concrete run, which would expose a wrong bound before this test could."""
    core = _core.Solver(_core.Arithmetic("real"), False)
    with run_in_float32(core, object(), is_concrete=False):
        conclusion = _truths_in(statement(Solver(core).tokens(symbols=2)))
    try:
        return core.shows(conclusion, _core.Flat([]))
    except RuntimeError as error:
        assert "not settled" in str(error) or "counterexample" in str(error)
        return False


@pytest.mark.parametrize("operation", OPERATIONS)
def test_the_bound_contains_what_pytorch_gives_and_little_else(operation):
    def run(x, y):
        return eval(operation, globals(), {"x": x, "y": y})

    torch.manual_seed(0)
    for scale in [1e-4, 30, 4, 1]:
        xs, y = scale * torch.randn(2, 4, 16), torch.randn(4, 16)
        actual = run(xs[0], y)
        assert not is_proved_by_bounds(lambda t: (t == 1) | (run(xs[t], y) != actual).any()), scale
    low, high = (actual + side * 0.01 * (1 + actual.abs()) for side in (-1, 1))
    assert is_proved_by_bounds(lambda t: (t == 1) | ((low < (z := run(xs[t], y))) & (z < high)).all())


def test_what_is_true_only_in_the_reals_is_refuted():
    def survives(solver):
        x = solver.tokens(10, symbols=10).float().sum()
        return (x + 2.0**26) - 2.0**26 > x - 1

    assert prove(survives, "real").verdict == "proved"
    assert prove(survives, "float32").verdict == "refuted"


def test_an_overflow_is_refuted():
    def is_positive(solver):
        return (solver.tokens(10, symbols=10).float().sum() - 1).exp() > 0

    assert prove(is_positive, "real").verdict == "proved"
    answer = prove(is_positive, "float32")
    assert answer.verdict == "refuted" and answer.counterexample[0].tolist() == [9] * 10


def test_a_python_float_is_rounded_as_pytorch_rounds_it():
    def is_a_tenth(solver):
        return torch.tensor([0.1, 0.1])[solver.tokens(symbols=2)] > 0.1

    assert prove(is_a_tenth, "float32").verdict == "refuted"
    assert prove(lambda solver: ~is_a_tenth(solver), "float32").verdict == "proved"


def overwritten(t):
    x = torch.full((50,), 0.1)
    x[t] = 1.0
    return x[37]


@pytest.mark.parametrize("statement", [
    "torch.tensor([0.5] * 37 + [0.7] * 13)[t] != 0.7", "F.pad(torch.ones(49), (0, 1), value=0.1)[t] != 0.1",
    "torch.tensor([1.0] * 49 + [1e-50])[t] > 0", "(overwritten(t) != 0.1) | (t != 20)",
    "torch.tensor([(0.7 * (t == 37)).double() + 1e-9], dtype=torch.float32) != 0.7",
    "torch.tensor([(t == 37) * 16777217], dtype=torch.float32) != 16777216",
    "torch.ones(2, 50).scatter(1, t.expand(2, 1), 0.1)[0, 37] != 0.1"])
def test_a_tensor_holds_only_what_its_dtype_can(statement):
    assert not all(eval(statement, globals(), {"t": t}).all() for t in torch.arange(50))
    assert not prove(lambda solver: eval(statement, globals(), {"t": solver.tokens(symbols=50)}), "float32")


def test_an_input_that_passes_when_it_is_run_stands_for_no_other():
    def stays_finite(solver):
        t = solver.tokens(2, symbols=20)
        one = (t[0] == 17).float()
        return (torch.exp(((one * 0.6 + 1e7 * one) - 1e7 * one) * 60) * (1e15 * (t[1] == 13))).isfinite()

    assert not prove(stays_finite, "float32")


def test_a_failure_is_found_beside_many_inputs_that_rounding_decides():
    def has_two_faults(solver):
        x = solver.tokens(12, symbols=10).float()
        return x.sum() <= x.sum(), (x.sqrt().sum() - 30).abs() > 1e-3

    assert prove(has_two_faults, "float32", time_limit=60, jobs=1).verdict == "refuted"


def test_inputs_that_rounding_decides_are_run_if_they_are_few():
    assert prove(lambda solver: (t := solver.tokens(2, symbols=5)).float().sum() == t.sum(), "float32")
    assert prove(lambda solver: (t := solver.tokens(symbols=50)) / 41 * 41 == t, "float32").verdict == "refuted"
    answer = prove(lambda solver: (t := solver.tokens(9, symbols=5)).float().sum() == t.sum(), "float32")
    assert answer.verdict == "unknown" and "Rounding errors could change the result" in answer.reason


def test_two_computations_of_one_number_need_not_agree():
    weights = torch.randn(12)
    answer = prove(lambda solver: (x := solver.tokens(12, symbols=10).float()) @ weights == x @ weights, "float32")
    assert answer.verdict == "unknown"


@pytest.mark.parametrize("operation", [
    "x.cumsum(0)", "x.sum(dtype=torch.int64)", "np.cumsum(x)", "x.masked_fill(x > 0, -torch.inf).sum()", "x.half() * 2",
    "torch.tensor([x[0]], dtype=torch.half)", "x % 2", "x ** 1.7", "x * double",
    "x.index_add(0, torch.tensor([0, 0]), x)"])
def test_an_operation_with_no_bound_is_refused(operation):
    double = nn.Parameter(torch.ones(2).double())

    def statement(solver):
        return eval(operation, globals(), {"x": solver.tokens(2, symbols=2).float(), "double": double}) < 9

    with pytest.raises(Unsupported, match="no bound on the rounding error|model.float|NumPy"):
        prove(statement, "float32")


@pytest.mark.parametrize("first", [
    "x.topk(1).indices[0]", "x.long().topk(1).indices[0]", "x.argsort()[0]", "x.sort(descending=True).indices[0]",
    "x.kthvalue(1).indices", "x[:, None].topk(2, 0).indices[0, 0]"])
def test_the_order_of_a_tie_is_left_to_pytorch(first):
    """PyTorch's kernels need not put the lowest index first. Here only one rare input makes all the elements tie."""
    def first_index(tokens):
        is_rare = (tokens == torch.tensor([3, 1, 4])).all()
        return eval(first, {"x": torch.where(is_rare, 1, torch.arange(20.0))})

    def statement(solver):
        tokens = solver.tokens(3, symbols=6)
        return (first_index(tokens) == 0) | (tokens != torch.tensor([3, 1, 4])).any()

    is_true = first_index(torch.tensor([3, 1, 4])) == 0
    answer = prove(statement, "float32", time_limit=20, jobs=1)
    assert answer.verdict in (("proved", "unknown") if is_true else ("refuted", "unknown"))


def test_a_sort_is_proved_where_the_order_of_a_tie_does_not_matter():
    def statement(solver):
        x = solver.tokens(3, symbols=4).float()
        distinct = torch.arange(12.0).view(4, 3)[x.long(), torch.arange(3)]
        return (x.topk(1).values == x.max(), x.sort(stable=True).indices[0] == x.argmin(),
                distinct.topk(1).indices == distinct.argmax())

    assert prove(statement, "float32")
    with pytest.raises(Unsupported, match="sorted=False"):
        prove(lambda solver: solver.tokens(3, symbols=4).topk(2, sorted=False).values >= 0, "float32")
