"""Each operation, against PyTorch's own in float64."""

import math
from contextlib import nullcontext

import pytest
import torch
import torch.nn.functional as F
from torch import nn

import lemmacheck

torch.manual_seed(0)
X, Y = torch.randn(2, 3, 4, dtype=torch.float64)
Q, K, V = torch.randn(3, 2, 4, 3, 4, dtype=torch.float64)
ROW, POSITIVE, STEPS = Y[0], X.abs() + 0.25, (4 * X).round() / 2
INDEX = torch.tensor([2, 0, 2])
MASK = torch.ones(3, 3, dtype=torch.bool).triu(1)
HIDDEN = torch.zeros(3, 3, dtype=torch.float64).masked_fill(MASK, -math.inf)
ATTENTION = nn.MultiheadAttention(4, 2, dtype=torch.float64).eval()
ENCODER = nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 6, batch_first=True, dtype=torch.float64), 2).eval()
DECODER = nn.TransformerDecoderLayer(4, 2, 6, activation="gelu", norm_first=True, dtype=torch.float64).eval()
SPARSE = torch.sparse_coo_tensor([[0, 2], [1, 3]], ROW[:2], (3, 4), check_invariants=True)


def written():
    x = X.clone()
    row = x[1]
    x.T[2] += 1
    row.mul_(ROW).clamp_(max=0.5)
    x[0, 1:3], x[INDEX[:2], 0] = 0.1, ROW[:2]
    x[x < -1] = 0
    x.masked_fill_(x > 1, 7).diagonal().zero_()
    x.view(-1)[-1].fill_(3)
    torch.mm(HIDDEN.exp(), x.clone(), out=x)
    return x.transpose_(0, 1), row


def rotary():
    angles = torch.outer(torch.arange(3.0), 1 / 100 ** (torch.arange(0, 4, 2) / 4))
    turned = torch.view_as_complex(X.reshape(3, 2, 2)) * torch.polar(torch.ones_like(angles), angles)
    return torch.view_as_real(turned).flatten(1)


def drawn():
    torch.manual_seed(1)
    return nn.Linear(4, 2)(X), F.dropout(X, 0.5), torch.randn(2) + torch.rand_like(ROW[:2]), nn.Embedding(3, 2)(INDEX)


