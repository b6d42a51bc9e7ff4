"""Runs a model, as a case saves it, in one of PyTorch's own floats and with its usual functions."""

import math
from typing import Any, Callable

import torch
import torch.nn.functional as F

Part = dict[str, Any]
ACTIVATIONS: dict[str, Callable[[torch.Tensor], torch.Tensor]] = {
    "relu": F.relu, "gelu": F.gelu, "step": lambda z: (z >= 0).to(z.dtype)}


def number(text: str) -> float:
    """A fraction, or the square root of one."""
    if text.endswith(" sqrt"):
        return math.sqrt(number(text.split()[0]))
    top, _, bottom = text.partition("/")
    return int(top) / int(bottom or 1)


class SavedModel:
    def __init__(self, model: Part, dtype: torch.dtype) -> None:
        self.model = model
        self.dtype = dtype

    def vector(self, part: Part, key: str) -> torch.Tensor | None:
        return torch.tensor([number(x) for x in part[key]], dtype=torch.float64).to(self.dtype) if key in part else None

    def matrix(self, saved: Part) -> torch.Tensor:
        w = [[0.0] * saved["columns"] for _ in range(saved["rows"])]
        for i, j, weight in saved["entries"]:
            w[i][j] = number(weight)
        return torch.tensor(w, dtype=self.dtype)

    def norm(self, part: Part, key: str, x: torch.Tensor) -> torch.Tensor:
        if key not in part:
            return x
        norm = part[key]
        epsilon, gain = number(norm["epsilon"]), self.vector(norm, "gain")
        if norm["kind"] == "rms":
            return F.rms_norm(x, x.shape[1:], gain, epsilon)
        return F.layer_norm(x, x.shape[1:], gain, self.vector(norm, "bias"), epsilon)

    def rotated(self, x: torch.Tensor, head: Part) -> torch.Tensor:
        """In float32, as Llama's own code has it."""
        if "rotary" not in head:
            return x
        rotary = torch.tensor([number(angle) for angle in head["rotary"]], dtype=torch.float64)
        angles = torch.outer(torch.arange(1, len(x) + 1), rotary)
        turns = torch.polar(torch.ones_like(angles), angles).to(torch.complex64)
        pairs = torch.view_as_complex(x.float().reshape(len(x), -1, 2))
        return torch.view_as_real(pairs * turns).flatten(1).to(x.dtype)

    def attended(self, head: Part, x: torch.Tensor) -> torch.Tensor:
        q, k, v = (F.linear(x, self.matrix(head[name[0]]), self.vector(head, name + "_bias"))
                   for name in ("query", "key", "value"))
        scores = self.rotated(q, head) @ self.rotated(k, head).T / number(head["temperature"])
        if head["mask"] == "causal":
            scores = scores.masked_fill(torch.ones_like(scores).triu(1) == 1, -math.inf)
        if head["rule"] == "softmax":
            return scores.softmax(1) @ v
        is_best = (scores == scores.max(1, keepdim=True).values).to(self.dtype)
        return is_best / is_best.sum(1, keepdim=True) @ v

    def layer(self, layer: Part, x: torch.Tensor) -> torch.Tensor:
        y = self.norm(layer, "before_attention", x)
        y = F.linear(torch.cat([self.attended(head, y) for head in layer["heads"]], 1),
                     torch.cat([self.matrix(head["o"]) for head in layer["heads"]], 1),
                     self.vector(layer, "attention_bias"))
        x = self.norm(layer, "after_attention", x + y)

        network = layer["feed_forward"]
        y = self.norm(layer, "before_feed_forward", x)
        y = ACTIVATIONS[network["activation"]](F.linear(y, self.matrix(network["w1"]), self.vector(network, "bias")))
        y = F.linear(y, self.matrix(network["w2"]), self.vector(network, "output_bias"))
        return self.norm(layer, "after_feed_forward", x + y)

    def logits(self, tokens: list[int]) -> torch.Tensor:
        table = [[number(x) for x in row] for row in self.model["positional"]["rows"]]
        x = self.matrix(self.model["word_embedding"])[tokens] + torch.tensor(table).to(self.dtype)
        for layer in self.model["layers"]:
            x = self.layer(layer, x)
        return F.linear(self.norm(self.model, "before_output", x), self.matrix(self.model["output"]),
                        self.vector(self.model, "output_bias"))
