"""Proofs on all the inputs of a model, by bounds."""

import copy
import itertools
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
import torch
import torch.nn.functional as F
from torch import nn

from lemmacheck import prove

PAGE = (Path(__file__).parents[2] / "docs/trained-models.md").read_text()
TRAINING, PROVING, REFUTING, ADDING = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
DIGITS = torch.arange(10.0)


@pytest.fixture(scope="module")
def example():
    names = {}
    exec(TRAINING, names)
    return names


def test_the_example_is_proved_and_its_changed_model_is_refuted(example):
    names = example | {"model": copy.deepcopy(example["model"])}
    exec(PROVING + REFUTING, names)
    assert names["digits"].max() == 7


def margins(model, digits):
    logits, is_right = model(digits), F.one_hot(digits.amax(1), 10).bool()
    return logits[is_right] - logits.masked_fill(is_right, -torch.inf).amax(1)


@pytest.mark.parametrize("top", [2, 9])
def test_weights_that_fail_on_one_rare_input_are_refuted(example, top):
    model = copy.deepcopy(example["model"]).double().requires_grad_(False)
    hard = example["hard_examples"](20000)
    worst = (hard := hard[hard.amax(1) == top])[margins(model, hard).argmin()]
    for _ in range(40):
        near = worst.repeat(20 * (top + 1), 1)
        near[torch.arange(len(near)), torch.arange(len(near)) % 20] = torch.arange(len(near)) // 20
        near = near[near.amax(1) == top]
        worst = near[margins(model, near).argmin()]
    model.output.bias[top] -= margins(model, worst[None])[0] + 1e-9
    assert margins(model, worst[None]) < 0 < margins(model, torch.randint(top + 1, (10000, 20))).min()

    answer = prove(lambda solver: model((t := solver.tokens(20, symbols=10))[None])[0].argmax() == t.max(), "real")
    assert answer.verdict == "refuted" and margins(model, answer.counterexample[0][None]) < 0


def adder(sharpness):
    """One layer by hand. Its heads fetch this pair of digits and the one before."""
    def model(tokens):
        x, step = tokens[0].float(), tokens.shape[1] - 23
        place = torch.tensor([*range(10), *range(10), 10, 10, -1, *[-9] * step])
        now, before = (2 * (sharpness * (place == k).float()).softmax(0) @ x for k in (step, step - 1))
        total = now + torch.sigmoid(8 * (before - x[-1] - 4.5))
        digit = total - 10 * torch.sigmoid(40 * (total - 9.5))
        return (2 * DIGITS * digit - DIGITS * DIGITS)[None, None]
    return model


def adds_with(sharpness, code=ADDING):
    names = {"torch": torch, "model": adder(sharpness), "prompt": lambda a, b: torch.cat([a, b, torch.zeros(3).long()])}
    exec(code, names)
    return names["adds"]


@pytest.mark.parametrize("arithmetic", ["real", "float32"])
def test_an_adder_is_settled_on_all_its_inputs(arithmetic):
    assert prove(adds_with(9), arithmetic).verdict == "proved"
    answer = prove(adds_with(6), arithmetic)
    assert answer.verdict == "refuted" and answer.arithmetic == arithmetic

    class Given:
        tokens = staticmethod(lambda size, symbols, given=iter(answer.counterexample): next(given))
    assert not adds_with(6)(Given).all()


def test_a_model_may_be_fed_its_own_argmax():
    code = ADDING.replace("append(model(tokens[None])[0, -1].argmax()", "append((own := model(tokens[None]).argmax())")
    code = code.replace("(total % 10)[None]", "own[None]").replace("stack(checks)", "stack(checks).all()")
    assert "own[None]" in code and "own :=" in code
    assert prove(adds_with(9, code), "real", time_limit=60).verdict == "proved"
    assert prove(adds_with(6, code), "real", time_limit=60).verdict == "refuted"


@pytest.mark.parametrize("seed", range(4))
def test_the_verdict_is_that_of_running_every_input(seed):
    torch.manual_seed(seed)
    layers = [nn.TransformerEncoderLayer(4, 2, 6, 0, ["relu", "gelu"][seed % 2], batch_first=True, norm_first=seed > 1)
              for _ in range(1 + seed // 3)]
    model = nn.Sequential(nn.Embedding(3, 4), *layers).eval()
    words = torch.tensor(list(itertools.product(range(3), repeat=5)))
    least = copy.deepcopy(model).double()(words)[:, -1, 0].min().item()
    for arithmetic, gap in [("real", 1e-9), ("float32", 1e-5)]:
        for bound, verdict in [(least - gap, "proved"), (least + gap, "refuted")]:
            answer = prove(lambda solver: model(solver.tokens(1, 5, symbols=3))[0, -1, 0] >= bound, arithmetic)
            assert answer.verdict == verdict, answer


def test_small_domains_are_decided():
    assert prove(lambda solver: F.silu(1e4 * (solver.tokens(symbols=10) - 4.5)) > -1, "real")
    assert prove(lambda solver: torch.eye(2)[t := solver.tokens(21, symbols=2)].mean(0).argmax() == (t.sum() >= 11))

    def is_a_tie(solver):
        x = solver.tokens(3, symbols=4).float()
        return x.softmax(0).sum() == 1
    assert prove(is_a_tie, "real")


def hopeless(solver):
    x = solver.tokens(30, symbols=10).float() @ torch.arange(1.0, 31).sqrt() / 100
    first = solver.tokens(symbols=4)
    return (first < 3) | ((2 * x).sin() - 2 * x.sin() * x.cos() <= 1e-13)  # the loose line


def test_unknown_says_how_far_it_got_and_where_the_bounds_are_loose(capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr("lemmacheck._progress.Progress._QUIET_SECONDS", 0)
    answer = prove(hopeless, "real", time_limit=1.5, jobs=2)
    line = next(k for k, text in enumerate(Path(__file__).read_text().splitlines(), 1) if text.endswith("loose line"))
    assert answer.verdict == "unknown" and answer.settled == pytest.approx(0.75), answer
    assert "75% of the inputs" in answer.reason and f"{__file__}:{line}" in answer.reason
    assert "75.0% of the inputs are settled" in capsys.readouterr().err


def test_ctrl_c_stops_the_search():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a job in the background starts deaf to it
    killer = subprocess.Popen(f"sleep 2; kill -INT {os.getpid()}", shell=True)
    with pytest.raises(KeyboardInterrupt):
        prove(hopeless, "real", jobs=2, progress=False)
    killer.wait()


@pytest.mark.parametrize("options", [{"time_limit": 0}, {"time_limit": float("nan")}, {"jobs": 0}, {"jobs": 1.5}])
def test_limits_must_be_positive(options):
    with pytest.raises(ValueError, match="must be a (positive|whole) number"):
        prove(hopeless, "real", **options)
