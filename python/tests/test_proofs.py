"""Proofs on PyTorch and NumPy code, and the slips that must never be called proved."""

import math
from contextlib import suppress

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch import nn

from lemmacheck import Real, Unsupported, choose, prove, using, values

LENGTH = 5
SYMBOLS = nn.Embedding.from_pretrained(torch.eye(3))
PLACES = torch.arange(LENGTH)


def first_places(tokens, bias):
    """Hard attention to the first position with the same symbol, written with a mask and a softmax."""
    x = SYMBOLS(tokens)
    scores = x @ x.T - bias * PLACES
    return scores.masked_fill(scores < scores.amax(-1, keepdim=True), -math.inf).softmax(-1) @ PLACES.float()


def finds_first(bias):
    def statement(solver):
        tokens = solver.tokens(LENGTH, symbols=3)
        return first_places(tokens, bias) == (tokens[:, None] == tokens).int().argmax(1)
    return statement


@pytest.mark.parametrize("arithmetic, and_above", [("exact", False), ("real", False), ("F_3", False)])
def test_a_right_model_is_proved_on_every_word(arithmetic, and_above):
    answer = prove(finds_first(1 / 8), arithmetic, and_above=and_above)
    assert answer and answer.verdict == "proved", answer


def test_a_counterexample_is_ordinary_and_fails_when_it_is_run():
    answer = prove(finds_first(1 / 4))
    assert not answer and answer.verdict == "refuted"
    (tokens,) = answer.counterexample
    assert type(tokens) is torch.Tensor and tokens.tolist().index(tokens[4]) == 4
    with using("exact"):
        assert first_places(tokens, 1 / 4)[4] != 4


def test_soft_attention_is_proved_in_the_reals():
    attention = nn.MultiheadAttention(1, 1, bias=False)
    for parameter in attention.parameters():
        nn.init.ones_(parameter)

    def is_above(bound):
        def statement(solver):
            x = solver.tokens(3, 1, symbols=2).float()
            solver.assume(x[0] == 1)
            return attention(x, x, x)[0][0] > bound
        return statement
    assert prove(is_above(0.576), "real")  # e/(e + 2) = 0.5761…
    assert prove(is_above(0.577), "real").counterexample[0].tolist() == [[1], [0], [0]]


def written(x, i):
    y, order = x.clone(), torch.zeros(3, dtype=torch.int64)
    y[torch.arange(3), i] = 9
    y[i == 1] = -1
    order[1:] = i[:2]
    is_kept = torch.ones(3, dtype=torch.bool)
    is_kept[0] = False
    return (y + order)[is_kept]


@pytest.mark.parametrize("compute", [
    lambda x, i: x[i], lambda x, i: x[:, i - 3], lambda x, i: x[i, i.flip(0)], lambda x, i: x.index_select(1, i),
    lambda x, i: x.gather(1, i[:, None]), lambda x, i: x.scatter(1, i[:, None], 7),
    lambda x, i: x.scatter(0, i[None], x), lambda x, i: F.one_hot(i, 3) @ x.long(), lambda x, i: x[i].max(1).indices,
    lambda x, i: (i[:, None] + x).cumsum(0) % 4, lambda x, i: ~(i == 1) & (i < 2) | (i > 1) ^ (i[0] == 0),
    lambda x, i: x[i[0], 1:], lambda x, i: x[i].sort(0, True).values, lambda x, i: x[i].topk(2).indices, written,
    lambda x, i: x.scatter_add(1, i[:, None], x), lambda x, i: torch.cat([i, i * i]).roll(1).clamp(max=2),
    lambda x, i: F.scaled_dot_product_attention(0 * x, x, x, i[None] == 1) * (i == 1).sum()])
def test_unknown_indices_mean_what_known_ones_do(compute):
    x = torch.tensor([[0.0, 4, 2], [5, 1, 3], [6, 7, 8]])
    words = torch.cartesian_prod(*[torch.arange(3)] * 3)
    table = torch.stack([compute(x, word) for word in words]).double().round()

    def statement(solver):
        tokens = solver.tokens(3, symbols=3)
        result = compute(x, tokens)
        return [(tokens != word).any() | (result == expected).all() for word, expected in zip(words, table)]
    assert prove(statement), prove(statement)


def test_every_precision_gives_the_arithmetic_of_its_counterexample():
    def statement(solver):
        x = solver.tensor()
        solver.assume(x >= 0)
        return x * 0.5 != 20
    assert prove(statement, "F_5")
    answer = prove(statement, "F_2", and_above=True)
    assert (answer.verdict, answer.arithmetic) == ("refuted", "F_6")


def test_numpy_code_is_proved():
    def statement(solver):
        x, y = solver.array(2)
        solver.assume((x > 0) | (y > 0))
        return [x + (y - x).relu() == choose(x < y, y, x), x * x + y * y > 0]
    assert prove(statement)
    assert prove(lambda solver: np.maximum(x := solver.array((2, 2)), 0).max(0) >= np.where(x > 0, x, 0))
    assert prove(lambda solver: ((x := solver.array(2)) != 77).all() | ~(x > 0)).verdict == "refuted"
    answer = prove(lambda solver: solver.array(1)[0] ** 2 != 2, "real")
    assert abs(answer.counterexample[0][0]) == Real(2).sqrt()


def test_a_needle_is_found():
    answer = prove(lambda solver: solver.tensor(2) @ torch.tensor([3.0, 0.0]) != 123456)
    assert values(answer.counterexample[0])[0] == 41152


