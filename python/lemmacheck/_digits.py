"""The digits of a Real, in the formats that Python has for floats. Every digit is true, and the last is rounded."""

import math
import re
from decimal import Decimal

from ._core import Real
from ._refusals import nearest_float

_FORMAT = re.compile(r"(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ]?)(?P<no_negative_zero>z?)(?P<alternate>#?)"
                     r"(?P<zero>0?)(?P<width>\d*)(?P<grouping>[,_]?)(?:\.(?P<precision>\d+))?(?P<kind>[eEfFgG%]?)",
                     re.DOTALL)
_LONGEST_POWER = 5000  # beyond it, a power of ten is divided out through logarithms
_LONGEST_FRACTION = 16  # of characters, in a printed tensor


def _whole_digits(x: Real) -> str:
    """Python refuses to turn a long int into text, but not a Decimal."""
    return str(Decimal(round(x)))


def _significant(size: Real, count: int) -> tuple[str, int]:
    """Gives that many significant digits, and the power of ten of the first."""
    if size == 0:
        return "0" * count, 0
    log_of_ten = Real(10).log()
    exponent = round(size.log() / log_of_ten + 0.25)  # at most 1 too high
    is_held_as_fraction = not repr(size).startswith("≈")
    if abs(exponent) <= _LONGEST_POWER or is_held_as_fraction:
        mantissa = size / Real(10) ** exponent
    else:
        mantissa = (size.log() - exponent * log_of_ten).exp()
    if mantissa < 1:
        mantissa, exponent = 10 * mantissa, exponent - 1
    digits = _whole_digits(mantissa * 10 ** (count - 1))
    return digits[:count], exponent + len(digits) - count


def _with_point(digits: str, decimals: int) -> tuple[str, str]:
    digits = digits.zfill(decimals + 1)
    return digits[:len(digits) - decimals], digits[len(digits) - decimals:]


def _parts(size: Real, kind: str, precision: int, keeps_zeros: bool) -> tuple[str, str, str]:
    """What stands before the point, the decimals, and what follows them."""
    if kind in ("f", "%"):
        scaled = size * 10 ** (precision + 2 * (kind == "%"))
        return *_with_point(_whole_digits(scaled), precision), kind.strip("f")
    count = precision + 1 if kind == "e" else max(precision, 1)
    digits, exponent = _significant(size, count)
    # With no kind, a float's format is "g" with at least one decimal.
    is_positional = kind != "e" and -4 <= exponent < count - (kind == "")
    whole, decimals = _with_point(digits, count - 1 - exponent * is_positional)
    if kind != "e" and not keeps_zeros:
        decimals = decimals.rstrip("0") or "0" * (kind == "" and is_positional)
    return whole, decimals, "" if is_positional else f"e{exponent:+03}"


def formatted(x: Real, spec: str) -> str:
    if not spec:
        return repr(x)
    parsed = _FORMAT.fullmatch(spec)
    if parsed is None:
        raise ValueError(f"a Real has no format {spec!r}: it takes those of a float, such as .30f")
    if abs(x) == math.inf:
        return format(nearest_float(x), spec)

    kind, grouping = parsed["kind"], parsed["grouping"]
    fill = parsed["fill"] or parsed["zero"] or " "
    align = parsed["align"] or ("=" if parsed["zero"] else ">")
    if kind or parsed["precision"]:
        whole, decimals, suffix = _parts(abs(x), kind.lower(), int(parsed["precision"] or 6), bool(parsed["alternate"]))
        point = "." if decimals or parsed["alternate"] else ""
        tail = point + decimals + (suffix.upper() if kind.isupper() else suffix)
        is_negative = x < 0 and not (parsed["no_negative_zero"] and not (whole + decimals).strip("0"))
    else:
        whole, tail, is_negative = "", repr(abs(x)), x < 0
    sign = "-" if is_negative else parsed["sign"].strip("-")
    room = max(int(parsed["width"] or 0) - len(sign), 0)
    if whole and grouping:
        zeros = max(room - len(tail), 1) if fill + align == "0=" else 1
        whole = format(Decimal(whole), f"0{zeros},").replace(",", grouping)
    if align == "=":
        return sign + (whole + tail).rjust(room, fill)
    return format(sign + whole + tail, f"{fill}{align}{parsed['width']}")


def briefly(x: Real) -> str:
    """A long fraction is shown as an irrational number is."""
    text = repr(x)
    return text if len(text) <= _LONGEST_FRACTION or text.startswith("≈") else "≈" + formatted(x, ".12g")
