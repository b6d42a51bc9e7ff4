"""Shows how much of a finite domain is settled, while a long proof runs."""

import sys
import time


class Progress:
    """A terminal gets one line that is rewritten. A log or a notebook gets a line now and then."""

    _QUIET_SECONDS = 3

    def __init__(self) -> None:
        self._is_a_terminal = sys.stderr.isatty()
        self._start = time.monotonic()
        self._next = self._QUIET_SECONDS if self._is_a_terminal else 10.0
        self._has_a_line = False
        self._share = 0.0

    def show(self, share: float) -> None:
        """A search that starts again does not take back what the one before it settled."""
        self._share = share = max(share, self._share)
        seconds = time.monotonic() - self._start
        if seconds < self._next:
            return
        self._next = seconds + (0.2 if self._is_a_terminal else 10)
        text = f"lemmacheck: {min(share, 0.999):.1%} of the inputs are settled after {seconds:.0f} s"
        self._has_a_line = self._is_a_terminal
        print(f"\r{text}\x1b[K" if self._is_a_terminal else text, end="" if self._is_a_terminal else "\n",
              file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._has_a_line:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
