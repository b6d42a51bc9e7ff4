"""PyTorch's own database of operator tests, in the reals. Each sample must be right, or be refused by name."""

import copy
import functools
import sys
import types
import unittest
from importlib.util import find_spec
from itertools import islice

import numpy as np
import pytest
import torch
from torch.utils._pytree import tree_leaves, tree_map_only

from lemmacheck import Undefined, Unsupported, using, values

if find_spec("expecttest") is None:  # the database needs only the name of a base class from it
    sys.modules["expecttest"] = types.SimpleNamespace(TestCase=unittest.TestCase, __spec__=None)

pytestmark = pytest.mark.filterwarnings("ignore")

SAMPLES, ELEMENTS = 6, 400
SHAPES_ONLY = {"empty", "empty_like", "empty_strided", "empty_permuted", "new_empty", "new_empty_strided", "resize_",
               "resize_as_", "multinomial"}  # ours draws from the exact weights, so it takes other random numbers
THROUGH_NAN = {"masked.median"}  # it marks the hidden elements with NaN
IN_TRANSFORMERS = """nn.functional.cross_entropy nn.functional.binary_cross_entropy_with_logits nn.functional.nll_loss
    nn.functional.conv1d nn.functional.group_norm nn.functional.layer_norm
    nn.functional.multi_head_attention_forward var_mean scatter_reduce.sum scatter_reduce.amax scatter_reduce.mean
    searchsorted logaddexp cdist linalg.inv linalg.solve""".split()


@functools.cache
def database():
    from torch.testing._internal.common_methods_invocations import op_db
    return {entry.full_name: entry for entry in op_db if "jiterator" not in entry.name}  # those need a GPU


def tensors_in(data):
    return [x for x in tree_leaves(data) if torch.is_tensor(x)]


def dense(x):
    return x.detach().to_dense().resolve_conj().resolve_neg()


@functools.cache
def samples_of(name, dtype):
    torch.manual_seed(0)
    entry = database()[name]
    calls = [(each.input, each.args, each.kwargs) for each in islice(entry.sample_inputs("cpu", dtype), 80)]
    small = [call for call in calls if sum(x.numel() for x in tensors_in(call)) <= ELEMENTS]
    return small[::max(len(small) // SAMPLES, 1)][:SAMPLES]


def called(function, sample):
    """The results, and the first argument after the call."""
    torch.manual_seed(0)
    first, args, kwargs = sample
    return tree_leaves([function(first, *args, **kwargs), first])


def fresh(sample):
    """With the same strides and offsets."""
    return tree_map_only(torch.Tensor, lambda x: copy.deepcopy(x.detach()), sample)


def is_finite(data):
    numbers = [x for x in tree_leaves(data) if isinstance(x, float)]
    return np.isfinite(numbers).all() and all(dense(x).isfinite().all() for x in tensors_in(data))


def require_agreement(ours, theirs, tolerance):
    assert len(ours) == len(theirs)
    for x, y in zip(ours, theirs):
        if not torch.is_tensor(y):
            assert type(x) is type(y) and x == (pytest.approx(y) if isinstance(y, (float, complex)) else y)
            continue
        assert (x.shape, x.dtype) == (y.shape, y.dtype)
        y = dense(y)
        if tolerance is not None and is_finite(y[y != -torch.inf] if y.is_floating_point() else y):
            expected = torch.view_as_real(y) if y.is_complex() else y
            np.testing.assert_allclose(values(x).astype(float), expected.double(), rtol=tolerance, atol=tolerance)


def outcome_of(name, function, sample):
    """It fails on a wrong result and on any exception but a refusal."""
    try:
        theirs = called(function, fresh(sample))
    except (RuntimeError, ValueError, TypeError, IndexError):
        return "untested"
    tensors = tensors_in([sample, theirs])
    if sum(x.numel() for x in tensors) > 6 * ELEMENTS:
        return "untested"
    arguments = fresh(sample)
    try:
        with using("real"):
            ours = called(function, arguments)
    except Unsupported:
        return "refused"
    except Undefined:
        assert not is_finite([sample, theirs]) or name in THROUGH_NAN
        return "undefined"
    epsilon = max((torch.finfo(x.dtype).eps for x in tensors if x.is_floating_point() or x.is_complex()), default=0)
    require_agreement(ours, theirs, None if name in SHAPES_ONLY else max(1e-9, 100 * epsilon))
    return "right"


def with_out(entry):
    def function(first, *args, **kwargs):
        out = tree_map_only(torch.Tensor, lambda x: x.new_empty(0), entry(first, *args, **kwargs))
        return entry(first, *args, **kwargs, out=out if torch.is_tensor(out) else tuple(out))
    return function


VARIANTS = {"new": lambda entry: entry, "in place": lambda entry: entry.inplace_variant,
            "out": lambda entry: with_out(entry) if entry.supports_out else None}


@functools.cache
def outcomes(name, variant, dtype=torch.float64):
    entry = database()[name]
    function = VARIANTS[variant](entry)
    if function is None or dtype not in entry.supported_dtypes("cpu"):
        return set()
    return {outcome_of(name, function, sample) for sample in samples_of(name, dtype)} - {"untested"}


@pytest.mark.parametrize("variant, least_right", [("new", 400), ("in place", 110), ("out", 150)])
def test_every_entry_is_right_or_refused(variant, least_right):
    right, faults = 0, []
    for name in database():
        try:
            right += outcomes(name, variant) == {"right"}
        except Exception as error:
            faults.append(f"{name}: {error!r:.300}")
    assert not faults, "\n".join(faults)
    assert right >= least_right


@pytest.mark.parametrize("name", IN_TRANSFORMERS)
def test_what_transformers_use_is_never_refused(name):
    assert outcomes(name, "new") - {"undefined"} == {"right"}


def test_complex_division():
    assert outcomes("div.no_rounding_mode", "new", torch.complex128) == {"right"}
