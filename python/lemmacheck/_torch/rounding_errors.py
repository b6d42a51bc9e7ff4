"""What PyTorch's float kernels may give on symbolic inputs: the exact result, with an unknown for each rounding.

docs/trained-models.md lists these bounds as the assumptions of a proof in float32. They are multiples of the unit
roundoff u, which is half the gap between 1 and the next float.
"""

import math
from typing import Any, Callable

import torch

from .._array import Array, Operand, as_array, relu, sqrt
from .._core import Arithmetic, Flat, Real, Solver
from .._refusals import Unsupported
from .layers import LAYERS, log_softmax
from .pointwise import BITWISE, COMPARISONS, FUNCTIONS, POINTWISE
from .reductions import REDUCTIONS, product, total
from .stores import REALS

# Each of these bounds is in units of u.
_ROOT = 4  # a root or its reciprocal
_FUNCTION = 16  # exp and the like
_ERF = 16  # of absolute error, which a fast erf has near 0 too
_EXP_IN_SOFTMAX = 8
_EXP_IN_FUSED_ATTENTION = 48

_UNDERFLOW = 64  # times the least normal number
# No product of two numbers below this overflows, nor a sum of 2^26 of those.
_MODERATE = 2.0**50
# The first still rounds to the largest float32. The second leaves room for the error of a function.
_LARGEST = 2.0**128 - 2.0**103 - 2.0**100
_BELOW_OVERFLOW = 0.999 * 2.0**128

_WITH_NO_ERROR = {"neg", "abs", "sign", "sgn", "floor", "ceil", "trunc", "relu", "maximum", "minimum", "fmax", "fmin",
                  "clamp", "clamp_min", "clamp_max", "hardtanh", "threshold", "where", "masked_fill", "isnan", "isinf",
                  "isneginf", "isposinf", "logical_and", "logical_or", "logical_xor", "logical_not", *COMPARISONS,
                  *BITWISE}
COMPARING_ALONG_AXES = {"max", "min", "amax", "amin", "aminmax", "argmax", "argmin", "any", "all", "count_nonzero",
                        "sort", "topk", "kthvalue", "median"}
_ATTENTIONS = {"scaled_dot_product_attention", "_scaled_dot_product_flash_attention_for_cpu"}
SUMMING = {"mm", "bmm", "mv", "dot", "addmm", "baddbmm", "sum", "mean", "var", "linalg_vector_norm", "_softmax",
           "_safe_softmax", "_log_softmax", "native_layer_norm", "rms_norm", *_ATTENTIONS}


def no_bound_error(what: str) -> Unsupported:
    return Unsupported(f"a proof in float32 has no bound on the rounding error of {what}")


def _require_moderate(*operands: Array) -> None:
    for x in operands:
        x.dense().require_length(_MODERATE)


