#!/usr/bin/env python3
"""Times `lemmacheck.prove` on public models, each in a process of its own, on one core.

FOLDER must hold clones of the repositories that docs/trained-models.md names, each in a folder with the repository's
name. This runs their code. It fails if a model is not settled within its target.
"""

import argparse
import contextlib
import io
import os
import re
import resource
import runpy
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, Callable, NamedTuple

import torch
from torch import Tensor

import lemmacheck

Prompt = Callable[[Tensor, Tensor], Tensor]
Statement = Callable[[lemmacheck.Solver], Tensor]
Names = dict[str, Any]
MOST_MIB = 2048


def layout(*parts: str | list[int], is_reversed: bool = True) -> Prompt:
    """The tokens of a prompt. "a" and "b" stand for the numbers, whose least digit comes first if it is reversed."""
    def prompt(a: Tensor, b: Tensor) -> Tensor:
        numbers = {"a": a, "b": b} if is_reversed else {"a": a.flip(0), "b": b.flip(0)}
        return torch.cat([numbers[part] if isinstance(part, str) else torch.tensor(part) for part in parts])
    return prompt


def submitted(names: Names) -> Any:
    return names["build_model"]()[0]


def set_by_hand(names: Names) -> Any:
    model = next(value for name, value in names.items() if name.startswith("Qwen3_"))()
    names["set_weights"](model)
    return model


def checkpoint(name: str) -> Callable[[Names], Any]:
    def load(names: Names) -> Any:
        saved = torch.load(Path(names["__file__"]).parents[1] / f"checkpoints/best_{name}.pt", "cpu", weights_only=True)
        model = names["TinyDecoderLM"](names["ModelConfig"](**saved["model_config"]))
        model.load_state_dict(saved["model_state"])
        return model
    return load


class Adder(NamedTuple):
    file: str
    prompt: Prompt
    build: Callable[[Names], Any] = submitted
    is_trained: bool = False
    layers: int = 1
    writes_reversed: bool = True


NARROW, WIDE = layout([0], "a", [0, 0], "b", [0]), layout([0], "a", [0] * 9, "b", [0])
ZEROS, SIGNS = layout("a", [0], "b", [0], is_reversed=False), layout("a", [10], "b", [11], is_reversed=False)
HAND, TRAINED = "AdderBoard/submissions/hand_coded/{}.py".format, "AdderBoard/submissions/trained/{}.py".format
LOW_RANK = "A-456-Parameter-Transformer-Solves-10-Digit-Addition/src/model.py"
ADDERS = {
    **{name: Adder(f"AdderBoard/{name}.py", WIDE) for name in ("submission_7p_fixedmask", "submission_7p_relu")},
    **{name: Adder(HAND(name), WIDE) for name in ("kswain98_8p", "yieldthought_20p")},
    **{name: Adder(HAND(name), NARROW) for name in ("SeuperHakkerJa_28p", "prasannakotyal_116p")},
    "fblissjr_33p": Adder(HAND("fblissjr_33p"), layout("a", [10], "b", [10])),
    "lichengliu03_50p": Adder(HAND("lichengliu03_50p"), ZEROS),
    **{name: Adder(HAND(name), ZEROS, lambda names: names["build_adder"]())
       for name in ("cosminscn_66p", "cosminscn_130p")},
    "alexlitz_36p": Adder(HAND("alexlitz_36p"), layout([11], "a", [13], "b", [10], is_reversed=False), layers=2,
                          writes_reversed=False),
    **{name: Adder(HAND(name), NARROW, set_by_hand, layers=2)
       for name in ("bingbangboom-lab_87p", "bingbangboom-lab_148p")},
    "Lokimorty_39p": Adder(TRAINED("Lokimorty_39p"), NARROW, is_trained=True, layers=2),
    "vijec_52p": Adder("AdderBoard-Submission/submission-52/submission_52p.py", NARROW, is_trained=True),
    **{f"evindor_{size}": Adder(f"MicroAdder/submission_{size}/submission_{size}.py", layout("a", [0], "b", [0]),
                                is_trained=True) for size in ("57p", "67p")},
    "dimopep_140p": Adder(TRAINED("dimopep_140p"), NARROW, is_trained=True),
    "rezabyt_311p": Adder("digit-addition-311p/src/model.py", SIGNS, checkpoint("311p_s34"), is_trained=True),
    **{f"yinglunz_{name}": Adder(LOW_RANK, SIGNS, checkpoint(name), is_trained=True)
       for name in ("456p_s43", "456p_s44", "512params", "582params")}}


