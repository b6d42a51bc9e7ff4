"""Compares the reference pass with PyTorch on random models. It needs build/ with the target encode."""

import json
import math
import random
import struct
import subprocess
import tempfile
import unittest
from collections import Counter
from fractions import Fraction
from pathlib import Path

import torch
import torch.nn.functional as F

BUILD = Path(__file__).resolve().parents[2] / "build"

SEES = {"none": lambda i, j: True, "causal": lambda i, j: j <= i, "strictly_causal": lambda i, j: j < i,
        "anticausal": lambda i, j: j >= i, "strictly_anticausal": lambda i, j: j > i}
ACTIVATIONS = {"relu": F.relu, "gelu": F.gelu, "step": lambda z: torch.heaviside(z, torch.ones(1))}


def weights(*shape):
    return torch.randint(-8, 9, shape) / 8


def exact(tensor):
    return [str(Fraction(x)) for x in tensor.tolist()]


def matrix(tensor):
    entries = [[i, j, x] for i, row in enumerate(tensor) for j, x in enumerate(exact(row))]
    return {"rows": tensor.shape[0], "columns": tensor.shape[1], "entries": entries}


class RandomModel:
    """Draws each part, notes it as a saved case has it, and applies it to x at once."""

    def __init__(self, seen):
        self.seen = seen
        self.width = random.randint(3, 5)

    def choose(self, what, choices):
        choice = random.choice(choices)
        self.seen[what, choice] += 1
        return choice

    def bias(self, part, key, x):
        if not self.choose(key, [True, False]):
            return x
        bias = weights(x.shape[1])
        part[key] = exact(bias)
        return x + bias

    def linear(self, part, key, x, outputs):
        w = weights(outputs, x.shape[1])
        part[key] = matrix(w)
        return F.linear(x, w)

    def norm(self, part, key, x):
        kind = self.choose(key, [None, None, "layer", "rms", "euclidean"])
        if not kind:
            return x
        eps = self.choose("epsilon", [0, 2**-10, 0.5]) if x.std(1).min() > 0.05 else 0.5
        norm = part[key] = {"kind": kind}
        pieces = [x]
        if key.startswith("before") and self.choose("projections", [True, False]):
            projections = [weights(3, self.width) for _ in range(2)]
            norm["projections"] = [matrix(p) for p in projections]
            pieces, eps = [F.linear(x, p) for p in projections], eps or 0.25
        norm["epsilon"] = str(Fraction(eps))
        total = {"rms": torch.mean, "euclidean": torch.sum}.get(kind)
        x = torch.cat([y * torch.rsqrt(total(y * y, 1, keepdim=True) + eps) if total
                       else F.layer_norm(y, y.shape[1:], eps=eps) for y in pieces], 1)
        if self.choose("gain", [True, False]):
            gain = weights(x.shape[1])
            norm["gain"], x = exact(gain), x * gain
        return self.bias(norm, "bias", x)

    def head(self, head, x, rules):
        q, k, v = (self.bias(head, name + "_bias", self.linear(head, name[0], x, size))
                   for name, size in [("query", 4), ("key", 4), ("value", 2)])
        n = len(x)
        rule = head["rule"] = self.choose("rule", rules)
        if rule == "softmax" and self.choose("rotary", [True, False]):
            head["rotary"] = ["1", "1/100"]
            turn = torch.polar(torch.ones(n, 2), torch.outer(torch.arange(1.0, n + 1), torch.tensor([1, 0.01])))
            q, k = (torch.view_as_real(torch.view_as_complex(y.reshape(n, 2, 2)) * turn).flatten(1) for y in (q, k))
        head["temperature"], temperature = self.choose("temperature", [("1", 1), ("3 sqrt", math.sqrt(3))])
        scores = q @ k.T / temperature
        if self.choose("score bias", [True, False]):
            head["score_bias"] = {"results": ["j i - 4 /"]}
            scores = scores + (torch.arange(n) - torch.arange(n)[:, None]) / 4
        head["mask"] = self.choose("mask", list(SEES))
        head["window"] = self.choose("window", [0, 0, 1, 2])
        attention = torch.zeros(n, n)
        for i in range(n):
            visible = [j for j in range(n) if SEES[head["mask"]](i, j) and abs(i - j) < (head["window"] or n)]
            if visible and rule == "softmax":
                attention[i, visible] = F.softmax(scores[i, visible], 0)
            elif visible:
                best = [j for j in visible if scores[i, j] > scores[i, visible].max() - 1e-11]
                self.seen["tie", len(best) > 1] += 1
                best = {"average_hard": best, "leftmost_hard": best[:1], "rightmost_hard": best[-1:]}[rule]
                attention[i, best] = 1 / len(best)
        return self.linear(head, "o", attention @ v, self.width)

    def layer(self, layer, x, is_first):
        # Hard choices come only first, where a tie is between equal tokens and rounding cannot move it.
        rules = ["softmax"] + ["average_hard", "leftmost_hard", "rightmost_hard"] * is_first
        layer["heads"] = [{} for _ in range(random.randint(1, 2))]
        y = self.norm(layer, "before_attention", x)
        y = self.bias(layer, "attention_bias", sum(self.head(head, y, rules) for head in layer["heads"]))
        x = self.norm(layer, "after_attention", x + y)

        network = layer["feed_forward"] = {"activation": self.choose("activation", list(ACTIVATIONS))}
        bias = weights(4) + 2**-30  # so that no step is met at its edge
        network["bias"] = exact(bias)
        y = self.linear(network, "w1", self.norm(layer, "before_feed_forward", x), 4) + bias
        y = self.bias(network, "output_bias",
                      self.linear(network, "w2", ACTIVATIONS[network["activation"]](y), self.width))
        layer["feed_forward_residual"] = self.choose("residual", [True, False])
        return self.norm(layer, "after_feed_forward", x + y if layer["feed_forward_residual"] else y)

    def run(self, tokens):
        embedding, table = weights(3, self.width), weights(len(tokens), self.width)
        has_table = self.choose("table", [True, False])
        model = {"layout": [{"name": "x", "size": self.width}], "word_embedding": matrix(embedding),
                 "positional": {"first": 0, "size": self.width, "rows": [exact(row) for row in table] * has_table},
                 "layers": [{} for _ in range(random.randint(1, 2))]}
        x = embedding[tokens] + table * has_table
        for layer in model["layers"]:
            x = self.layer(layer, x, layer is model["layers"][0])
        x = self.linear(model, "output", self.norm(model, "before_output", x), 1)
        return model, self.bias(model, "output_bias", x)