class RoundingErrors(Arithmetic):
    """The roundings of one dtype. It stands in for an arithmetic in the code that the layers have for ours."""

    is_real = False

    def __init__(self, solver: Solver, dtype: torch.dtype, name: str = "") -> None:
        super().__init__("real")
        if dtype not in (torch.float32, torch.float64):
            raise no_bound_error(f"{name} in {dtype}")
        self.solver, self.is_fused = solver, name in _ATTENTIONS
        self.unit = torch.finfo(dtype).eps / 2
        self.underflow = _UNDERFLOW * torch.finfo(dtype).tiny

    def perturbed(self, x: Array, units: float, may_underflow: bool = True, absolute_units: float = 0) -> Array:
        """Gives each element a relative error of up to `units`·u, and the larger of the two absolute errors."""
        absolute = max(absolute_units * self.unit, self.underflow * may_underflow)
        return Array.of(self.solver.with_errors(x.dense(), units * self.unit, absolute), x.shape, self)

    def correctly_rounded(self, x: Array, may_underflow: bool = True) -> Array:
        x.dense().require_each_within(_LARGEST)
        return self.perturbed(x, 1, may_underflow)

    def _bounded(self, x: Array, units: float) -> Array:
        x.dense().require_length(_BELOW_OVERFLOW)
        return self.perturbed(x, units)

    # The layers call these methods, as they call those of an arithmetic.

    def round(self, x: Flat) -> Flat:
        """It follows a scaling, whose factor may have been rounded and inverted too, or the addition of a mask."""
        x.require_each_within(_LARGEST)
        return self.solver.with_errors(x, 4 * self.unit, self.underflow)

    def affine(self, x: Flat, w: Flat, bias: Flat, shape: tuple[int, int, int, int]) -> Flat:
        """Fused attention may scale the queries and the keys first, and rescales its sums block by block."""
        for operand in (x, w, bias):
            operand.require_length(_MODERATE)
        extra = 8 * self.unit * self.is_fused
        return self.solver.affine_with_errors(x, w, bias, shape, self.unit, extra, self.underflow)

    def softmax(self, x: Flat, size: int, may_hide_all: bool) -> Flat:
        """Subtracting the highest score changes exp(−t) by at most t·exp(−t)·u < 0.4·u, and the total is at least 1."""
        of_exp = _EXP_IN_FUSED_ATTENTION * math.ceil(size / 256) if self.is_fused else _EXP_IN_SOFTMAX
        units = 1.4 * size + 2 * of_exp + 2
        return self.solver.with_errors(REALS.softmax(x, size, may_hide_all), units * self.unit, 0.4 * self.unit)

    def _centred(self, rows: Array) -> Array:
        """Welford's algorithm gives the variance of numbers that are each off by this much."""
        count, size = rows.shape
        units = 2 * size**1.5 + 4
        totals = self.solver.affine_with_errors(rows.dense(), Flat([1] * size * size), Flat([]), (1, count, size, size),
                                                0, units * self.unit, 0)
        return self.perturbed(rows, units, False) - Array.of(totals, rows.shape) / size

    def _sum_of_squares(self, rows: Array) -> Array:
        return total(REALS, self.perturbed(rows * rows, rows.shape[-1] + 4), -1)

    def normalised(self, x: Flat, size: int, centres: bool, epsilon: Any, gain: Flat, bias: Flat) -> Flat:
        rows = Array.of(x, [-1, size])
        _require_moderate(rows, Array.of(gain, [-1]), Array.of(bias, [-1]))
        spread, rows = (self._centred(rows), self._centred(rows)) if centres else (rows, rows)
        variances = self._sum_of_squares(spread)[:, None] / size + self.perturbed(as_array(epsilon), 2, False)
        y = rows / sqrt(variances)
        _require_moderate(y)
        y = self.perturbed(y * Array.of(gain, [size]) if len(gain) else y, _ROOT + 4)
        if len(bias):
            y += self.perturbed(Array.of(bias, [size]).broadcast_to(y.shape), 2, False)
        return y.dense()

    # These methods compute single ATen operations.

    def _add(self, x: Array, y: Array, alpha: float = 1) -> Array:
        return self.correctly_rounded(x + (y if alpha == 1 else self._bounded(y * alpha, 2)), may_underflow=False)

    def _divided(self, x: Array, y: Array, rounding_mode: str | None = None) -> Array:
        """PyTorch may multiply by the reciprocal of a divisor that is one number."""
        if rounding_mode is not None:
            raise no_bound_error("a division that rounds to a whole number")
        if y.indices.size > 1:
            return self._bounded(x / y, 1)
        _require_moderate(y, 1 / y)
        return self._bounded(x / y, 2)

    def _gelu(self, x: Array, approximate: str = "none") -> Array:
        _require_moderate(x)
        error_of_erf = self.perturbed(x, _ERF, False) - x
        return self.perturbed(LAYERS["gelu"](REALS, x, approximate) + error_of_erf, 4)

    def _power(self, x: Array, y: Operand) -> Array:
        if y not in (1, 2, 3, 0.5, -0.5, -1):
            raise no_bound_error("a power whose exponent is not the Python number 1, 2, 3, 0.5, -0.5 or -1")
        return self._bounded(x ** y, 1 if y == 2 else _ROOT)

    def pointwise(self, name: str, operands: list[Any], options: dict[str, Any]) -> Array:
        if name in _WITH_NO_ERROR:
            return POINTWISE[name](*operands, **options)
        formulas: dict[str, Callable[..., Array]] = {
            "add": self._add,
            "sub": lambda x, y, alpha=1: self._add(x, -y, alpha),
            "rsub": lambda x, y, alpha=1: self._add(y, -x, alpha),
            "mul": lambda x, y: self._bounded(x * y, 1),
            "gelu": self._gelu,
            "div": self._divided,
            "pow": self._power,
            "reciprocal": lambda x: self._bounded(1 / x, _ROOT),
            "sqrt": lambda x: self.perturbed(sqrt(x), _ROOT, False),
            "rsqrt": lambda x: self.perturbed(1 / sqrt(x), _ROOT, False),
            "leaky_relu": lambda x, slope=0.01: self._bounded(FUNCTIONS[name](x, slope), 2),
            "erf": lambda x: self.perturbed(FUNCTIONS[name](x), 0, absolute_units=_ERF),
            **dict.fromkeys(["exp", "log", "sin", "cos", "tanh", "sigmoid", "silu"],
                            lambda x: self._bounded(FUNCTIONS[name](x), _FUNCTION)),
        }
        if name not in formulas:
            raise no_bound_error(name)
        return formulas[name](*operands, **options)

    def _add_product(self, bias: Array, x: Array, y: Array, beta: float = 1, alpha: float = 1) -> Array:
        """The bias may be the first term of the sum."""
        if beta == alpha == 1 and bias.shape == y.shape[-1:] and bias.is_finite():
            return product(self, x, y, bias)
        terms = self._bounded(product(self, x, y) * alpha, 4)
        if beta == 0:
            return terms
        _require_moderate(terms)
        (terms + bias * beta).dense().require_each_within(_LARGEST)
        return terms + self.perturbed(bias * beta, x.shape[-1] + 4)

    def _variance(self, x: Array, axes: Any = None, correction: float | None = None, keepdim: bool = False) -> Array:
        rows = x.rows(axes)
        size, correction = rows.shape[-1], 1 if correction is None else correction
        if size - correction < 1:
            raise no_bound_error("a variance with no degree of freedom")
        _require_moderate(rows)
        return self._sum_of_squares(self._centred(rows.reshape([-1, size]))) / (Real(size) - correction)

    def _length(self, x: Array, order: float = 2, axes: Any = None, keepdim: bool = False) -> Array:
        if order != 2:
            raise no_bound_error("a norm that is not Euclidean")
        _require_moderate(x)
        return self.perturbed(sqrt(relu(self._sum_of_squares(x.rows(axes)))), _ROOT, False)

    def _log_softmax(self, x: Array, axis: int, half_to_float: bool = False) -> Array:
        """The total of the shifted exponentials is from 1 to n. Its relative error is an absolute one of its log."""
        size = x.shape[axis] if x.shape else 1
        _require_moderate(x)
        of_the_log = 1.4 * size + _EXP_IN_SOFTMAX + _FUNCTION * math.log(size)
        return self.perturbed(log_softmax(x, axis), 3, absolute_units=of_the_log)

    def on_axes(self, name: str, args: Any, options: dict[str, Any]) -> Any:
        if name in COMPARING_ALONG_AXES:
            return REDUCTIONS[name](REALS, *args, **options)
        args = [x.tagged(self) if isinstance(x, Array) else x for x in args]
        own: dict[str, Callable[..., Array]] = {
            "addmm": self._add_product, "baddbmm": self._add_product, "var": self._variance,
            "linalg_vector_norm": self._length, "_log_softmax": self._log_softmax}
        if name in own:
            return own[name](*args, **options)
        if name in ("sum", "mean") and not args[0].is_finite():
            raise no_bound_error(f"a {name} with an infinity in it")
        results = (LAYERS | REDUCTIONS)[name](self, *args, **options)
        if not isinstance(results, tuple):
            return results

        def statistics() -> Array:
            raise no_bound_error(f"the other results of {name}")
        return results[0], *[statistics] * (len(results) - 1)
