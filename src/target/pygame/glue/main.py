"""Runs the game's script as __main__, as `python SCRIPT` would, or `python -m` in a package."""

import os
import random
import re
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


def _find_package(script: str) -> "tuple[str, str | None]":
    """The folder that the script imports from, and its package if it runs only as part of one."""
    folder = os.path.dirname(script)
    root = os.path.dirname(folder)
    while os.path.exists(os.path.join(root, "__init__.py")) and root != os.sep:
        root = os.path.dirname(root)
    names = os.path.relpath(folder, root).split(os.sep)
    with open(script, errors="replace") as file:
        imported = re.findall(r"(?m)^[ \t]*(?:from|import) +(\.|\w+)", file.read())
    has_namesake = any(os.path.exists(os.path.join(folder, names[0] + end)) for end in ("", ".py"))
    imports_own = names[0] in imported and not has_namesake and not find_spec(names[0])
    return (root, ".".join(names)) if "." in imported or imports_own else (folder, None)


def run() -> NoReturn:
    import pygame

    if pygame.version.vernum < (2,):
        refuse(f"Foothold needs pygame 2, and this is {pygame.version.ver}")
    from . import adapter, errors, loop, scripts

    script = os.path.abspath(sys.argv[2])
    scripts.install(sys.argv[1], script)
    loop.install(adapter.end_frame, adapter.end_last_frame)
    threading.excepthook = lambda failure: errors.thread_ended(failure.exc_value)
    sys.argv = sys.argv[2:]
    root, package = _find_package(script)
    sys.path.insert(0, root)
    random.seed(int(ask("seed")))
    loader = SourceFileLoader("__main__", script)
    names = vars(sys.modules["__main__"])
    names.update(__file__=script, __cached__=None, __loader__=loader, __package__=package)
    try:
        exec(loader.get_code("__main__") or "", names)
    except BaseException as error:
        if isinstance(error, SystemExit):
            adapter.end_last_frame()
        errors.threw(error)
    for thread in threading.enumerate():
        if not thread.daemon and thread is not threading.current_thread():
            thread.join()
    adapter.end_last_frame()
    errors.ended()


run()
