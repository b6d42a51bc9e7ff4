"""Which line of the user's code is running."""

from types import FrameType
from typing import Iterable


def users_line(frames: Iterable[tuple[FrameType, int]]) -> tuple[str, int]:
    """The frames start with the innermost."""
    for frame, line in frames:
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in ("lemmacheck", "torch", "numpy", "einops", "contextlib"):
            return frame.f_code.co_filename, line
    return "", 0
