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
ALIBI = -torch.tensor([0.25, 0.3], dtype=torch.float64)[:, None, None] * DISTANCE
IS_PADDING = torch.arange(LENGTH) < torch.tensor([3, 0])[:, None, None, None]
WIDE = torch.randn(2, SIZE, LENGTH, dtype=torch.float64, generator=GENERATOR)
LOWEST = torch.finfo(torch.float32).min


def scores():
    return Q @ K.mT


def written_in_place():
    x = scores()
    x[..., 3] = 2
    return x.softmax(-1) @ V


def masked_in_place():
    x = scores()
    view = x.view(4, LENGTH, LENGTH)
    x /= 3
    x.masked_fill_(IS_LATER, -math.inf).add_(ALIBI)
    return view.softmax(-1) @ V.flatten(0, 1)


def with_a_changed_bias():
    bias = ALIBI.clone()
    x = scores() + bias
    bias[..., 0] = 5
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
    "filled in place": lambda: scores().div_(2).masked_fill_(IS_LATER, -math.inf).softmax(-1) @ V,
    "baddbmm": lambda: torch.baddbmm(Q.new_empty(1), Q[0], K[0].mT, beta=0, alpha=0.3).softmax(-1) @ V[0],
    "straight from a product": lambda: (Q[0, 0] @ WIDE[0] @ (K[0, 0] @ WIDE[1] / 64).T).softmax(-1) @ V[0, 0],
}
ROW_BY_ROW = {
    "filled with 0": lambda: scores().masked_fill(IS_LATER, 0).softmax(-1) @ V,
    "filled with -1e9": lambda: scores().masked_fill(IS_LATER, -1e9).softmax(-1) @ V,
    "a row that is all filled": lambda: scores().masked_fill(DISTANCE <= 0, -1e9).softmax(-1) @ V,
    "chosen and then scaled": lambda: (torch.where(IS_NEAR, scores(), -3) / 2).softmax(-1) @ V,
    "the first keys filled": lambda: torch.where(IS_PADDING, LOWEST, scores()).softmax(-1) @ V,
    "a finite mask added": lambda: (IS_PADDING * LOWEST + scores()).softmax(-1) @ V,
    "subtracted": lambda: (scores() - DISTANCE / 4).softmax(-1) @ V,
    "biased and then scaled": lambda: ((scores() + ALIBI).flatten(0, 1) * 0.3).softmax(-1) @ V.flatten(0, 1),
    "hidden and then filled": lambda: scores().where(IS_NEAR, -math.inf).masked_fill(IS_LATER, 1).softmax(-1) @ V,
    "a mask with gaps": lambda: scores().masked_fill(DISTANCE % 2 == 1, -math.inf).softmax(-1) @ V,
    "kernel with a bias": lambda: F.scaled_dot_product_attention(Q, K, V, ALIBI.masked_fill(IS_LATER, -math.inf)),
    "baddbmm with a bias": lambda: ALIBI.repeat(2, 1, 1).baddbmm(
        Q.flatten(0, 1), K.flatten(0, 1).mT, beta=2, alpha=0.3).softmax(-1) @ V.flatten(0, 1),
    "masked in place": masked_in_place,
    "with a changed bias": with_a_changed_bias,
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
    "subtracted from a bias": lambda: (ALIBI - scores()).softmax(-1) @ V,
    "weights masked in place": lambda: scores().softmax(-1).masked_fill_(IS_LATER, 0) @ V,
    "copied in place": lambda: scores().copy_(K @ Q.mT).softmax(-1) @ V,
    "a row that sees nothing": lambda: F.scaled_dot_product_attention(Q, K, V, DISTANCE > 0),
    "written in place": written_in_place,
}


@pytest.fixture
def steps(monkeypatch):
    calls, attention = [], Arithmetic.attention
    monkeypatch.setattr(Arithmetic, "attention", lambda *args: calls.append(args) or attention(*args))
    return calls


@pytest.mark.parametrize("name", IN_ONE_STEP | ROW_BY_ROW | BY_OPERATIONS)
def test_agrees_with_pytorchs_doubles(name, steps):
    attend = (IN_ONE_STEP | ROW_BY_ROW | BY_OPERATIONS)[name]
    with lemmacheck.using("real"):
        ours = lemmacheck.values(attend()).astype(float)
    torch.testing.assert_close(torch.tensor(ours), attend(), rtol=1e-11, atol=1e-11)
    assert len(steps) == (4 * LENGTH if name in ROW_BY_ROW else name in IN_ONE_STEP)


