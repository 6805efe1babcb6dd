"""Loads the game's own scripts, from source, and rewrites them on the way."""

from __future__ import annotations

import ast
import os
import re
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import TYPE_CHECKING

from . import screen, system
from .host import ask, refuse

if TYPE_CHECKING:
    from .params import Param

top = main = ""
names_a_rate = False  # a script calls Clock.tick with one, though a menu may not
_changes: dict[str, list[tuple[Param, float]]] = {}  # by the path of a script
_get_code = SourceFileLoader.get_code


def is_games(path: str) -> bool:
    return path.startswith(top + os.sep) and "-packages/" not in path[len(top) :]


def short_name(path: str) -> str:
    return os.path.relpath(path, top)


def list_params() -> list[Param]:
    from . import params

    return params.find(top, main)


def _get_games_code(loader: SourceFileLoader, name: str) -> CodeType | None:
    global names_a_rate
    path = os.path.abspath(loader.path)
    if not is_games(path):
        return _get_code(loader, name)
    source = loader.get_data(path)
    tree = ast.parse(source, path)
    for param, value in _changes.get(os.path.realpath(path), ()):
        param.rewrite(tree, value)
    screen.prepare_script(source, tree)
    names_a_rate |= bool(re.search(rb"(?im)^[^#\n]*clock\w*\.tick\w*\( *[^ )0]", source))
    if re.search(rb"\basyncio\b", source):
        system.adapt_asyncio()
    return compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)


def install(top_folder: str, main_script: str) -> None:
    global top, main
    top, main = os.path.realpath(top_folder), main_script
    wanted = [line.split("=") for line in ask("changes").splitlines()]
    known = {param.name: param for param in list_params()} if wanted else {}
    for name, value in wanted:
        if name not in known:
            refuse(f"the game no longer has the parameter {name}")
        _changes.setdefault(known[name].script, []).append((known[name], float(value)))
    setattr(SourceFileLoader, "get_code", _get_games_code)
