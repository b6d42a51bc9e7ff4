"""Where two arithmetics part."""

import pytest
import torch

from lemmacheck import Real, Undefined, Unsupported, first_difference


def looks_up(n):
    j = torch.arange(1, n + 1) / 3
    scores = 2 * j[-2] * j - j * j
    return scores.argmax()


def test_names_the_operation_the_line_and_both_values():
    difference = first_difference(lambda: looks_up(4), "exact", "F_3")
    assert (difference.operation, difference.index, difference.values) == ("div", (0,), (Real(1, 3), Real(3, 8)))
    assert str(difference).splitlines() == [
        f"{__file__}:10: div, at [0]", "    j = torch.arange(1, n + 1) / 3", "     exact: 1/3", "       F_3: 3/8"]


def test_a_tolerance_passes_over_roundings_but_not_over_an_index():
    assert first_difference(lambda: looks_up(4), "real", "bfloat16", tolerance=100) is None
    difference = first_difference(lambda: looks_up(40), "real", "bfloat16", tolerance=100)
    assert (difference.operation, difference.line, difference.values[0]) == ("argmax", 12, 38)


def test_an_overflow_is_a_difference():
    difference = first_difference(lambda: torch.tensor(300.0) * 300, "exact", "float16")
    assert difference.values[0] == 90000 and "overflows float16" in difference.values[1]
    with pytest.raises(Undefined, match="either arithmetic"):
        first_difference(lambda: torch.ones(()) / 0, "exact", "float16")


def test_a_constant_that_is_rounded_is_a_difference():
    difference = first_difference(lambda: torch.tensor([1, 257.0]), "exact", "bfloat16")
    assert (difference.operation, difference.index, difference.values) == ("tensor", (1,), (257, 256))


def test_a_copy_that_rounds_is_a_difference():
    earlier = torch.tensor([1, 257.0])
    assert first_difference(lambda: torch.zeros(2).copy_(earlier), "exact", "bfloat16").operation == "copy_"
    with pytest.raises(ValueError, match="nothing to compare"):
        first_difference(lambda: 1 / 3, "exact", "bfloat16")


def test_another_branch_is_a_difference():
    def branching():
        x = torch.ones(()) / 3
        return x.exp() if x.item() == 1 / 3 else x.sin()
    assert first_difference(branching, "real", "float16", tolerance=1).values[1].startswith("sin on line")


def test_both_runs_draw_the_same_numbers():
    assert first_difference(lambda: torch.randn(9).relu(), "exact", "float32") is None


def test_the_first_decision_that_differs_is_reported_too():
    difference = first_difference(lambda: looks_up(40), "real", torch.bfloat16)
    assert (difference.operation, difference.decision.operation, difference.decision.values[0]) == ("div", "argmax", 38)
    assert "The first comparison, index or branch that differs" in str(difference)
    assert first_difference(lambda: looks_up(4), "real", "bfloat16").decision is None


def test_a_relative_tolerance_grows_with_the_numbers():
    def large():
        return torch.tensor(2.0**20) / 3
    assert first_difference(large, "exact", "bfloat16", relative_tolerance=2**-8) is None
    assert first_difference(large, "exact", "bfloat16", relative_tolerance=2**-12, tolerance=1).operation == "div"


def test_an_earlier_tensor_on_the_left_takes_the_same_path():
    earlier = torch.ones(2, 2)
    assert first_difference(lambda: earlier < earlier @ (earlier - torch.eye(2)), "exact", "float16") is None


def test_both_runs_start_from_the_same_state():
    count, cache = torch.zeros(()), {}
    assert first_difference(lambda: count.add_(1) * 2, "exact", "float32") is None and count == 0
    with pytest.raises(Unsupported, match="cache"):
        first_difference(lambda: cache.setdefault("third", torch.ones(()) / 3) + 1, "exact", "F_2")
