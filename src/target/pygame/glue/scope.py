"""foothold.scope: the game's variables, to read and to assign."""

from __future__ import annotations

import ctypes
import os
import sys
from types import FrameType
from typing import Any

from . import scripts
from .errors import Mistake
from .host import did_you_mean

paused: FrameType | None = None  # the innermost that ran as the game's last frame ended


def _is_named(path: str, name: str) -> bool:
    return path.endswith(os.sep + name)


def own_modules() -> dict[str, dict[str, Any]]:
    """The globals of each of the game's scripts, by its path. The shortest is first."""
    paths = {
        os.path.abspath(path): vars(module)
        for module in reversed(
            list(sys.modules.values())
        )  # a script that imports itself is __main__
        if isinstance(path := getattr(module, "__dict__", {}).get("__file__"), str)
    }
    return {path: paths[path] for path in sorted(paths, key=len) if scripts.is_games(path)}


def _find_globals(name: str) -> dict[str, Any]:
    own = own_modules()
    for path in own:
        if _is_named(path, name):
            return own[path]
    known = [os.path.basename(path) for path in own]
    raise Mistake(f'the game has not imported a script "{name}"{did_you_mean(name, known)}')


class Scope:
    """Looks each name up as it is used, so it may be made before the variables exist."""

    __slots__ = ("__script", "__function", "__globals")

    def __init__(self, script: str, function: str | None = None) -> None:
        object.__setattr__(self, "_Scope__script", os.path.normpath(script))
        object.__setattr__(self, "_Scope__function", function)
        object.__setattr__(self, "_Scope__globals", None)

    def __frame(self) -> FrameType:
        frame, running = paused, []
        while frame:
            code = frame.f_code
            if _is_named(code.co_filename, self.__script):
                if code.co_name == self.__function:
                    return frame
                running.append(code.co_name)
            frame = frame.f_back
        raise AttributeError(
            f'no function "{self.__function}" of {self.__script} is running'
            + did_you_mean(self.__function, running)
        )

    def __variables(self) -> Any:
        if self.__function:
            return self.__frame().f_locals
        if self.__globals is None:
            object.__setattr__(self, "_Scope__globals", _find_globals(self.__script))
        return self.__globals

    def __lacks(self, name: str) -> AttributeError:
        owner = f"{self.__function} in {self.__script}" if self.__function else self.__script
        error = AttributeError(
            f'{owner} has no variable "{name}"{did_you_mean(name, self.__variables())}'
        )
        error.name = ""  # or Python fills it in, and a second name is suggested
        return error

    def __getattr__(self, name: str) -> Any:
        try:
            return self.__variables()[name]
        except KeyError:
            raise self.__lacks(name) from None

    def __setattr__(self, name: str, value: object) -> None:
        variables = self.__variables()
        if name not in variables:
            raise self.__lacks(name)
        variables[name] = value
        if self.__function and sys.version_info < (3, 13):  # f_locals was a copy
            ctypes.pythonapi.PyFrame_LocalsToFast(ctypes.py_object(self.__frame()), 0)