CASES = """
X + Y; X - ROW; 1 - X; torch.add(X, Y, alpha=2); X * 0.1; X / Y; 2 / X
-X; X // Y; X % Y; X.fmod(Y); INDEX / 3; X * MASK[:, :1]
X.div(Y, rounding_mode="trunc"); X.addcmul(Y, ROW, value=2); X.addcdiv(Y, ROW); X.lerp(Y, 0.3)
X ** 2; X ** -3; POSITIVE ** 0.5; POSITIVE ** Y; 2 ** X; (-1.0) ** INDEX; X.square(); POSITIVE.sqrt(); POSITIVE.rsqrt()
X.exp(); X.exp2(); X.expm1(); POSITIVE.log(); POSITIVE.log1p(); POSITIVE.log2(); POSITIVE.log10(); MASK.double().log()
X.sin(); X.cos(); X.tan(); X.erf(); X.abs(); STEPS.sign(); STEPS.sgn(); STEPS.floor(); STEPS.ceil(); STEPS.trunc()
STEPS.round(); X.round(decimals=1); X.frac(); STEPS.long()
STEPS.bool(); INDEX.double(); X[0, 0].item(); int(STEPS[0, 0] * 1)
X.relu(); F.leaky_relu(X, 0.2); F.elu(X); F.selu(X); X.tanh()
X.sigmoid(); F.silu(X); F.softplus(X, 2, 1); F.relu6(9 * X)
F.gelu(X); F.gelu(X, approximate="tanh"); F.glu(X); F.logsigmoid(X); F.threshold(X, 0.1, 5); STEPS.heaviside(ROW)
X.maximum(Y); torch.min(X, Y); torch.max(X, Y); X.clamp(-0.5, 0.5); X.clamp(min=0); X.clamp_min(Y); X.clamp_max(0)
torch.where(X > 0, X, 0.1); X.masked_fill(Y > 0, -math.inf); HIDDEN.nan_to_num(neginf=-2); HIDDEN * 2 + 1
STEPS == 0; STEPS != 0; STEPS < 0; STEPS <= 0; X > Y
STEPS >= 0; HIDDEN.isinf(); HIDDEN.isneginf(); HIDDEN.isposinf(); X.isnan()
STEPS.logical_and(X); STEPS.logical_or(0 * X); STEPS.logical_xor(X); STEPS.logical_not(); HIDDEN.isfinite()
X.equal(X + 0); X.equal(Y); X.allclose(X + 1e-9); X.allclose(Y, atol=0.1); STEPS.nonzero(); X.isclose(Y, atol=1)
X @ Y.T; Q @ K.mT; X @ ROW; ROW @ ROW; F.linear(Q, Y, X[:, 0]); torch.addmm(HIDDEN, X, Y.T, beta=2, alpha=0.5)
torch.baddbmm(HIDDEN, Q[0], K[0].mT); torch.addmv(X[:, 0], Y, ROW)
torch.einsum("bhid,bhjd->bji", Q, K); X[:, :0] @ Y[:0]
X.softmax(0); (X @ Y.T + HIDDEN).softmax(-1); X.log_softmax(1)
X.logsumexp(0); F.cross_entropy(X, INDEX, ignore_index=0)
F.cross_entropy(X, INDEX, reduction="none"); F.layer_norm(Q, (3, 4), X, Y)
F.layer_norm(X, (4,)); F.rms_norm(X, (4,), ROW)
F.normalize(X); X.norm(1); X.norm(math.inf, 1); X.sum()
Q.sum((0, 2), True); X.mean(0); X.var(1); X.std(1, correction=0)
X.cumsum(0); X.cumprod(1); X.prod(); X.prod(0); STEPS.max(); STEPS.max(1); STEPS.min(0, True); Q.amax((1, 3)); X.amin(0)
STEPS.argmax(); STEPS.argmin(1); HIDDEN.argmax(0); STEPS.any(0); STEPS.all(); STEPS.count_nonzero(1); X.sum(0)[0].sum(0)
STEPS.sort(stable=True, dim=0, descending=True); X.argsort(); X.topk(2); X.topk(1, 0, False)
F.scaled_dot_product_attention(Q, K, V, is_causal=True); F.scaled_dot_product_attention(X, Y, X, MASK, scale=2)
F.scaled_dot_product_attention(Q, K[:, :2], V[:, :2], HIDDEN, enable_gqa=True)
ATTENTION(X, X, X, attn_mask=MASK); ATTENTION(X, Y, Y, need_weights=False); DECODER(X, Y, HIDDEN); ENCODER(X[None])
ENCODER(Q[0, :3], src_key_padding_mask=MASK)[0, 0]; ENCODER(X, HIDDEN, is_causal=True)
torch.cat([X, Y.relu()], 1); torch.stack([ROW, ROW > 0]); X.flip(0)
X.roll(1, 1); X.repeat(2, 1); X.repeat_interleave(2, 0)
X.tril(); X.triu(1); ROW.diag(); X.diag(); torch.block_diag(X, Y); F.pad(X, (1, 2), value=0.3); F.pad(X, (0, 0, 1, -1))
X[INDEX]; X[INDEX, INDEX]; X[:, INDEX]; X[X > 0]; X.masked_select(X > 0); X.take(INDEX); X.index_select(1, INDEX)
X.gather(1, INDEX[:, None]); X.scatter(1, INDEX[:, None], 1.5)
X.scatter(1, INDEX[:, None], Y); X.index_fill(0, INDEX, 2)
X.index_copy(0, INDEX[:2], Y[:2]); X.masked_scatter(X > 0, Y)
X.select_scatter(ROW, 0, 1); X.slice_scatter(Y[:1], 0, 0, 1)
X.diagonal_scatter(ROW[:3]); F.embedding(INDEX, X, sparse=True); SPARSE.to_dense() + X
SPARSE @ Y.T; F.one_hot(INDEX).double() @ X
torch.sparse_coo_tensor([[1, 1], [0, 0]], [0.5, 0.1], (2, 2), check_invariants=True).to_dense()
(X + 1).T.reshape(2, 6).unsqueeze(0).expand(2, 2, 6).chunk(2, -1); (X + 1).unfold(1, 2, 1)
(X + 1).as_strided((2, 2), (1, 3), 2)
torch.zeros(2); torch.ones_like(X); torch.eye(2, 3); torch.full((2,), 0.1)
X.new_full((1,), 2); X.new_zeros(1); X.new_ones(1)
torch.zeros_like(X); torch.ones(1); torch.full_like(X, 3)
torch.arange(1, 2, 0.25); torch.linspace(0, 1, 4); torch.tensor([0.1, 2])
X.new_tensor([[X[0, 0] * 2, 1]]); torch.as_tensor([True])
torch._safe_softmax(HIDDEN[:, 1:], 1); torch.multinomial(torch.eye(3), 1)
X.trace(); F.mse_loss(X, Y); F.mse_loss(X, Y, reduction="none"); STEPS.cummax(1); torch.logspace(0, 1, 3); HIDDEN.sum(0)
X.scatter_add(0, INDEX[:, None], Y); X.index_add(0, INDEX, Y, alpha=2); X.index_put((INDEX,), ROW, accumulate=True)
HIDDEN.nan_to_num(); X.sum(dtype=torch.long); X[:0].prod(0); torch.full((2,), X[0, 0] + 0)
torch.view_as_real(torch.cat([torch.complex(X, Y)[INDEX] * 2, torch.exp(1j * X) - 1]) + Y[0])
written(); rotary(); drawn()
""".strip().replace("\n", "; ").split("; ")


@pytest.fixture(autouse=True)
def in_doubles():
    torch.set_default_dtype(torch.float64)
    yield
    torch.set_default_dtype(torch.float32)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("arithmetic, mode", [("real", nullcontext), ("float64", torch.inference_mode)])
def test_agrees_with_pytorch(case, arithmetic, mode):
    expected = eval(case)
    with lemmacheck.using(arithmetic), mode():
        actual = eval(case)
    for ours, theirs in zip(*(x if isinstance(x, tuple) else [x] for x in (actual, expected)), strict=True):
        if not torch.is_tensor(theirs):
            assert ours == theirs and type(ours) is type(theirs)
            continue
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
        assert ours.is_floating_point() or type(ours) is torch.Tensor
        ours = torch.tensor(lemmacheck.values(ours).astype(float))
        torch.testing.assert_close(ours, theirs.double(), rtol=1e-12, atol=1e-12)
