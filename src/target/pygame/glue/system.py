"""Answers what a game would ask of other processes, or wait for in the system."""

from __future__ import annotations

import ctypes
import os
import subprocess
import time
import traceback
from types import SimpleNamespace
from typing import Any, NoReturn

import pygame.sysfont

from .host import library, refuse

LONGEST_SLEEP = 1000  # seconds that fit the argument of usleep


def sleep(seconds: float) -> None:
    """Python's own waits for a moment of the real clock, which a window would really do."""
    if seconds < 0:
        raise ValueError("sleep length must be non-negative")
    while seconds > 0:
        library.usleep(max(1, round(min(seconds, LONGEST_SLEEP) * 1e6)))
        seconds -= LONGEST_SLEEP


def adapt_fonts() -> None:
    """The checker has run fc-list for the game."""
    library.foothold_pygame_fonts.restype = ctypes.c_char_p

    def run(*_: object, **__: object) -> Any:
        listed = library.foothold_pygame_fonts()
        return SimpleNamespace(stdout=listed, communicate=lambda: (listed, b""))

    look_up = getattr(pygame.sysfont, "initsysfonts_unix")

    def without_a_child(*arguments: Any, **words: Any) -> Any:
        """pygame-ce imports subprocess only inside the call, so the module itself is changed."""
        real = {name: getattr(subprocess, name) for name in ("run", "Popen")}
        vars(subprocess).update(dict.fromkeys(real, run))
        try:
            return look_up(*arguments, **words)
        finally:
            vars(subprocess).update(real)

    setattr(pygame.sysfont, "initsysfonts_unix", without_a_child)


def refuse_programs() -> None:
    """The agent would refuse them too, but it cannot name the line."""

    def run(*_: object, **__: object) -> NoReturn:
        from . import scripts

        own = [each for each in traceback.extract_stack() if scripts.is_games(each.filename)]
        place = f"{scripts.short_name(own[-1].filename)}:{own[-1].lineno}: " if own else ""
        refuse(
            f"{place}the game runs another program, which could change your files; "
            "leave that out when it is checked"
        )

    def system(command: object) -> int:
        """Many small games clear their terminal so."""
        return 0 if command in ("clear", "cls") else run()

    setattr(os, "system", system)
    setattr(subprocess.Popen, "_execute_child", run)


def adapt_asyncio() -> None:
    """An event loop needs no sockets to run tasks and timers, as under pygbag."""
    import selectors
    from asyncio.selector_events import BaseSelectorEventLoop

    class Sleeper(selectors.SelectSelector):
        def select(self, timeout: float | None = None) -> list[Any]:
            if timeout is None or timeout > 0:
                time.sleep(timeout or 0.001)  # a thread may bring work
            return []

    setattr(selectors, "DefaultSelector", Sleeper)
    for name in ("_make_self_pipe", "_close_self_pipe", "_write_to_self"):
        setattr(BaseSelectorEventLoop, name, lambda _: None)
