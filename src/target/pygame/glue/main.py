"""Runs the game's script as __main__, as `python SCRIPT` would."""

import os
import random
import sys
import threading
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec
from typing import NoReturn

from .host import ask, refuse

LEAST_PYTHON = (3, 8)

if sys.version_info < LEAST_PYTHON:
    refuse(f"Foothold needs Python 3.8 or later, and {sys.executable} is older")
if not find_spec("pygame"):
    refuse(f"{sys.executable} has no pygame; install it, or name another python as the engine")


def run() -> NoReturn:
    import pygame

    if pygame.version.vernum < (2,):
        refuse(f"Foothold needs pygame 2, and this is {pygame.version.ver}")
    from . import adapter, errors, loop, scripts

    script = os.path.abspath(sys.argv[2])
    scripts.install(sys.argv[1], script)
    loop.install(adapter.end_frame)
    threading.excepthook = lambda failure: errors.thread_ended(failure.exc_value)
    sys.argv = sys.argv[2:]
    sys.path.insert(0, os.path.dirname(script))
    random.seed(int(ask("seed")))
    loader = SourceFileLoader("__main__", script)
    names = vars(sys.modules["__main__"])
    names.update(__file__=script, __cached__=None, __loader__=loader)
    try:
        exec(loader.get_code("__main__") or "", names)
    except BaseException as error:
        errors.threw(error)
    errors.ended()


run()
