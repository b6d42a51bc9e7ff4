"""Public models from the package `transformers`, as they are written."""

import copy

import numpy as np
import pytest
import torch
import transformers

from lemmacheck import first_difference, prove, using, values

TOKENS = torch.tensor([[0, 3, 7, 2, 9], [4, 4, 1, 8, 5]])
IS_SEEN = torch.tensor([[0, 1, 1, 1, 1], [1, 1, 1, 1, 1]])
SHARED = {"vocab_size": 11, "bos_token_id": 1, "eos_token_id": 10, "pad_token_id": 0, "initializer_range": 0.5}
CONFIGS = {
    "GPT-2": lambda: transformers.GPT2Config(n_positions=16, n_embd=8, n_layer=2, n_head=2, **SHARED),
    "Llama": lambda: transformers.LlamaConfig(hidden_size=8, intermediate_size=12, num_hidden_layers=2,
                                              num_attention_heads=2, num_key_value_heads=1, **SHARED)}


@pytest.fixture(params=[(name, attention) for name in CONFIGS for attention in ("sdpa", "eager")], ids="-".join)
def model(request):
    name, attention = request.param
    torch.manual_seed(0)
    return transformers.AutoModelForCausalLM.from_config(CONFIGS[name](), attn_implementation=attention).eval()


def test_logits_and_loss_in_the_reals(model):
    expected = model(TOKENS, labels=TOKENS)
    with using("real"):
        actual = model(TOKENS, labels=TOKENS)
    np.testing.assert_allclose(values(actual.logits).astype(float), expected.logits.detach(), atol=1e-4)
    assert float(actual.loss) == pytest.approx(expected.loss.item(), abs=1e-4)


def test_a_statement_is_checked_against_ordinary_pytorch(model):
    assert prove(lambda _: model(TOKENS[:1]).logits.abs() < 100, "real")
    assert prove(lambda _: model(TOKENS[:1]).logits > 0, "real").verdict == "refuted"


def test_generation_with_padding_and_a_cache(model):
    def generated():
        return model.generate(TOKENS, attention_mask=IS_SEEN, max_new_tokens=3, do_sample=False).tolist()

    expected = generated()
    with using("real"):
        assert generated() == expected


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_floats_give_pytorchs_bits(model, dtype):
    with torch.no_grad():
        expected = copy.deepcopy(model).to(dtype)(TOKENS, attention_mask=IS_SEEN).logits
        with using(dtype):
            actual = model(TOKENS, attention_mask=IS_SEEN).logits
    assert actual.dtype == dtype and torch.equal(actual, expected)


def test_first_difference_passes_over_the_roundings_of_float32(model):
    assert first_difference(lambda: model(TOKENS), "real", "float32", tolerance=1e-3, relative_tolerance=1e-6) is None
    assert "transformers" in first_difference(lambda: model(TOKENS), "real", "bfloat16", tolerance=1e-3).file
