"""What a tensor means inside the block and after it, and what is refused."""

import copy
import math
from fractions import Fraction

import numpy as np
import pytest
import torch
from torch import nn

import lemmacheck
from lemmacheck import Real, Undefined, Unsupported, using, values

THIRD = Fraction(1, 3)
EARLIER = torch.ones(1)


@pytest.mark.parametrize("arithmetic, third", [
    ("exact", THIRD), ("real", THIRD), ("F_3", Fraction(3, 8)), ("float64", 1 / 3),
    ("float32", Fraction(11184811, 2**25)), ("float16", Fraction(1365, 2**12)), ("bfloat16", Fraction(171, 2**9))])
def test_each_arithmetic_rounds_in_its_own_way(arithmetic, third):
    with using(arithmetic):
        results = [torch.ones(()) / 3, torch.tensor(THIRD), torch.tensor([1.0, 0, 0]).mean(),
                   torch.zeros(3).softmax(0)[0]]
    assert list(values(results)) == [third] * 4


def test_fixed_point_saturates_but_indices_do_not():
    with using("F_2"):
        assert torch.tensor([3.0, 3.0, -3.0]).sum() == 0.75
        assert torch.eye(100)[torch.tensor([99])].argmax() == 99
        assert torch.tensor(50.0) < 1000


def test_earlier_parameters_and_python_floats_count_at_their_binary_values():
    earlier = torch.tensor(0.1)
    with using("exact"):
        x = torch.zeros(2)
        x[0] = 0.1
        x[1] = THIRD
        results = [earlier * 1, torch.tensor(0.1), torch.full((), 0.1), *x]
    assert list(values(results)) == [Fraction(13421773, 2**27), 0.1, 0.1, 0.1, THIRD]


def test_a_real_or_a_fraction_beside_a_tensor_counts_as_a_python_number():
    earlier = torch.ones(())
    with using("F_3"):
        x = earlier * Real(1, 3)
        assert x == Fraction(3, 8) and Real(3, 8) == x and x != THIRD and x > Real(1, 3)
    assert THIRD + x == Real(3, 4)
    with pytest.raises(ValueError, match="only inside"):
        earlier == Real(1)


def test_a_value_leaves_rounded_once():
    with using("real"):
        x = torch.tensor([2.0]).sqrt()
        tiny = torch.tensor(-10000.0).exp()
        assert x.item() == float(x) == x.tolist()[0] == x.numpy()[0] == math.sqrt(2)
        assert tiny and tiny.item() == 0 and int(1 - tiny) == 0
    assert repr(x) == "tensor([≈1.41421356237], arithmetic='real')" and f"{x[0]:.2f}" == "1.41"


def test_results_stay_exact_after_the_block():
    with using("exact"):
        x = torch.ones(2) / 3
    with using("F_8"):
        y = torch.ones(2) / 3
    assert values(x[torch.tensor([1])] * 5)[0] == 5 * THIRD
    with pytest.raises(ValueError, match="mixes exact"):
        x - y
    with using("F_1"):
        assert (x == y).all()


def test_a_write_into_an_earlier_tensor_stays_exact_until_it_is_overwritten():
    cache = torch.zeros(3)
    with using("exact"):
        cache[:2] = torch.ones(2) / 3
        assert cache.sum() * 3 == 2
    assert type(cache) is torch.Tensor and cache[0] == torch.tensor(1 / 3)
    assert list(values(cache)) == [THIRD, THIRD, 0]
    cache.fill_(1 / 3)
    assert values(cache)[0] == torch.tensor(1 / 3).item()


def test_a_write_is_in_the_arithmetic_of_its_own_block():
    with using("F_2"):
        x = torch.zeros(2)
    with using("exact"):
        x[0] = THIRD
    assert values(x)[0] == THIRD