def hooked_transformer(tensors, config, tokens):
    """HookedTransformer's function of its state, from PyTorch's own modules."""
    def norm(name, x):
        kind, eps = config["normalization_type"] or "", config.get("eps", 1e-5)
        if kind.startswith("RMS"):
            return x * torch.rsqrt(x.pow(2).mean(1, keepdim=True) + eps) * tensors.get(name + ".w", 1)
        return F.layer_norm(x, x.shape[1:], tensors.get(name + ".w"), tensors.get(name + ".b"), eps) if kind else x

    x = tensors["embed.W_E"][tokens] + tensors["pos_embed.W_pos"][:len(tokens)]
    for block in (f"blocks.{layer}." for layer in range(config["n_layers"])):
        y = norm(block + "ln1", x)
        q, k, v = (y @ tensors[f"{block}attn.W_{c}"] + tensors[f"{block}attn.b_{c}"][:, None] for c in "QKV")
        scores = q @ k.mT / (config.get("attn_scale", math.sqrt(q.shape[2])) if config["use_attn_scale"] else 1)
        if config["attention_dir"] == "causal":
            scores = scores.masked_fill(torch.ones_like(scores).triu(1) == 1, -math.inf)
        x = x + (scores.softmax(2) @ v @ tensors[block + "attn.W_O"]).sum(0) + tensors[block + "attn.b_O"]
        y = norm(block + "ln2", x) @ tensors[block + "mlp.W_in"] + tensors[block + "mlp.b_in"]
        x = x + ACTIVATIONS[config["act_fn"]](y) @ tensors[block + "mlp.W_out"] + tensors[block + "mlp.b_out"]
    return norm("ln_final", x) @ tensors["unembed.W_U"] + tensors["unembed.b_U"]


def hooked_shapes(c):
    d, heads, size, units = c["d_model"], c["n_heads"], c["d_head"], c["d_mlp"]
    of_block = {"attn.W_O": [heads, size, d], "attn.b_O": [d], "mlp.W_in": [d, units], "mlp.b_in": [units],
                "mlp.W_out": [units, d], "mlp.b_out": [d]}
    for part in "QKV":
        of_block |= {"attn.W_" + part: [heads, d, size], "attn.b_" + part: [heads, size]}
    of_norm = {"LN": "wb", "RMS": "w"}.get(c["normalization_type"], "")
    of_block |= {f"ln{i}.{part}": [d] for i in (1, 2) for part in of_norm}
    return ({"embed.W_E": [c["d_vocab"], d], "pos_embed.W_pos": [c["n_ctx"], d], "unembed.W_U": [d, c["d_vocab"]],
             "unembed.b_U": [c["d_vocab"]]} | {"ln_final." + part: [d] for part in of_norm}
            | {f"blocks.{i}.{name}": shape for i in range(c["n_layers"]) for name, shape in of_block.items()})


