"""A block of floats gives the bits of `model.to(dtype)`."""

import copy
import gc
import math
import weakref

import pytest
import torch
import torch.nn.functional as F
from torch import nn

from lemmacheck import Undefined, first_difference, using, values

DTYPES = [torch.bfloat16, torch.float16, torch.float32, torch.float64]


class LlamaLayer(nn.Module):
    """Its norm and its rotary angles are in float32, whatever its weights are."""

    def __init__(self):
        super().__init__()
        self.gain = nn.Parameter(torch.rand(16))
        self.qkv, self.gate, self.up = nn.Linear(16, 48), nn.Linear(16, 16), nn.Linear(16, 16)
        self.register_buffer("bias", torch.randn(16))
        self.frequencies = 100 ** -(torch.arange(8) / 8)  # no buffer, so `to` leaves it alone

    def norm(self, x):
        wide = x.float()
        return self.gain * (wide * torch.rsqrt(wide.pow(2).mean(-1, keepdim=True) + 1e-6)).to(x.dtype)

    def forward(self, x):
        angles = torch.outer(torch.arange(x.shape[1]) / 3, self.frequencies)
        q, k, v = self.qkv(self.norm(x)).unflatten(-1, (3, 2, 8)).permute(2, 0, 3, 1, 4)
        q, k = (y * angles.cos().to(y.dtype) + y.roll(4, -1) * angles.sin().to(y.dtype) for y in (q, k))
        x = x + F.scaled_dot_product_attention(q, k, v, is_causal=True).transpose(1, 2).flatten(2) + self.bias
        return x + 0.1 * F.silu(self.gate(self.norm(x))) * self.up(self.norm(x))


def encoder():
    return nn.TransformerEncoder(nn.TransformerEncoderLayer(16, 2, 32, batch_first=True), 2)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("mode", [torch.enable_grad, torch.no_grad, torch.inference_mode])
@pytest.mark.parametrize("build", [LlamaLayer, encoder])
def test_a_model_gives_pytorchs_bits(build, mode, dtype):
    torch.manual_seed(0)
    model, x = build().eval(), torch.randn(2, 7, 16)
    with mode():
        expected = copy.deepcopy(model).to(dtype)(x.to(dtype))
        with using(dtype):
            actual = model(x)
    assert actual.dtype == dtype and torch.equal(actual, expected)
    assert {parameter.dtype for parameter in model.parameters()} == {torch.float32}


@pytest.mark.parametrize("dtype", DTYPES)
def test_attention_gives_pytorchs_bits(dtype):
    q, k, v = 150 * torch.randn(3, 1, 2, 5, 16)
    expected = F.scaled_dot_product_attention(q.to(dtype), k.to(dtype), v.to(dtype))
    with using(dtype):
        assert torch.equal(F.scaled_dot_product_attention(q, k, v), expected)


def test_dtypes_tell_the_truth_and_casts_count():
    weight = torch.ones(1)
    with using("float16"):
        assert weight.dtype == torch.zeros(1).dtype == torch.float16 and torch.finfo(weight.dtype).max == 65504
        wide = (300 * weight).float() ** 2
        assert wide.dtype == torch.float32 and wide.item() == 90000


def test_an_overflow_that_a_cast_avoids_is_no_difference():
    x = torch.tensor([300.0])
    assert first_difference(lambda: x.float().square().sqrt(), "real", "float16") is None


@pytest.mark.parametrize("cause, compute", [
    ("NaN", lambda: torch.zeros(1) / 0), ("NaN", lambda: torch.full((1,), -math.inf).softmax(0)),
    ("overflows", lambda: torch.full((1,), 6e4).mul_(2)), ("overflows", lambda: (torch.ones(1).float() * 1e5).half()),
    ("overflows", lambda: torch.tensor([6e4, -math.inf]) * 2),
    ("overflows", lambda: torch.tensor([[6e4, 6e4], [0, -math.inf]]).sum(1))])
def test_no_nan_or_infinity_comes_from_finite_numbers(cause, compute):
    with using("float16"), pytest.raises(Undefined, match=cause):
        compute()


def test_a_mask_is_no_overflow():
    with using("float16"):
        scores = torch.ones(2, 2).masked_fill(torch.eye(2) == 0, -math.inf)
        assert (scores + 1).cumsum(0).T.contiguous().isinf().sum() == 3
        assert scores.softmax(1).tolist() == [[1, 0], [0, 1]]


def test_a_write_reaches_an_earlier_tensor():
    cache = torch.zeros(2)
    with using("bfloat16"):
        cache[0] = 257
    assert cache.dtype == torch.float32 and list(values(cache)) == [256, 0]


def test_an_intermediate_tensor_is_freed_at_once():
    gc.disable()
    try:
        with using("float32"):
            scores = torch.ones(4, 4) / 2
            watched = weakref.ref(scores)
            scores = scores.softmax(-1)
            assert watched() is None
    finally:
        gc.enable()