@pytest.mark.parametrize("name", ROW_BY_ROW)
def test_a_bias_gives_the_numbers_of_its_operations(name, monkeypatch):
    with lemmacheck.using("real"):
        deferred = ROW_BY_ROW[name]()
        monkeypatch.setattr("lemmacheck._torch.scores._LEAST_KEYS", math.inf)
        assert ((deferred - ROW_BY_ROW[name]())[..., ::13, 0].abs() < 1e-60).all()


@pytest.mark.parametrize("fill", [-1e4, -1e9, LOWEST])
@pytest.mark.parametrize("is_added", [False, True])
@pytest.mark.parametrize("is_masked", [IS_LATER, DISTANCE > 0], ids=["later", "earlier"])
def test_a_key_behind_a_finite_mask_still_has_weight(fill, is_added, is_masked, steps):
    """One row of the mask leaves a single key, so it would give that key's value under a mask of −∞."""
    row = int(is_masked.sum(-1).argmax())
    values = torch.stack([torch.arange(LENGTH) == row, torch.arange(LENGTH) != row], -1).double()
    with lemmacheck.using("real"):
        x = Q[0, 0] @ K[0, 0].T
        own, others = ((x + is_masked * fill if is_added else x.masked_fill(is_masked, fill)).softmax(-1) @ values)[row]
        assert 0.999 < own < 1 and 0 < others < 1e-300
    assert steps


def test_a_write_in_place_is_undone_after_each_run():
    with lemmacheck.using("real"):
        x = scores()
    lemmacheck.first_difference(lambda: x.masked_fill_(IS_LATER, 7), "real", "real")
    assert lemmacheck.values(x)[0, 0, 0, 1] != 7


def test_an_array_from_numpy_sees_a_write_in_place():
    with lemmacheck.using("real"):
        x = Q[0, 0] @ K[0, 0].T
        array = x.numpy()
        x.masked_fill_(IS_LATER, 7)
    assert array[0, 1] == 7


def test_a_product_can_go_through_many_operations():
    with lemmacheck.using("real"):
        x = Q[0, 0, :1] @ K[0, 0].T
        first = x[0, 0].clone()
        for _ in range(500):
            x += 1
        assert abs(x[0, 0] - first - 500) < 1e-30


def test_a_score_of_infinity_has_no_softmax():
    with lemmacheck.using("real"), pytest.raises(Undefined, match="score of \\+∞"):
        scores().masked_fill(IS_LATER, math.inf).softmax(-1)


def test_scores_that_are_read_later_are_those_of_the_keys_as_they_were():
    with lemmacheck.using("real"):
        ours = lemmacheck.values(with_a_changed_key()).astype(float)
    torch.testing.assert_close(torch.tensor(ours), with_a_changed_key(), rtol=1e-11, atol=1e-11)


def test_a_softmax_of_nothing_has_no_value_even_if_it_is_never_read():
    with lemmacheck.using("real"), pytest.raises(Undefined, match="every score"):
        scores().masked_fill(DISTANCE <= 0, -math.inf).softmax(-1)


@pytest.mark.parametrize("prefix", [12, 35])
@pytest.mark.parametrize("has_a_bias", [False, True])
def test_a_causal_attention_is_exactly_the_same_on_a_prefix(prefix, has_a_bias):
    def attend(length):
        mask = ALIBI[1].masked_fill(IS_LATER, -math.inf)[:length, :length] if has_a_bias else None
        return F.scaled_dot_product_attention(*(x[0, :1, :length] for x in (Q, K, V)), mask, is_causal=not has_a_bias)

    with lemmacheck.using("real"):
        assert torch.equal(attend(LENGTH)[:, :prefix], attend(prefix))


def test_the_first_difference_may_be_in_the_scores():
    difference = lemmacheck.first_difference(IN_ONE_STEP["plain"], "real", "float64")
    assert (difference.operation, difference.line) == ("matmul", scores.__code__.co_firstlineno + 1)