def save(path, tensors, dtype):
    header, data = {}, b""
    for name, tensor in tensors.items():
        stored = tensor.to(dtype).flatten().view(torch.uint8).numpy().tobytes()
        label = {torch.float64: "F64", torch.float32: "F32", torch.float16: "F16", torch.bfloat16: "BF16"}[dtype]
        header[name] = {"dtype": label, "shape": tensor.shape, "data_offsets": [len(data), len(data) + len(stored)]}
        data += stored
    text = json.dumps(header).encode()
    path.write_bytes(struct.pack("<Q", len(text)) + text + data)


def lemmacheck(*arguments):
    return subprocess.check_output([BUILD / "lemmacheck", *map(str, arguments)])


class AgainstPyTorch(unittest.TestCase):
    def setUp(self):
        torch.set_default_dtype(torch.float64)
        self.addCleanup(torch.set_default_dtype, torch.float32)
        random.seed(1)
        torch.manual_seed(1)
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def forward(self, tokens, arithmetic, config):
        (self.folder / "config").write_text(json.dumps(config))
        result = json.loads(lemmacheck("forward", self.folder / "w", "--config", self.folder / "config", "--json",
                                       "--input", ",".join(map(str, tokens)), "--arithmetic", arithmetic))
        return torch.tensor([[float(Fraction(x)) for x in row] for row in result["logits"]])

    def test_every_choice_of_architecture(self):
        seen, cases, expected = Counter(), [], []
        for i in range(300):
            tokens = random.choices(range(3), k=random.randint(1, 5))
            model, logits = RandomModel(seen).run(tokens)
            arithmetic = "real" if i % 3 == 0 and len(model["layers"]) == 1 else "float64"
            cases.append(json.dumps({"model": model, "tokens": tokens, "arithmetic": arithmetic}))
            expected.append(logits)
        lines = subprocess.check_output(BUILD / "ctest/encode", input="\n".join(cases), text=True).splitlines()
        for case, line, logits in zip(cases, lines, expected, strict=True):
            ours = torch.tensor([[float(Fraction(x)) for x in row] for row in json.loads(line)])
            torch.testing.assert_close(ours, logits, rtol=1e-8, atol=1e-8, msg=case)
        self.assertGreaterEqual(min(seen.values()), 10, seen)

    def test_files_under_the_names_of_transformer_lens(self):
        for i in range(40):
            config = {"n_layers": 2, "d_model": 4, "n_ctx": 5, "d_head": 3, "n_heads": 2, "d_mlp": 5, "d_vocab": 3,
                      "normalization_type": [None, "LN", "LNPre", "RMS", "RMSPre"][i % 5],
                      "act_fn": random.choice(["relu", "gelu"]), "use_attn_scale": random.random() < 0.7,
                      "attention_dir": random.choice(["causal", "bidirectional"]),
                      **random.choice([{}, {"eps": 0.01, "attn_scale": 2.5}])}
            dtype = [torch.float64, torch.float32, torch.float16, torch.bfloat16][i % 4]
            tensors = {name: (torch.randn(shape) / 2).to(dtype).double()
                       for name, shape in hooked_shapes(config).items()}
            save(self.folder / "w", tensors, dtype)
            tokens = random.choices(range(3), k=4)
            for arithmetic, error in [("real", 1e-11), ("float64", 1e-11), ("float32", 1e-3)]:
                torch.testing.assert_close(self.forward(tokens, arithmetic, config),
                                           hooked_transformer(tensors, config, tokens), rtol=error, atol=error)

    def test_the_export_has_its_shapes_and_decodes_in_float32(self):
        adder = BUILD.parent / "examples/full_adder.bench"
        lemmacheck("export", adder, "-o", self.folder / "w", "--for", "transformer-lens")
        stored = (self.folder / "w").read_bytes()
        end = 8 + struct.unpack("<Q", stored[:8])[0]
        header = json.loads(stored[8:end])
        metadata = header.pop("__metadata__")
        config = json.loads(metadata["config"])
        self.assertEqual({name: entry["shape"] for name, entry in header.items()}, hooked_shapes(config))
        tensors = {name: torch.frombuffer(bytearray(stored[end:][slice(*entry["data_offsets"])]),
                                          dtype=torch.float32).reshape(entry["shape"])
                   for name, entry in header.items()}
        for bits in range(8):
            tokens = [bits >> 2, bits >> 1 & 1, bits & 1]
            for _ in range(int(metadata["steps"])):
                tokens.append(int(hooked_transformer(tensors, config, tokens)[-1].argmax()))
            self.assertEqual(tokens[-2] + 2 * tokens[-1], bits.bit_count())
