"""Which line of the user's code is running."""

from types import FrameType
from typing import Iterable


def is_users_code(frame: FrameType) -> bool:
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    return package not in ("lemmacheck", "torch", "numpy", "einops", "contextlib", "copy")


def users_line(frames: Iterable[tuple[FrameType, int]]) -> tuple[str, int]:
    """The frames start with the innermost."""
    return next(((frame.f_code.co_filename, line) for frame, line in frames if is_users_code(frame)), ("", 0))
