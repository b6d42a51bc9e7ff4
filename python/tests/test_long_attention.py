"""A long attention in the reals is one step, however it is written. It gives the same numbers as its operations."""

import math

import pytest
import torch
import torch.nn.functional as F

import lemmacheck
from lemmacheck import Undefined
from lemmacheck._core import Arithmetic

LENGTH, SIZE = 40, 6
GENERATOR = torch.Generator().manual_seed(1)
Q, K, V = torch.randn(3, 2, 2, LENGTH, SIZE, dtype=torch.float64, generator=GENERATOR)
DISTANCE = torch.arange(LENGTH)[:, None] - torch.arange(LENGTH)
IS_LATER = DISTANCE < 0
IS_NEAR = DISTANCE.abs() < 20


def scores():
    return Q @ K.mT


def written_in_place():
    x = scores()
    x[..., 3] = 2
    return x.softmax(-1) @ V


def with_a_changed_key():
    keys = K.clone()
    x = Q @ keys.mT
    keys[..., 0] = 5
    return torch.cat([x.softmax(-1) @ V, x], -1)


IN_ONE_STEP = {
    "plain": lambda: scores().softmax(-1) @ V,
    "divided": lambda: (scores() / math.sqrt(SIZE)).softmax(-1) @ V,
    "scaled twice": lambda: (0.5 * scores() * torch.tensor(3)).softmax(3) @ V,
    "filled": lambda: scores().masked_fill(IS_LATER, -math.inf).softmax(-1) @ V,
    "added": lambda: (torch.zeros(LENGTH, LENGTH).masked_fill(IS_LATER, -math.inf) + scores()).softmax(-1) @ V,
    "two masks": lambda: torch.where(IS_LATER, -math.inf, scores().where(IS_NEAR, -math.inf) / 2).softmax(-1) @ V,
    "one head": lambda: (Q[0, 1] @ K[1, 0].T).softmax(-1).clone() @ V[1, 1, :, :2],
    "einsum": lambda: torch.einsum("bhij,bhjd->bhid", torch.einsum("bhid,bhjd->bhij", Q, K).softmax(-1), V),
    "kernel": lambda: F.scaled_dot_product_attention(Q, K, V, is_causal=True),
    "kernel with a mask": lambda: F.scaled_dot_product_attention(Q, K, V, IS_NEAR, scale=0.25),
    "few queries": lambda: F.scaled_dot_product_attention(Q[:, :, :3], K[:, :1], V[:, :1], enable_gqa=True),
}
BY_OPERATIONS = {
    "no softmax": lambda: scores() @ V,
    "softmax of columns": lambda: scores().softmax(-2) @ V,
    "two softmaxes": lambda: scores().softmax(-1).softmax(-1) @ V,
    "transposed": lambda: scores().softmax(-1).mT @ V,
    "some rows": lambda: scores().softmax(-1)[..., 1:, :] @ V,
    "scaled weights": lambda: (scores().softmax(-1) * 2) @ V,
    "negative scale": lambda: (scores() * -2).softmax(-1) @ V,
    "inverted": lambda: torch.div(torch.tensor(2.0), scores()).softmax(-1) @ V,
    "filled with 0": lambda: scores().masked_fill(IS_LATER, 0).softmax(-1) @ V,
    "biased": lambda: (scores() + DISTANCE / 4).softmax(-1) @ V,
    "a mask with gaps": lambda: scores().masked_fill(DISTANCE % 2 == 1, -math.inf).softmax(-1) @ V,
    "a row that sees nothing": lambda: F.scaled_dot_product_attention(Q, K, V, DISTANCE > 0),
    "written in place": written_in_place,
}


@pytest.fixture
def steps(monkeypatch):
    calls, attention = [], Arithmetic.attention
    monkeypatch.setattr(Arithmetic, "attention", lambda *args: calls.append(args) or attention(*args))
    return calls


@pytest.mark.parametrize("name", IN_ONE_STEP | BY_OPERATIONS)
def test_agrees_with_pytorchs_doubles(name, steps):
    attend = (IN_ONE_STEP | BY_OPERATIONS)[name]
    with lemmacheck.using("real"):
        ours = lemmacheck.values(attend()).astype(float)
    torch.testing.assert_close(torch.tensor(ours), attend(), rtol=1e-11, atol=1e-11)
    assert len(steps) == (name in IN_ONE_STEP)


def test_scores_that_are_read_later_are_those_of_the_keys_as_they_were():
    with lemmacheck.using("real"):
        ours = lemmacheck.values(with_a_changed_key()).astype(float)
    torch.testing.assert_close(torch.tensor(ours), with_a_changed_key(), rtol=1e-11, atol=1e-11)


def test_a_softmax_of_nothing_has_no_value_even_if_it_is_never_read():
    with lemmacheck.using("real"), pytest.raises(Undefined, match="every score"):
        scores().masked_fill(DISTANCE <= 0, -math.inf).softmax(-1)


@pytest.mark.parametrize("prefix", [12, 35])
def test_a_causal_attention_is_exactly_the_same_on_a_prefix(prefix):
    def attend(length):
        return F.scaled_dot_product_attention(*(x[0, :1, :length] for x in (Q, K, V)), is_causal=True)

    with lemmacheck.using("real"):
        assert torch.equal(attend(LENGTH)[:, :prefix], attend(prefix))


def test_the_first_difference_may_be_in_the_scores():
    difference = lemmacheck.first_difference(IN_ONE_STEP["plain"], "real", "float64")
    assert (difference.operation, difference.line) == ("matmul", scores.__code__.co_firstlineno + 1)
