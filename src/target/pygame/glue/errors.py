"""Tells an exception as the game's crash, or as the adapter's mistake."""

from __future__ import annotations

import os
import traceback
from typing import NoReturn

from . import scripts
from .host import ask, did_you_mean, refuse, tell

source = ask("source")
adapter_path = ask("adapter")


class Mistake(Exception):
    """In how the adapter uses Foothold. Its message stands alone."""


def _frames(error: BaseException) -> list[traceback.FrameSummary]:
    """The innermost first, without Foothold's and the importer's."""
    frames = traceback.StackSummary.extract(
        traceback.walk_tb(error.__traceback__), lookup_lines=False
    )
    return [frame for frame in reversed(frames) if not frame.filename.startswith("<")]


def _describe(error: BaseException) -> str:
    message = " ".join(str(error).split())
    if isinstance(error, Mistake):
        return message
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def _place(path: str) -> str:
    if path == adapter_path:
        return source
    return scripts.short_name(path) if scripts.is_games(path) else os.path.basename(path)


def _crash(what: str) -> NoReturn:
    tell(b"threw", (), what)
    raise SystemExit(what)


def threw(error: BaseException) -> NoReturn:
    if isinstance(error, SystemExit):
        what = f"called sys.exit({'' if error.code is None else repr(error.code)})"
    else:
        from . import hints

        what = f"raised an exception ({_describe(error).rstrip('.')}{hints.find_file(error)})"
    stack = [
        f"{_place(frame.filename)}:{frame.lineno}: in {frame.name}" for frame in _frames(error)
    ]
    _crash("\nat ".join([what, *stack]))


def thread_ended(error: BaseException | None) -> None:
    if error and not isinstance(error, SystemExit):
        threw(error)


def ended() -> NoReturn:
    _crash("came to the end of its main script")


def blame(error: BaseException, may_be_games: bool = False, hint: str = "") -> NoReturn:
    """For an error in a call of the adapter's. It is the adapter's mistake, unless `may_be_games`
    and the game's own code raised it."""
    line, message = None, _describe(error)
    for frame in _frames(error):
        if frame.filename == adapter_path:
            line = frame.lineno
            break
        if may_be_games and scripts.is_games(frame.filename):
            threw(error)
    if isinstance(error, SyntaxError) and error.filename == adapter_path:
        line, message = error.lineno, error.msg
    if isinstance(error, AttributeError) and getattr(error, "name", None):
        message += did_you_mean(error.name, dir(error.obj))
    refuse(f"{source}:{line}: {message}{hint}" if line else f"{source}: {message}{hint}")