def test_arrays_and_lists_beside_a_tensor_are_exact():
    with using("exact"):
        x = torch.ones(1) / 3
        assert list(values([x * np.array([3.0]), np.eye(1) @ x * 3, torch.full((1,), Real(1, 3)) * 3]).flat) == [1] * 3
        assert not (x != values(x)) and not (x != [THIRD]) and torch.tensor(data=[0.1]) == 0.1
        assert np.dot(x, [3]) == 1 and (EARLIER * np.ones(1) / 3) == x
        assert torch.tensor(2**24 + 1) != 2.0**24
        with pytest.raises(TypeError):
            np.abs(x)


def test_a_model_is_left_as_it_was():
    model = nn.Linear(3, 2)
    expected = model(torch.ones(3))
    with using("F_2"):
        copy.deepcopy(model)(torch.ones(3))
        model.double().float()(torch.ones(3))
    assert torch.equal(model(torch.ones(3)), expected)


def test_a_model_can_be_built_inside_with_irrational_weights():
    with using("real"):
        model = nn.Linear(1, 1, bias=False)
        with torch.no_grad():
            model.weight[0, 0] = Real(3).sqrt()
        twice = nn.Sequential(model, copy.deepcopy(model))
        assert twice(torch.ones(1)) == 3


def test_sampling_follows_the_exact_weights():
    with using("exact"):
        drawn = torch.multinomial(torch.tensor([0, THIRD, 0, 2 * THIRD]), 600, replacement=True)
    assert drawn.unique().tolist() == [1, 3] and 130 < (drawn == 1).sum() < 270


@pytest.mark.parametrize("name, compute", [
    ("linalg_qr", torch.linalg.qr), ("atan", lambda x: x.atan()), ("erfinv", lambda x: x.erfinv_()),
    ("cholesky", lambda x: torch.linalg.cholesky(x, out=torch.empty(0))),
    ("atan", lambda x: torch.ones(1, dtype=torch.int64).atan()), ("view.dtype", lambda x: x.view(torch.int32)),
    ("would round", lambda x: torch.FloatTensor([x[0, 0] / 3])), ("would round", lambda x: torch.FloatTensor([0.1])),
    ("would round", lambda x: x.clamp(0, Real(1, 3))), ("NumPy would", lambda x: np.exp(EARLIER)),
    ("np.eigh", np.linalg.eigh), ("no bytes", torch.from_dlpack), ("apply_", lambda x: x.apply_(abs)),
    ("rounds a constant", lambda x: torch.special.ndtr(x)), ("jit.trace", lambda x: torch.jit.trace(torch.exp, x)),
    ("gradient", lambda x: nn.Linear(2, 1)(x).sum().backward()),
    ("gradient", lambda x: torch.autograd.grad((x.requires_grad_() * x).sum(), x))])
def test_nothing_falls_back_to_floats(name, compute):
    with using("real"), pytest.raises(Unsupported, match=name):
        compute(torch.eye(2))


@pytest.mark.parametrize("arithmetic, cause, compute", [
    ("exact", "no fraction", lambda: torch.tensor([0.0, 1.0]).softmax(0)),
    ("real", "by zero", lambda: 1 / torch.zeros(1)),
    ("real", "every score is −∞", lambda: torch.full((2,), -math.inf).softmax(0)),
    ("real", "0/0", lambda: torch.layer_norm(torch.ones(2), (2,), eps=0)),
    ("F_2", "rounds to 0", lambda: torch.full((2,), -3.0).softmax(0)),
    ("float16", "overflows float16", lambda: torch.tensor(300.0) ** 2)])
def test_what_has_no_value_names_its_cause(arithmetic, cause, compute):
    with using(arithmetic), pytest.raises(Undefined, match=cause):
        compute()


def test_wrong_calls_get_pytorchs_own_errors():
    with using("real"):
        with pytest.raises(RuntimeError, match="cannot be multiplied"):
            torch.ones(2, 3) @ torch.ones(2, 3)
        with pytest.raises(IndexError):
            torch.ones(2)[torch.tensor([2])]
    with pytest.raises(ValueError, match='expected "exact", "real", an F_s .* or "bfloat16"'):
        lemmacheck.using("float8")
