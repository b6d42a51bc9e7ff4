"""Views, writes, dtypes and errors in our arithmetics, against the same program in ordinary PyTorch."""

import copy
import math

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.attention.bias import causal_lower_right

from lemmacheck import Real, Undefined, using, values

# Each runs on a 3 × 4 matrix x and the index i = tensor(1), and its result is x and y.
PROGRAMS = """
x[i][2] = 9
x[i].mul_(2)
y = x[:, i]; x += 1
y = x.view(2, 3, 2)[i, :, torch.tensor([1, 0])]
y = x[i[None]]; y.zero_()
y = x.T.reshape(-1); y += 1
y = x.T.contiguous().T.view(-1)
y = x.float(); y += 1
y = x.double(); y += 1
x[1:] += x[:-1]
x[0].expand(2, 4).add_(1)
y = x.long(); y += x
y = (x > 3) + (x > 5)
y = (x > 3) - (x > 5)
y = (x[0] > 9).index_add(0, i.repeat(2), x[0, :2] >= 0)
y = x.half() @ x.T
y = torch.mul(x, 2, out=torch.empty(0))
y = torch.max(x, out=torch.empty(()))
y = torch.nonzero(x[0, 1], out=i.new_empty(0, 0))
y = x[0, 0].index_add(0, i[None] - 1, x[1, 1])
y = x.all(dim=[])
y = torch.linspace(x[1, 0] + 0.5, 1, 20, dtype=torch.long)
y = torch.zeros(2, 4, dtype=torch.cfloat).copy_(torch.rsub(x[0] * 1j, 1, alpha=2))
y = F.batch_norm(x, x[0], x[1], eps=1)
y = F.interpolate(x[None], 3)
y = x[3]
y = F.one_hot(i + 5, 3)
y = copy.deepcopy([x, x[1]]); y[1] += 1; y = y[0]
y = x.numpy(); x += 1; y = torch.tensor(y.tolist())
y = np.zeros(4, np.float32); torch.from_numpy(y).add_(x[1]); y = torch.tensor(y.tolist())
y = (x - 5) // math.inf
y = x.norm(-1, 1)[:1]
y = torch.tensor(bool(torch.complex(x[0, 0], x[0, 1])))
y = torch.view_as_real(torch.tensor([x[0, 1], 2j]) / torch.tensor(1 + 1j))
y = torch.cat(torch.native_layer_norm(x, [4], None, None, 2.75)[1:])
y = F.scaled_dot_product_attention(0 * x[None, None, :2], x[None, None], x[None, None], causal_lower_right(2, 3))
""".strip().splitlines()


def run(program):
    names = {"x": torch.arange(12.0).reshape(3, 4), "y": torch.zeros(()), "i": torch.tensor(1), "torch": torch,
             "F": F, "np": np, "copy": copy, "math": math, "causal_lower_right": causal_lower_right}
    try:
        exec(program, names)
    except (RuntimeError, IndexError) as error:
        return type(error)
    return [(names[name].dtype, values(names[name]).astype(float).round(5).tolist()) for name in "xy"]


@pytest.mark.parametrize("program", PROGRAMS)
def test_a_program_does_what_it_does_in_pytorch(program):
    expected = run(program)
    with using("real"):
        assert run(program) == expected


@pytest.mark.filterwarnings("ignore:.*degrees of freedom")
@pytest.mark.parametrize("compute", [
    lambda: torch.empty(2) + 1, lambda: torch.ones(1).resize_(2).sum(), lambda: torch.arange(3.0).std(correction=5),
    lambda: torch.tensor([2.0, -1.0]).multinomial(1)])
def test_what_pytorch_leaves_open_has_no_value(compute):
    with using("exact"), pytest.raises(Undefined):
        compute()


def test_an_earlier_tensor_of_a_subclass_is_a_tensor():
    earlier = [nn.Parameter(torch.ones(())), torch.ones(()).as_subclass(type("Named", (torch.Tensor,), {}))]
    with using("exact"):
        assert all(x.detach() / 3 == Real(1, 3) for x in earlier)


def test_an_earlier_tensor_on_the_left_is_rounded_once():
    earlier = torch.tensor(3.0)
    with using("F_2"):
        assert earlier / torch.tensor(3.0) == 1


@pytest.mark.parametrize("need_weights", [True, False])
@pytest.mark.parametrize("mask", [None, nn.Parameter(torch.zeros(2, 2))])
def test_multi_head_attention_has_the_exact_scale(need_weights, mask):
    attention = nn.MultiheadAttention(3, 1, bias=False).eval()
    attention.load_state_dict({"in_proj_weight": torch.eye(3).repeat(3, 1), "out_proj.weight": torch.eye(3)})
    with using("real"):
        x = torch.eye(2, 3)
        attended, _ = attention(x, x, x, attn_mask=mask, need_weights=need_weights)
        assert attended[0, 1] == 1 / (1 + Real(1, 3).sqrt().exp())


def test_composite_operations_bring_in_no_double():
    with using("real"):
        x = torch.eye(2, 3)
        assert F.cross_entropy(0 * x, torch.tensor([0, 2]), label_smoothing=0.1) == Real(3).log()
        assert F.dropout(torch.ones(99), 0.25).max() == Real(4, 3)
        assert torch.tensor([0.3j]).imag == torch.Tensor([0.3]) == 0.3
    assert F.scaled_dot_product_attention(x, x, x)[0, 1] == 1 / (1 + Real(1, 3).sqrt().exp())


@pytest.mark.parametrize("hidden", [-1e4, -1e9, torch.finfo(torch.float32).min])
def test_ties_behind_a_finite_mask_are_decided(hidden):
    with using("real"):
        weights = torch.full((4, 4), hidden).triu(1).softmax(-1)
        assert weights[0, 0] < 1 and weights[1, 0] < 0.5 and weights[1, 3] > 0 and (weights.sum(-1) == 1).all()
        assert (weights @ torch.eye(2)[[0, 1, 1, 1]]).argmax(-1).tolist() == [0, 1, 1, 1]
        assert (weights @ torch.eye(2)[[0, 1, 1, 0]]).argmax(-1).tolist() == [0, 0, 1, 0]
        assert (weights @ torch.tensor([1.0, 0, 1, 1])).round().tolist() == [1, 1, 1, 1]


def test_an_earlier_tensor_leaves_in_the_arithmetic():
    weight = torch.tensor([0.7])
    with using("F_1"):
        assert [weight.item()] == weight.tolist() == list(weight.numpy()) == [0.5]


def test_a_write_through_data_replaces_the_exact_numbers():
    weight = torch.zeros(1)
    with using("exact"):
        weight += 1 + Real(1, 2**70)
    weight.data.fill_(1)
    assert values(weight)[0] == 1


@pytest.mark.parametrize("arithmetic", ["F_1", "bfloat16"])
def test_casting_a_model_inside_a_block_does_not_round_it(arithmetic):
    model = nn.Linear(2, 2)
    expected = model.weight.tolist()
    with using(arithmetic):
        model.double()
    assert model.weight.tolist() == expected
