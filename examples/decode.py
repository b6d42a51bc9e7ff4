#!/usr/bin/env python3
"""Decodes an input from exported weights, with NumPy and nothing of lemmacheck's.

    lemmacheck export examples/full_adder.bench -o adder.safetensors
    python3 examples/decode.py adder.safetensors 110

Attention takes the one best key, with a key-value cache.
The arithmetic is float64, or float32 with --float32.
"""

import argparse
import json

import numpy as np


def load(path, dtype):
    with open(path, "rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        data = np.fromfile(file, "<f8")
    metadata = header.pop("__metadata__")
    if metadata["format"] != "lemmacheck-weights/1":
        raise SystemExit(f"{path}: unknown format {metadata['format']}")
    weights = {}
    for name, tensor in header.items():
        begin, end = tensor["data_offsets"]
        weights[name] = data[begin // 8:end // 8].reshape(tensor["shape"]).astype(dtype)
    return weights, metadata


class Layer:
    def __init__(self, weights, prefix):
        self.q, self.k, self.v, self.o = (weights.get(f"{prefix}attn.W_{m}") for m in "QKVO")
        self.w_in, self.b_in, self.w_out = (weights[f"{prefix}mlp.{m}"] for m in ("W_in", "b_in", "W_out"))
        if self.q is not None:
            positions = len(weights["pos_embed.W_pos"])
            self.keys, self.values = (np.empty((len(m), m.shape[2], positions), m.dtype) for m in (self.k, self.v))

    def __call__(self, x, i):
        if self.q is not None:
            self.keys[:, :, i], self.values[:, :, i] = x @ self.k, x @ self.v
            for h, query in enumerate(x @ self.q):
                scores = query @ self.keys[h, :, :i + 1]
                x = x + self.values[h, :, scores.argmax()] @ self.o[h]
        return x + np.maximum(x @ self.w_in + self.b_in, 0) @ self.w_out


def decode(weights, prompt, steps):
    depth = sum(name.endswith("b_in") for name in weights)
    layers = [Layer(weights, f"blocks.{index}.") for index in range(depth)]
    tokens = list(prompt)
    for i in range(len(prompt) + steps - 1):
        x = weights["embed.W_E"][tokens[i]] + weights["pos_embed.W_pos"][i]
        for layer in layers:
            x = layer(x, i)
        if i + 1 == len(tokens):
            tokens.append(int(np.argmax(x @ weights["unembed.W_U"])))
    return tokens


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("weights")
    parser.add_argument("input", help="0110 or 0,11,3; give 0 for a graph without inputs")
    parser.add_argument("--float32", action="store_true")
    arguments = parser.parse_args()

    weights, metadata = load(arguments.weights, np.float32 if arguments.float32 else np.float64)
    symbols, inputs = len(weights["embed.W_E"]), int(metadata["inputs"])
    words = arguments.input.split(",") if "," in arguments.input or inputs == 1 else arguments.input
    if len(words) != inputs or not all(word.isdecimal() and int(word) < symbols for word in words):
        parser.error(f"the input must be {inputs} symbols from 0 to {symbols - 1}")
    tokens = decode(weights, [int(word) for word in words], int(metadata["steps"]))
    print(*tokens[len(tokens) - int(metadata["outputs"]):], sep="," if symbols > 10 else "")


if __name__ == "__main__":
    main()
