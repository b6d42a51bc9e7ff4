"""Real, alone and in NumPy's arrays."""

import copy
import math
import numbers
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lemmacheck
from lemmacheck import Real, Undecided, Undefined, Unsupported

fractions = st.fractions() | st.integers(-10**30, 10**30).map(Fraction)


@settings(deadline=None)
@given(fractions, fractions)
def test_agrees_with_fraction(x, y):
    a = Real(x)
    assert [(a + y).to_fraction(), (y - a).to_fraction(), (a * y).to_fraction()] == [x + y, y - x, x * y]
    assert [a < y, a <= y, a == y, a != y, y > a, y >= a] == [x < y, x <= y, x == y, x != y, y > x, y >= x]
    for function in (float, int, bool, hash, abs, round, math.floor, math.ceil, lambda z: round(z, 2), lambda z: z**3):
        assert function(a) == function(x)
    if y != 0:
        assert [a / y, a // y, a % y] == [x / y, x // y, x % y]


def test_a_float_counts_at_its_binary_value():
    assert Real(0.1) == Fraction(0.1) != Real(1, 10)
    assert Real(np.float32(0.1)) == Fraction(13421773, 2**27)
    assert Real.pi() > math.pi
    assert np.int64(3) * Real(1, 3) == 1


def test_integers_of_any_length_go_in_and_out():
    assert int(Real(10**5000) + 1) == 10**5000 + 1


def test_irrationals_tie_exactly():
    root = Real(2).sqrt()
    assert root * root == 2 and hash(root * root) == hash(2)
    assert Real(8) ** Fraction(1, 3) == 2 and 4 ** Real(-1, 2) == Fraction(1, 2)
    assert (Real.pi() / 3).cos() == 0.5 and Real(3).log().exp() == 3
    assert len({Real(8).sqrt(), 2 * root}) == 1
    assert f"{root:.3f} {root}" == "1.414 ≈1.41421356237"
    assert isinstance(root, numbers.Real) and copy.deepcopy([root]) == [root]


def test_infinities_are_for_masks():
    hidden = Real(1) - math.inf
    assert hidden < -10**400 and hidden.exp() == 0 and float(2 * hidden) == -math.inf and 1 / hidden == 0
    assert Real(0).log() == hidden and hidden.tanh() == -1


@pytest.mark.parametrize("compute", [
    lambda: Real(1) / 0, lambda: Real(-1).sqrt(), lambda: Real(-1).log(), lambda: Real(math.nan), lambda: 0 ** Real(-1),
    lambda: Real(math.inf) - math.inf, lambda: 0 * Real(math.inf), lambda: Real(math.inf) / math.inf,
    lambda: Real(2).sqrt().to_fraction(), lambda: Real(-8) ** Fraction(1, 3)])
def test_what_has_no_value_is_undefined(compute):
    with pytest.raises(Undefined):
        compute()


def test_what_cannot_be_told_is_undecided():
    with pytest.raises(Undecided):
        (1 + (tiny := Real(-10**6).exp())).erf() + (1 - tiny).erf() > 2 * Real(1).erf()


def test_other_types_are_refused():
    assert Real(1) != "1"
    for compute in (lambda: Real("1"), lambda: Real(1) + None, lambda: lemmacheck.values(["1"])):
        with pytest.raises(TypeError):
            compute()
    with pytest.raises(ValueError, match="differ in shape"):
        lemmacheck.values([[1, 2], [3]])


def attention(x, w):
    """Plain NumPy, as people write it."""
    x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
    scores = np.where(np.tri(len(x)), x @ w @ x.T / np.sqrt(x.shape[1]), -np.inf)
    weights = np.exp(scores - scores.max(-1, keepdims=True))
    return np.maximum(np.tanh(weights / weights.sum(-1, keepdims=True) @ x), 0)


def test_numpy_code_runs_on_reals():
    random = np.random.default_rng(1)
    x, w = random.normal(size=(5, 4)), random.normal(size=(4, 4))
    ours = attention(lemmacheck.values(x), w)
    np.testing.assert_allclose(ours.astype(float), attention(x, w), atol=1e-14)
    assert list(ours.argmax(-1)) == list(attention(x, w).argmax(-1))


@pytest.mark.parametrize("compute", [
    lambda x: np.exp(np.where(x > 1, -np.inf, x)), lambda x: np.maximum(x - 2, 1), np.ones_like, np.tril, np.log2,
    lambda x: np.pad(x, 1), lambda x: np.clip(x, 2, 3), lambda x: np.concatenate([x, np.eye(2)]), lambda x: x.std(0),
    lambda x: np.einsum("ij,kj", x, x), lambda x: x.cumsum(1), lambda x: np.sign(x - 2), lambda x: x * (x > 2),
    lambda x: np.split(x, 2)[1], lambda x: np.dot(x, x), lambda x: x.min((0, 1), keepdims=True), np.log1p])
def test_numpy_functions_leave_no_float_behind(compute):
    x = np.array([[1.0, 2.0], [3.0, 4.0]])
    ours = compute(lemmacheck.values(x)) / 3
    assert all(isinstance(each, Real) for each in ours.flat)
    assert np.allclose(ours, compute(x) / 3, rtol=1e-14)


def test_needs_no_pytorch():
    script = """
import sys
sys.modules["torch"] = None
import lemmacheck
assert lemmacheck.values([0.5]).sum() * 2 == 1
assert lemmacheck.prove(lambda solver: abs(solver.array(1)[0]) >= 0)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@settings(deadline=None)
@given(st.floats(allow_nan=False).filter(lambda x: x != 0),
       st.sampled_from([".30f", ".0f", "+.3e", ".17g", "g", "012,.2f", "*^14.1%", "#.3G", ".4"]))
def test_a_float_is_formatted_as_python_does(x, spec):
    if spec.endswith("%"):
        x = math.copysign(abs(x) % 64 // 1 / 64 + 1, x) if math.isfinite(x) else x  # Python rounds 100·x first
    assert format(Real(x), spec) == format(x, spec)


def test_digits_beyond_a_double_are_true():
    assert f"{Real(2).sqrt():.30f}" == "1.414213562373095048801688724210"
    assert f"{Real(-10**9).exp():.3e}" == "1.250e-434294482"


def test_other_kinds_of_numbers_are_compared_or_refused():
    assert Real(1, 4) == Decimal("0.25")
    with pytest.raises(TypeError):
        Real(1) != 1 + 0j


@pytest.mark.parametrize("compute", [
    lambda x: ((x > 0) / (x > 0).sum())[0], lambda x: (x > 2).mean(), lambda x: np.maximum(x[0] - 5, 1) / 3,
    lambda x: np.dot(x > 2, np.ones(3)) / 3, lambda x: (x[0] * np.ones(1)).clip(-1, 1)[0] / 3,
    lambda x: x.fill(1) or x[0] / 3, lambda x: np.where(x > 2, 1, 0)[2:].sum() / 3])
def test_truths_and_integers_from_reals_divide_exactly(compute):
    assert compute(lemmacheck.values([1, 2, 3])) == Real(1, 3)


@pytest.mark.parametrize("error, compute", [
    (Unsupported, np.gradient), (Unsupported, np.cov), (Unsupported, lambda x: np.linalg.norm(x, 3)),
    (TypeError, lambda x: x & 1)])
def test_numpy_refuses_what_it_would_get_wrong(error, compute):
    with pytest.raises(error):
        compute(lemmacheck.values([1, 2, 3]))
