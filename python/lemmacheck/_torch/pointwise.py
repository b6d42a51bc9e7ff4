"""Operations on each element, by their names in ATen. Each formula is exact, and its result is then rounded once."""

import math
from typing import Callable

from .._array import (Array, Operand, as_array, cos, erf, exp, fabs, floor, log, relu, rint, sin, sqrt, tanh, trunc,
                      where)
from .._core import Real
from .._refusals import Unsupported

Formulas = dict[str, Callable[..., Array]]

# PyTorch defines SELU by these decimals.
_SELU_ALPHA = Real(16732632423543772848170429916717, 10**31)
_SELU_SCALE = Real(10507009873554804934193349852946, 10**31)


def _divided(x: Array, y: Array, rounding_mode: str | None = None) -> Array:
    if rounding_mode is None:
        return x / y
    return x // y if rounding_mode == "floor" else trunc(x / y)


def _remainder(x: Array, y: Array, multiple: Array) -> Array:
    return x - where(multiple.equals(0), 0, y) * multiple if not y.is_finite() else x - y * multiple


def _maximum(x: Array, y: Operand) -> Array:
    """With 0 it is a ReLU, which needs no comparison that could be undecided."""
    return relu(x) if isinstance(y, (int, float)) and y == 0 else where(x <= y, y, x)


def _clamped(x: Array, low: Operand | None = None, high: Operand | None = None) -> Array:
    x = x if low is None else _maximum(x, low)
    return x if high is None else where(x <= high, x, high)


def sigmoid(x: Array) -> Array:
    return 1 / (1 + exp(-x))


def _softplus(x: Array, beta: float = 1, threshold: float = 20) -> Array:
    return where(x * beta > threshold, x, log(1 + exp(x * beta)) / beta)


def tanh_gelu(x: Array) -> Array:
    return x / 2 * (1 + tanh((2 / Real.pi()).sqrt() * (x + Real(44715, 10**6) * x * x * x)))


def _elu(x: Array, alpha: Operand = 1, scale: Operand = 1, input_scale: Operand = 1) -> Array:
    return (relu(x) + (exp(-relu(-x) * input_scale) - 1) * alpha) * scale


def _sign(x: Array) -> Array:
    return (x > 0) - (x < 0)


def x_log_y(x: Array, y: Operand) -> Array:
    return x * log(where(x.equals(0), 1, y))


def _logit(x: Array, epsilon: float | None = None) -> Array:
    if epsilon is not None and epsilon > 0.5:
        raise Unsupported("lemmacheck has no logit with an eps above 1/2, on which PyTorch's kernels disagree")
    x = x if epsilon is None else _clamped(x, epsilon, 1 - Real(epsilon))
    return log(x / (1 - x))


def _sinc(x: Array) -> Array:
    angle = where(x.equals(0), 1, x) * Real.pi()
    return where(x.equals(0), 1, sin(angle) / angle)


def _hard_sigmoid(x: Array) -> Array:
    return _clamped(x + 3, 0, 6) / 6


def _without_infinities(x: Array, for_nan: float, high: float, low: float) -> Array:
    return where(x.equals(math.inf), high, where(x.equals(-math.inf), low, x))


def _differ(x: Array, y: Array) -> Array:
    return ~(~x).equals(~y)


