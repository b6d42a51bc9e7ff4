"""Numbers, tensors and answers in pickles, copies and files."""

import base64
import copy
import io
import math
import pickle
from pathlib import Path

import pytest
import torch
from torch import nn

from lemmacheck import Real, first_difference, prove, using, values

NUMBERS = [Real(1, 3), Real(2).sqrt().exp() + Real.pi(), Real(-math.inf)]
VERSION_1 = base64.b64decode((Path(__file__).parent / "data/version_1.pickle.base64").read_text())


def through_a_file(data):
    file = io.BytesIO()
    torch.save(data, file)
    return torch.load(io.BytesIO(file.getvalue()), weights_only=False)


COPIES = [lambda data: pickle.loads(pickle.dumps(data)), copy.deepcopy, through_a_file]


def one_of_each():
    with using("real"):
        tensor = torch.tensor(NUMBERS)
    weight = nn.Parameter(torch.zeros(1))
    with using("exact"), torch.no_grad():
        weight[0] = Real(1, 7)
    return {"numbers": NUMBERS, "array": values(NUMBERS), "tensor": tensor, "view": tensor[1:], "weight": weight,
            "answer": prove(lambda solver: 3 * solver.tensor() != 1),
            "difference": first_difference(lambda: torch.ones(()) / 3, "exact", "F_1")}


def require_one_of_each(data):
    assert data["numbers"] == list(data["array"]) == list(values(data["tensor"])) == NUMBERS
    assert data["array"][0] / 3 == Real(1, 9) and data["tensor"][0] / 3 == Real(1, 9)
    data["view"][0] = 5
    assert data["tensor"][1] == 5
    assert isinstance(data["weight"], nn.Parameter) and values(data["weight"])[0] == Real(1, 7)
    assert data["answer"].verdict == "refuted" and data["answer"].counterexample[0] == Real(1, 3)
    assert data["difference"].values == (Real(1, 3), Real(1, 2))


@pytest.mark.parametrize("copied", COPIES)
def test_each_kind_survives(copied):
    require_one_of_each(copied(one_of_each()))


def test_version_1_still_loads():
    require_one_of_each(pickle.loads(VERSION_1))


def test_a_later_version_is_refused():
    load, (version, *contents) = Real(1).__reduce__()
    with pytest.raises(ValueError, match="upgrade lemmacheck"):
        load(version + 1, *contents)


@pytest.mark.parametrize("copied", COPIES)
def test_exact_weights_reach_another_model(copied):
    source, target = nn.Linear(1, 1), nn.Linear(1, 1)
    with using("real"), torch.no_grad():
        source.weight[0, 0] = Real(3).sqrt()
    target.load_state_dict(copied(source.state_dict()))
    assert values(target.weight)[0, 0] == values(copied(source).weight)[0, 0] == Real(3).sqrt()


def test_shared_parts_are_stored_once():
    x = Real(2).sqrt()
    for _ in range(60):
        x = x.sin() + x.cos()
    assert len(pickle.dumps(x)) < 5000 and pickle.loads(pickle.dumps(x)) == x
