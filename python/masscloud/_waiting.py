"""Waiting for long calls.

Python handles Ctrl-C only between its own instructions. So a long call runs on another thread, and the caller waits for
it in Python, where it can also show progress.
"""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable
from typing import TypeAlias, TypeVar

from . import _core

T = TypeVar("T")
Progress: TypeAlias = bool | Callable[[float], object]

POLL_SECONDS = 0.1
BAR_WIDTH = 32


def _draw_bar(share: float) -> None:
    print(f"\r[{'=' * int(share * BAR_WIDTH):{BAR_WIDTH}}] {share:4.0%}", end="", file=sys.stderr, flush=True)


def wait_for(work: Callable[[_core.Progress], T], progress: Progress = False, grace: float | None = 1.0) -> T:
    """Return the result of `work`.

    Ctrl-C, or an exception in `progress`, cancels the work and is raised once that has ended, or after `grace` seconds.
    """
    handle, has_ended = _core.Progress(), threading.Event()
    results: list[T] = []
    errors: list[BaseException] = []
    report = progress if callable(progress) else _draw_bar if progress else lambda _: None

    def run() -> None:
        try:
            results.append(work(handle))
        except BaseException as error:
            errors.append(error)
        finally:
            has_ended.set()

    try:
        threading.Thread(target=run, name="masscloud", daemon=True).start()
        while not has_ended.wait(POLL_SECONDS):
            report(handle.share())
        if results:
            report(1.0)
    except BaseException:
        handle.cancel()
        has_ended.wait(grace)
        raise
    finally:
        if report is _draw_bar:
            print(file=sys.stderr)
    if errors:
        raise errors.pop()
    return results.pop()