# In F_s, a Python number is rounded before it goes into one of these, as a weight is.
ARITHMETIC: Formulas = {
    "add": lambda x, y, alpha=1: x + (y if alpha == 1 else y * alpha),
    "sub": lambda x, y, alpha=1: x - (y if alpha == 1 else y * alpha),
    "rsub": lambda x, y, alpha=1: y - x * alpha,
    "mul": lambda x, y: x * y,
    "div": _divided,
    "floor_divide": lambda x, y: x // y,
    "remainder": lambda x, y: _remainder(x, y, x // y),
    "fmod": lambda x, y: _remainder(x, y, trunc(x / y)),
}

COMPARISONS: Formulas = {
    "eq": lambda x, y: x.equals(y),
    "ne": lambda x, y: ~x.equals(y),
    "le": lambda x, y: x <= y,
    "lt": lambda x, y: x < y,
    "ge": lambda x, y: x >= y,
    "gt": lambda x, y: x > y,
}

# PyTorch writes &, |, ^ and ~ as these. Of unknowns, only truths can take them.
BITWISE: Formulas = {
    "bitwise_and": lambda x, y: x & y,
    "bitwise_or": lambda x, y: x | as_array(y),
    "bitwise_xor": lambda x, y: _differ(x, as_array(y)),
    "bitwise_not": lambda x: ~x,
}

FUNCTIONS: Formulas = {
    "neg": lambda x: -x,
    "reciprocal": lambda x: 1 / x,
    "abs": fabs,
    "sign": _sign,
    "sgn": _sign,
    "floor": floor,
    "ceil": lambda x: -floor(-x),
    "trunc": trunc,
    "frac": lambda x: x - trunc(x),
    "round": lambda x, decimals=0: rint(x * Real(10) ** decimals) / Real(10) ** decimals,
    "pow": lambda x, y: x ** y,
    "sqrt": sqrt,
    "rsqrt": lambda x: 1 / sqrt(x),
    "exp": exp,
    "exp2": lambda x: 2 ** x,
    "expm1": lambda x: exp(x) - 1,
    "log": log,
    "log1p": lambda x: log(1 + x),
    "log2": lambda x: log(x) / Real(2).log(),
    "log10": lambda x: log(x) / Real(10).log(),
    "sin": sin,
    "cos": cos,
    "tan": lambda x: sin(x) / cos(x),
    "sinc": _sinc,
    "sinh": lambda x: (exp(x) - exp(-x)) / 2,
    "cosh": lambda x: (exp(x) + exp(-x)) / 2,
    "asinh": lambda x: log(x + sqrt(x * x + 1)),
    "acosh": lambda x: log(x + sqrt(x - 1) * sqrt(x + 1)),
    "atanh": lambda x: log((1 + x) / (1 - x)) / 2,
    "deg2rad": lambda x: x * (Real.pi() / 180),
    "rad2deg": lambda x: x * (180 / Real.pi()),
    "erf": erf,
    "erfc": lambda x: 1 - erf(x),
    "hypot": lambda x, y: sqrt(x * x + y * y),
    "logaddexp": lambda x, y: log(exp(x) + exp(y)),
    "logaddexp2": lambda x, y: log(2 ** x + 2 ** as_array(y)) / Real(2).log(),
    "logit": _logit,
    "xlogy": x_log_y,
    "addcmul": lambda x, y, z, value=1: x + y * z * value,
    "addcdiv": lambda x, y, z, value=1: x + y / z * value,
    "lerp": lambda x, y, weight: x + (y - x) * weight,

    "relu": relu,
    "leaky_relu": lambda x, slope=0.01: relu(x) - relu(-x) * slope,
    "_prelu_kernel": lambda x, slope: relu(x) - relu(-x) * slope,
    "elu": _elu,
    "celu": lambda x, alpha=1: _elu(x, alpha, 1, 1 / as_array(alpha)),
    "selu": lambda x: _elu(x, _SELU_ALPHA, _SELU_SCALE),
    "tanh": tanh,
    "sigmoid": sigmoid,
    "silu": lambda x: x * sigmoid(x),
    "softplus": _softplus,
    "mish": lambda x: x * tanh(log(1 + exp(x))),
    "hardsigmoid": _hard_sigmoid,
    "hardswish": lambda x: x * _hard_sigmoid(x),
    "hardshrink": lambda x, width=0.5: where(fabs(x) <= width, 0, x),
    "softshrink": lambda x, width=0.5: relu(x - width) - relu(-x - width),
    "hardtanh": lambda x, low=-1, high=1: _clamped(x, low, high),
    "threshold": lambda x, threshold, value: where(x <= threshold, value, x),
    "heaviside": lambda x, at_zero: where(x.equals(0), at_zero, x > 0),

    "maximum": _maximum,
    "minimum": lambda x, y: _clamped(x, None, y),
    "fmax": _maximum,
    "fmin": lambda x, y: _clamped(x, None, y),
    "clamp": _clamped,
    "clamp_min": _clamped,
    "clamp_max": lambda x, high: _clamped(x, None, high),
    "where": where,
    "masked_fill": lambda x, mask, value: where(mask, value, x),

    "logical_and": BITWISE["bitwise_and"],
    "logical_or": BITWISE["bitwise_or"],
    "logical_xor": _differ,
    "logical_not": BITWISE["bitwise_not"],
    "isnan": lambda x: as_array(0).broadcast_to(x.shape),
    "isinf": lambda x: fabs(x).equals(math.inf),
    "isneginf": lambda x: x.equals(-math.inf),
    "isposinf": lambda x: x.equals(math.inf),
    "nan_to_num": _without_infinities,
}

POINTWISE = ARITHMETIC | COMPARISONS | BITWISE | FUNCTIONS
