"""The format of pickles. Users store them, so these functions keep their names and read every earlier version."""

from dataclasses import fields
from typing import Any

from ._core import Flat, Real

VERSION = 1


def check_version(version: int) -> None:
    if version != VERSION:
        raise ValueError(f"this pickle has version {version} of lemmacheck's format, and this release reads version "
                         f"{VERSION}: upgrade lemmacheck")


def load_real(version: int, formulas: Any) -> Real:
    check_version(version)
    return Flat.of_formulas(formulas).reals()[0]


def load_record(version: int, kind: type, contents: dict[str, Any]) -> Any:
    check_version(version)
    return kind(**contents)


def reduce_real(x: Real) -> tuple[Any, ...]:
    return load_real, (VERSION, Flat([x]).formulas())


def reduce_record(record: Any) -> tuple[Any, ...]:
    """Pickles a dataclass by the names of its fields."""
    return load_record, (VERSION, type(record), {each.name: getattr(record, each.name) for each in fields(record)})