def statement_about(adder: Adder, model: Any) -> Statement:
    def next_token(tokens: Tensor) -> Tensor:
        output = model.forward(tokens[None])
        last: Tensor = (output[0] if isinstance(output, tuple) else output)[0, -1]
        return last.argmax() if last.is_floating_point() else last

    def adds(solver: lemmacheck.Solver) -> Tensor:
        a, b = solver.tokens(10, symbols=10), solver.tokens(10, symbols=10)
        carry, digits = torch.tensor(0), []
        for k in range(11):
            total = a[k] + b[k] + carry if k < 10 else carry
            digits.append(total % 10)
            carry = total // 10
        tokens, checks = adder.prompt(a, b), []
        for digit in digits if adder.writes_reversed else digits[::-1]:
            checks.append(next_token(tokens) == digit)
            tokens = torch.cat([tokens, digit[None]])
        return torch.stack(checks)
    return adds


def loaded(folder: Path, name: str) -> Any:
    file = folder / ADDERS[name].file
    sys.path.insert(0, str(file.parent))
    with contextlib.redirect_stdout(io.StringIO()):
        model = ADDERS[name].build(runpy.run_path(str(file)))
    return model.eval() if isinstance(model, torch.nn.Module) else model


def parity(folder: Path) -> Statement:
    """Only the first part of the script runs, which builds the model."""
    sys.path.insert(0, str(folder / "parity"))
    del sys.argv[1:]
    source = (folder / "parity/parity_exact.py").read_text()
    names: Names = {}
    exec(source.partition("optim = ")[0], names)
    model = names["model"].eval()

    def is_right(solver: lemmacheck.Solver) -> Tensor:
        bits = solver.tokens(32, symbols=2)
        x = (model.word_embedding[torch.cat([bits, torch.tensor([2])])] + model.pos_encoding(33))[:, None]
        for layer in model.encoder.layers:
            x = layer(x)
        is_odd: Tensor = model.output_layer(x[-1, 0])[0] > 0
        return is_odd == (bits.sum() % 2 == 1)
    return is_right


def largest_digit(_: Path) -> Statement:
    """It trains the model of the manual's example."""
    page = (Path(__file__).parents[2] / "docs/trained-models.md").read_text()
    names: Names = {}
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], names)
    return lambda solver: names["model"]((t := solver.tokens(20, symbols=10))[None])[0].argmax() == t.max()


OTHERS = {"parity": parity, "largest_digit": largest_digit}


def settle(folder: Path, name: str, arithmetic: str) -> tuple[str, bool]:
    """Prints one row. Returns the verdict, and whether it met its targets."""
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    torch.set_num_threads(1)
    if name in OTHERS:
        statement, target = OTHERS[name](folder), 60
    else:
        statement = statement_about(ADDERS[name], loaded(folder, name))
        target = 120 if ADDERS[name].layers > 1 else 10 if arithmetic == "real" else 20
    start = time.perf_counter()
    answer = lemmacheck.prove(statement, arithmetic, time_limit=120, progress=False)
    seconds, mib = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    numbers = " + ".join("".join(map(str, digits.flip(0).tolist())) for digits in answer.counterexample)
    print(f"{name:24} {arithmetic:8} {answer.verdict:8} {seconds:5.1f} s {mib:5} MiB  {numbers}{answer.reason}",
          flush=True)
    return answer.verdict, answer.verdict != "unknown" and seconds <= target and mib <= MOST_MIB


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=[*ADDERS, *OTHERS], help="by default, all the models")
    arguments = parser.parse_args()
    missed = []
    for name in arguments.names:
        for arithmetic in ["real", "float32"][:1 + (name in ADDERS and ADDERS[name].is_trained)]:
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                verdict, is_met = process.submit(settle, arguments.folder, name, arithmetic).result()
            missed += [] if is_met else [f"{name} in {arithmetic}"]
            if verdict != "proved":
                break
    print(f"These missed their targets: {', '.join(missed)}." if missed else "All met their targets.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