@pytest.mark.parametrize("cause, statement", [
    ("by zero", lambda solver: (1 / (solver.tensor() - 77)) * 0 == 0),
    ("no fraction", lambda solver: solver.tensor().abs().sqrt() >= 0),
    ("every score is −∞",
     lambda solver: torch.zeros(2).masked_fill(solver.tensor(2) == 77, -math.inf).softmax(0) >= 0)])
def test_what_has_no_value_is_never_proved(cause, statement):
    answer = prove(statement)
    assert answer.verdict == "refuted" and cause in answer.reason


def test_an_index_must_be_in_range():
    def statement(solver):
        tokens = solver.tokens(1, symbols=100)
        return torch.ones(3)[torch.where(tokens == 77, 3, 0)] == 1
    answer = prove(statement)
    assert answer.verdict == "refuted" and answer.counterexample[0] == 77


def test_tokens_may_be_larger_than_any_number_of_the_arithmetic():
    assert prove(lambda solver: solver.tokens(symbols=10) != 7, "F_2").counterexample[0] == 7
    assert prove(lambda solver: torch.tensor([k := solver.tokens(symbols=10)]) == k, "F_2")


def test_the_reason_names_the_line():
    assert f"{__file__}:" in prove(lambda solver: bool(solver.tensor() > 0)).reason


@pytest.mark.parametrize("false_at_1237", [
    "torch.LongTensor([k]) == 0", "torch.tensor([[5., 6.]])[:, [k, k]] == 5", "torch.Tensor([x == 1237]) == 0",
    "torch.BoolTensor([x == 1237]) == 0", "torch.asarray([k]) == 0", "torch.tensor(data=[k]) == 0", "k.new([k]) == 0",
    "len(torch.ones(3).tensor_split(k[None])[0]) == 0", "torch.from_dlpack(k) == 0", "x[None] != np.array([1237.])",
    "x[None] != [1237]", "k != np.array(1)", "(x != 1237).to(torch.uint8) - 1 <= 0", "(k * 200).to(torch.int8) >= 0",
    "2 ** -k > 0", "(k + 1).masked_fill(x == 1237, 0.5) > 0", "(1 - k / 2).sum(dtype=torch.long) > 0",
    "torch.where(x == 1237, math.inf, 0.).long() >= 0", "F.nll_loss(torch.zeros(1, 2), 7 * k[None]) == 0",
    "F.one_hot(7 * k, 2).sum() <= 1", "1 // (1 - k) <= 1", "k.item() == 0", "float(k) == 0", "k not in [1]"])
def test_no_way_around_the_unknowns_gives_a_proof(false_at_1237):
    def statement(solver):
        x = solver.tensor()
        return eval(false_at_1237, globals(), {"x": x, "k": (x == 1237).long(), "np": np})
    with suppress(Unsupported):
        assert not prove(statement)


def vacuous(solver):
    x = solver.tensor()
    solver.assume([x > 1, x < 0])
    return x == 5


def catching(solver):
    x = solver.tensor()
    try:
        return x.item() != 123456
    except ValueError:
        return True


@pytest.mark.parametrize("reason, statement", [
    ("can never be met", vacuous), ("caught the exception", catching), ("no obligation", lambda solver: []),
    ("no obligation", lambda solver: solver.tensor(0) == 1),
    ("torch.where", lambda solver: True if solver.tensor() != 123456 else False),
    ("torch.where", lambda solver: solver.tokens(2, symbols=9).tolist() != [7, 7]),
    ("torch.where", lambda solver: (solver.tensor(1).numpy() != 123456)),
    ("torch.where", lambda solver: solver.array(2).argmax() < 2),
    ("torch.where", lambda solver: not torch.equal(solver.tensor(), torch.tensor(123456.0)))])
def test_slips_are_unknown_with_their_reason(reason, statement):
    answer = prove(statement)
    assert answer.verdict == "unknown" and reason in answer.reason and not answer


@pytest.mark.parametrize("error, cause, statement", [
    (TypeError, "must give comparisons", lambda solver: solver.tensor(2).exp()),
    (TypeError, "must give comparisons", lambda solver: None),
    (Unsupported, "random", lambda solver: solver.tensor() * torch.rand(()) < 9),
    (Unsupported, "depend on unknowns", lambda solver: (x := solver.tensor(2))[x > 0].sum() >= 0),
    (Unsupported, "cannot be written",
     lambda solver: torch.arange(1).copy_(solver.tokens(1, symbols=2)) == 0),
    (NameError, "typo", lambda solver: eval("typo"))])
def test_mistakes_are_exceptions(error, cause, statement):
    with pytest.raises(error, match=cause):
        prove(statement, "real")


def test_a_proof_in_a_float_takes_only_float32_and_tokens():
    with pytest.raises(ValueError, match="only float .* is float32"):
        prove(lambda solver: True, "bfloat16")
    with pytest.raises(ValueError, match="takes only solver.tokens"):
        prove(lambda solver: solver.tensor() == 0, "float32")
    with pytest.raises(ValueError, match="NumPy would compute exactly"):
        prove(lambda solver: solver.array(1) == 0, "F_2")
    with pytest.raises(ValueError, match="needs an F_s"):
        prove(lambda solver: True, and_above=True)


@pytest.mark.parametrize("wrong_index", [None, 0, 150, 299])
def test_a_statement_about_many_elements_is_proved_only_if_it_holds_of_each(wrong_index):
    def is_an_upper_bound(solver):
        x, y = solver.tensor(2, 300)
        holds = torch.maximum(x, y) >= x
        if wrong_index is not None:
            holds[wrong_index] &= 7 * y[wrong_index] != 12345
        return holds

    assert prove(is_an_upper_bound, "real").verdict == ("proved" if wrong_index is None else "refuted")
