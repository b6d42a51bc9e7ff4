"""Whole models, against the C++ pass on the same weights. It needs build/ with the target encode."""

import json
import math
import subprocess
from fractions import Fraction
from pathlib import Path

import pytest
import torch
import torch.nn.functional as F
from torch import nn

import lemmacheck

ENCODE = Path(__file__).resolve().parents[2] / "build/ctest/encode"
WIDTH, HEADS, UNITS, SYMBOLS, LENGTH = 8, 2, 6, 5, 7
SIZE = WIDTH // HEADS


def vector(x):
    return [str(Fraction(weight)) for weight in x.tolist()]


def matrix(w):
    entries = [[i, j, weight] for i, row in enumerate(w) for j, weight in enumerate(vector(row)) if weight != "0"]
    return {"rows": w.shape[0], "columns": w.shape[1], "entries": entries}


class Block(nn.Module):
    def __init__(self, norm, activation, rule):
        super().__init__()
        self.norm, self.activation, self.rule = norm, activation, rule
        self.norms = nn.ModuleList({"layer": nn.LayerNorm, "rms": nn.RMSNorm, None: nn.Identity}[norm](WIDTH, eps=2**-4)
                                   for _ in range(2))
        self.projections = nn.ModuleList(nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.up, self.down = nn.Linear(WIDTH, UNITS), nn.Linear(UNITS, WIDTH)

    def forward(self, x):
        q, k, v = (each(self.norms[0](x)).view(-1, HEADS, SIZE).transpose(0, 1) for each in self.projections[:3])
        if self.rule == "softmax":
            attended = F.scaled_dot_product_attention(q, k, v, is_causal=True)
        else:
            scores = (q @ k.mT / math.sqrt(SIZE)).masked_fill(torch.ones(LENGTH, LENGTH).triu(1) == 1, -math.inf)
            is_best = (scores == scores.amax(-1, keepdim=True)).float()
            attended = is_best / is_best.sum(-1, keepdim=True) @ v
        x = x + self.projections[3](attended.transpose(0, 1).flatten(1))
        return x + self.down(getattr(F, self.activation)(self.up(self.norms[1](x))))

    def saved(self):
        heads = [{"rule": self.rule, "mask": "causal", "temperature": "2"}
                 | {"o": matrix(self.projections[3].weight[:, rows])}
                 | {name[0]: matrix(each.weight[rows]) for name, each in named}
                 | {name + "_bias": vector(each.bias[rows]) for name, each in named}
                 for rows in (slice(h * SIZE, (h + 1) * SIZE) for h in range(HEADS))
                 for named in [list(zip(("query", "key", "value"), self.projections))]]
        norms = {site: {"kind": self.norm, "epsilon": "1/16", "gain": vector(each.weight)}
                 | ({"bias": vector(each.bias)} if self.norm == "layer" else {})
                 for site, each in zip(("before_attention", "before_feed_forward"), self.norms) if self.norm}
        network = {"w1": matrix(self.up.weight), "bias": vector(self.up.bias), "activation": self.activation,
                   "w2": matrix(self.down.weight), "output_bias": vector(self.down.bias)}
        return {"heads": heads, "attention_bias": vector(self.projections[3].bias), "feed_forward": network} | norms


class Model(nn.Module):
    def __init__(self, *choices):
        super().__init__()
        self.words, self.positions = nn.Embedding(SYMBOLS, WIDTH), nn.Parameter(torch.empty(LENGTH, WIDTH))
        self.blocks = nn.Sequential(Block(*choices), Block(*choices))
        self.output = nn.Linear(WIDTH, SYMBOLS)
        for parameter in self.parameters():
            nn.init.normal_(parameter, std=0.5)

    def forward(self, tokens):
        return self.output(self.blocks(self.words(tokens) + self.positions))

    def saved(self):
        return {"layout": [{"name": "x", "size": WIDTH}], "word_embedding": matrix(self.words.weight),
                "positional": {"first": 0, "size": WIDTH, "rows": list(map(vector, self.positions))},
                "layers": [block.saved() for block in self.blocks],
                "output": matrix(self.output.weight), "output_bias": vector(self.output.bias)}


HARD = (None, "relu", "average_hard")


@pytest.mark.parametrize("arithmetic, choices", [("exact", HARD)] + [
    (arithmetic, choices) for arithmetic in ["real", "F_6", "F_40"]
    for choices in [HARD, ("layer", "gelu", "softmax"), ("rms", "relu", "softmax")]])
def test_gives_the_logits_of_the_cpp_pass(arithmetic, choices):
    torch.manual_seed(2)
    model, tokens = Model(*choices), torch.randint(SYMBOLS, (LENGTH,))
    case = {"model": model.saved(), "tokens": tokens.tolist(), "arithmetic": arithmetic}
    expected = json.loads(subprocess.check_output(ENCODE, input=json.dumps(case), text=True))
    with lemmacheck.using(arithmetic):
        logits = model(tokens)
    errors = lemmacheck.values(logits) - [list(map(Fraction, row)) for row in expected]
    assert (abs(errors) <= (Fraction(1, 2**150) if arithmetic == "real" else 0)).all()
