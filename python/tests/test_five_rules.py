"""A statement must do on concrete inputs what it does on symbolic ones, and what it does in ordinary PyTorch."""

import functools
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import numpy as np
import pytest
import torch

from lemmacheck import Formula, Real, Unsupported, prove, using
from lemmacheck._torch import pointwise

NEEDLE = 1237  # no concrete case meets it by chance


def or_true(compute):
    try:
        return compute()
    except Exception:
        return True


@pytest.mark.parametrize("looks_inside", [str, "{}".format, "{:.0f}".format, hash, lambda x: (x == NEEDLE) * 1])
def test_nothing_looks_inside_a_symbolic_value(looks_inside):
    answer = prove(lambda solver: looks_inside(solver.array(1)[0]) != looks_inside(Real(NEEDLE)))
    assert answer.verdict == "unknown" and "cannot branch on an unknown" in answer.reason


@pytest.mark.parametrize("compute", [
    lambda x: int(x[0] == NEEDLE) == 0, lambda x: np.ones(1)[x == NEEDLE].size == 0, lambda x: Real(1) / 0 == 0,
    lambda x: ThreadPoolExecutor(1).submit(float, x[0]).exception() is not None])
def test_a_caught_exception_spoils_the_proof(compute):
    def statement(solver):
        x = solver.array(1)
        return or_true(lambda: compute(x))
    assert prove(statement).verdict in ("unknown", "refuted")


def test_a_caught_refusal_is_raised_again():
    with pytest.raises(Unsupported, match="caught this refusal.*atan"):
        prove(lambda solver: or_true(lambda: solver.tensor().atan() > 9))


def test_an_exception_that_every_run_catches_does_no_harm():
    assert prove(lambda solver: [or_true(lambda: {}["key"]), solver.tensor().abs() >= 0])


def test_a_precondition_cannot_be_survived():
    def statement(solver):
        x = solver.tensor()
        try:
            solver.assume(x != NEEDLE)
        except BaseException:
            pass
        return x != NEEDLE
    assert "precondition is not met" in prove(statement).reason


def test_each_run_starts_from_the_same_tensors():
    steps, position = torch.zeros(()), torch.tensor(0)

    def statement(solver):
        x = solver.tensor()
        return x + steps.add_(1) + position.add_(1) == x + 2
    assert prove(statement) and steps == position == 0


def test_other_state_is_found():
    runs = []

    def statement(solver):
        runs.append(None)
        return solver.tensor().abs() + len(runs) > 0
    assert "keeps state" in prove(statement).reason


def test_a_cache_is_allowed_unless_it_was_rounded():
    third = functools.cache(lambda: torch.ones(()) / 3)
    assert prove(lambda solver: (x := solver.tensor()) * third() * 3 == x)
    third.cache_clear()
    with using("F_1"):
        third()
    with pytest.raises(Unsupported, match="cache"):
        prove(lambda _: third() == 0.5)


@pytest.mark.parametrize("arithmetic", ["F_1", "bfloat16"])
def test_a_cached_comparison_was_rounded_too(arithmetic):
    has_grown, places = functools.cache(lambda: ~(torch.ones(()) + 2**-10 == 1)), functools.cache(torch.arange)
    with using(arithmetic):
        assert not has_grown() and places(2).sum() == 1
    assert prove(lambda _: places(2).sum() == 1)
    with pytest.raises(Unsupported, match="cache"):
        prove(lambda _: ~has_grown())


def test_numpys_uninitialised_memory_has_no_value():
    assert "NaN" in prove(lambda solver: np.empty(1) * solver.array(1) * 0 == 0).reason


GENERATOR = np.random.default_rng(0)


@pytest.mark.parametrize("statement", [
    lambda _: random.random() < 2, lambda _: np.random.rand() < 2, lambda _: GENERATOR.random() < 2,
    lambda _: np.random.default_rng().random() < 2, lambda _: random.Random().random() < 2,
    lambda _: torch.randperm(2) < 2, lambda _: torch.nn.Dropout()(torch.ones(1)) < 3])
def test_random_numbers_are_refused(statement):
    with pytest.raises(Unsupported, match="random numbers"):
        prove(statement)


def test_a_generator_with_a_seed_of_its_own_gives_constants():
    assert prove(lambda solver: solver.tensor().abs() + np.random.default_rng(1).random() > 0.5)


@pytest.mark.parametrize("take", [lambda solver: solver.array(1), lambda solver: solver.array(1)[0],
                                  lambda solver: solver.tensor()])
def test_a_concrete_run_must_compare_what_the_proof_does(take):
    def statement(solver):
        is_symbolic = isinstance(solver.array(1)[0] > 0, Formula)
        return abs(take(solver)) + (1 if is_symbolic else 2) > 0
    assert "where the proof's formula gives" in prove(statement).reason


@pytest.mark.parametrize("expected", [1, 2])
def test_ordinary_pytorch_finds_a_fault_in_our_reading(monkeypatch, expected):
    monkeypatch.setitem(pointwise.POINTWISE, "cosh", lambda x: x * 0 + 2)
    answer = prove(lambda solver: (0 * solver.tensor()).cosh() == expected)
    assert answer.verdict == "unknown" and "cosh gives 2, but 1 in ordinary PyTorch" in answer.reason


def test_another_path_in_ordinary_pytorch_is_a_doubt():
    def statement(solver):
        x = solver.tensor()
        if type(x + 1) is torch.Tensor:
            return x.neg() > 0
        return x.abs() >= 0
    assert "ordinary PyTorch comes to neg" in prove(statement).reason


def test_a_write_through_a_view_at_an_unknown_index_counts():
    def counts(solver):
        tokens, table = solver.tokens(3, symbols=40), torch.zeros(40, 3)
        for position, token in enumerate(tokens):
            table[token][position] += 1
        return table.sum(1)[37] < 3
    assert prove(counts).counterexample[0].tolist() == [37] * 3


@pytest.mark.parametrize("statement", [
    lambda x: x[None][x[None] == NEEDLE].numel() == 0, lambda x: x.masked_select(x == NEEDLE).sum() == 0,
    lambda x: float(x * 0 + Real(1, 3)) != Fraction(1, 3)])
def test_what_would_lose_an_unknown_or_a_digit_is_refused(statement):
    with pytest.raises(Unsupported):
        prove(lambda solver: statement(solver.tensor()))


@pytest.mark.parametrize("statement", [
    lambda s: (x := s.tensor()) * (torch.ones(()) / 3).item() * 3 == x,
    lambda s: torch.tensor(2) == Fraction(2), lambda s: torch.zeros(()) == Real(0),
    lambda s: s.tokens(2, symbols=2) * 0 + 1 == [1, 1],
    lambda s: (counts := (s.array(1, 2) > 0).sum(1))[0] / 3 * 3 == counts.sum(),
    lambda s: np.maximum(np.asarray(0 * s.array(2)), 1)[0] / 3 == Real(1, 3),
    lambda s: np.maximum(np.array([s.array(1)[0], 0]), 0) >= 0,
    lambda s: np.clip(s.array(2), 0, 1) <= 1,
    lambda s: ((x := s.array(2) > 0)[:1] + x[1:]) == (x[:1] | x[1:]),
    lambda s: (x := s.tokens(2, symbols=2).float()) @ torch.tensor([0, -1e9]).softmax(0) > x[0] - 0.01])
def test_true_statements_in_mixed_kinds_of_numbers_are_proved(statement):
    answer = prove(statement, "real")
    assert answer, answer
