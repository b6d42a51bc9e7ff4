"""Compares the narrow floats with PyTorch's, bit for bit. It needs build/ with the target encode."""

import functools
import json
import random
import statistics
import subprocess
import unittest
from pathlib import Path

import torch
from torch.overrides import TorchFunctionMode

from saved_model import SavedModel, number

ENCODE = Path(__file__).resolve().parents[2] / "build/ctest/encode"
WIDTH, HEAD, UNITS, SYMBOLS = 16, 8, 32, 16
MODELS = 16
ARCHITECTURES = {
    "no norm": {},
    "layer norm before": {"norm": "layer"},
    "layer norm after": {"norm": "layer", "site": "after"},
    "RMS norm": {"norm": "rms"},
    "GELU": {"norm": "layer", "activation": "gelu"},
    "step": {"activation": "step"},
    "causal": {"norm": "layer", "mask": "causal"},
    "rotary": {"norm": "rms", "mask": "causal", "rotary": ["1", "1/10", "1/100", "1/1000"]},
    "hard attention": {"rule": "average_hard"},
}


def random_model(dtype, length, norm=None, site="before", activation="relu", mask="none", rule="softmax", rotary=None):
    def vector(size, scale=0.25, mean=0.0):
        return ["%d/%d" % x.as_integer_ratio() for x in (mean + scale * torch.randn(size)).to(dtype).tolist()]

    def matrix(rows, columns, scale=None):
        entries = [[i, j, x] for i in range(rows) for j, x in enumerate(vector(columns, scale or columns**-0.5))]
        return {"rows": rows, "columns": columns, "entries": entries}

    def norms(*keys):
        return {key: {"kind": norm, "epsilon": "1/100000", "gain": vector(WIDTH, mean=1.0)}
                | ({"bias": vector(WIDTH)} if norm == "layer" else {}) for key in keys if norm}

    heads = [{name[0]: matrix(HEAD, WIDTH) for name in ("query", "key", "value")}
             | {name + "_bias": vector(HEAD) for name in ("query", "key", "value")}
             | {"o": matrix(WIDTH, HEAD), "rule": rule, "mask": mask, "temperature": f"{HEAD} sqrt"}
             | ({"rotary": rotary} if rotary else {}) for _ in range(2)]
    network = {"w1": matrix(UNITS, WIDTH), "bias": vector(UNITS), "activation": activation,
               "w2": matrix(WIDTH, UNITS), "output_bias": vector(WIDTH)}
    layer = {"heads": heads, "attention_bias": vector(WIDTH), "feed_forward": network}
    return {"layout": [{"name": "x", "size": WIDTH}], "word_embedding": matrix(SYMBOLS, WIDTH, 1.0),
            "positional": {"first": 0, "size": WIDTH, "rows": [vector(WIDTH) for _ in range(length)]},
            "layers": [layer | norms(site + "_attention", site + "_feed_forward")],
            "output": matrix(SYMBOLS, WIDTH), "output_bias": vector(SYMBOLS)} | norms("before_output")


class InFloat64(TorchFunctionMode):
    """PyTorch works in float32 inside an operation. This makes it work in float64, as we do."""

    def __torch_function__(self, function, types, args=(), kwargs=None):
        def wide(x):
            return x.double() if torch.is_tensor(x) else x

        kwargs = kwargs or {}
        if function.__name__ not in ("linear", "matmul", "div", "softmax", "layer_norm", "rms_norm", "gelu"):
            return function(*args, **kwargs)
        result = function(*map(wide, args), **{key: wide(x) for key, x in kwargs.items()})
        return torch.from_numpy(result.numpy().astype("float16"))  # PyTorch would round to float32 first


@functools.cache
def runs(name, title):
    """Some random one-layer models, each with its tokens and our logits."""
    random.seed(title)
    torch.manual_seed(random.getrandbits(32))
    words = [random.choices(range(SYMBOLS), k=random.randint(16, 64)) for _ in range(MODELS)]
    models = [random_model(getattr(torch, name), len(word), **ARCHITECTURES[title]) for word in words]
    cases = [json.dumps({"model": model, "tokens": word, "arithmetic": name}) for model, word in zip(models, words)]
    lines = subprocess.check_output(ENCODE, input="\n".join(cases), text=True).splitlines()
    return [(SavedModel(model, getattr(torch, name)), word,
             torch.tensor([list(map(number, row)) for row in json.loads(line)], dtype=torch.float64))
            for model, word, line in zip(models, words, lines, strict=True)]


def share_of_same_bits(name, title):
    return torch.cat([model.logits(word) == ours for model, word, ours in runs(name, title)]).double().mean().item()


class AgainstPyTorchsFloats(unittest.TestCase):
    def expect_same_bits(self, name, least_share):
        shares = {title: share_of_same_bits(name, title) for title in ARCHITECTURES}
        print(f"\n{name}: {statistics.mean(shares.values()):.2%} of the logits have the same bits")
        print(", ".join(f"{title} {share:.1%}" for title, share in shares.items()))
        self.assertGreaterEqual(statistics.mean(shares.values()), least_share)

    def test_bfloat16(self):
        self.expect_same_bits("bfloat16", 0.99)

    def test_float16(self):
        self.expect_same_bits("float16", 0.97)

    def test_float16_differs_only_by_the_width_inside_an_operation(self):
        for title in ARCHITECTURES.keys() - {"rotary"}:  # which is written in float32
            with self.subTest(title), InFloat64():
                self.assertEqual(share_of_same_bits("float16", title), 1)

    def test_float32(self):
        error = max(((ours - model.logits(word)).abs().max() / ours.abs().max()).item()
                    for title in ARCHITECTURES for model, word, ours in runs("float32", title))
        print(f"\nfloat32: within {error:.1e} of the largest logit")
        self.assertLessEqual(error, 1e-6)
