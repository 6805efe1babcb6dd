"""Looks into the running game for what the reader of an error needs to know next."""

from __future__ import annotations

import os
import re
from itertools import islice
from types import ModuleType
from typing import Any, Iterator

import pygame

from . import scope, scripts
from .host import in_window

MOST_OBJECTS, MOST_ITEMS, MOST_NAMED = 20000, 200, 2
PLAYER = re.compile("player|hero|character", re.IGNORECASE)
JUMPS = re.compile("jump|ground", re.IGNORECASE)
QUOTED = re.compile(r"'([^']+)'")
WOULD_FIND = (
    "`foothold play` needs exactly, even with windows_paths"
    if in_window
    else "windows_paths = true in foothold.ini would find"
)


def _roots() -> Iterator[tuple[str, Any]]:
    """Each variable that foothold.scope can reach, and how."""
    frames, frame = [], scope.paused
    while frame:
        frames.append(frame)
        frame = frame.f_back
    for frame in reversed(frames):
        path, function = frame.f_code.co_filename, frame.f_code.co_name
        if scripts.is_games(path) and function != "<module>":
            for name, value in frame.f_locals.items():
                yield f'foothold.scope("{os.path.basename(path)}", "{function}").{name}', value
    for path, variables in scope.own_modules().items():
        for name, value in variables.items():
            yield f'foothold.scope("{os.path.basename(path)}").{name}', value


def _members(value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, pygame.sprite.GroupSingle):
        yield ".sprite", value.sprite
    elif isinstance(value, dict):
        yield from ((f"[{key!r}]", item) for key, item in value.items() if type(key) in (str, int))
    elif isinstance(value, (list, tuple)):
        yield from ((f"[{index}]", item) for index, item in enumerate(value))
    elif not isinstance(value, ModuleType) and not callable(value):
        yield from ((f".{name}", item) for name, item in getattr(value, "__dict__", {}).items())


def _rate(way: str, value: Any) -> int:
    """How much it looks like the player; 0 if not at all."""
    is_named = bool(PLAYER.search(re.split(r"[.\[]", way.replace(".sprite", ""))[-1]))
    if isinstance(value, pygame.Rect):
        return is_named
    if isinstance(value, (type, ModuleType)) or not hasattr(value, "__dict__"):
        return 0
    names = [*vars(value), *vars(type(value))]
    if {"rect", "hitbox", "pos", "position", "x"}.isdisjoint(names):
        return 0
    is_named |= bool(PLAYER.search(type(value).__name__))
    return 2 * is_named + 2 * any(JUMPS.search(str(name)) for name in names)


def find_player() -> str:
    """The end of a message that says where the player seems to be. Breadth first, so that each
    object is reached by its shortest way."""
    queue, seen, found = list(_roots()), set(), []
    for way, value in queue:
        if id(value) in seen or isinstance(value, (str, int, float)) or "__" in way:
            continue
        seen.add(id(value))
        found.append((_rate(way, value), way))
        if len(queue) < MOST_OBJECTS:
            queue += [(way + step, item) for step, item in islice(_members(value), MOST_ITEMS)]
    best = max((rating for rating, _ in found), default=0)
    ways = [way for rating, way in found if rating == best][:MOST_NAMED]
    if not best:
        return "; no player is to be seen, so `start` may have to get past a menu"
    return f"; the player may be {' or '.join(ways)}"


def _as_on_windows(path: str) -> str | None:
    found = os.sep if os.path.isabs(path) else ""
    for name in filter(None, re.split(r"[/\\]", path)):
        try:
            there = [".", "..", *os.listdir(found or ".")]
        except OSError:
            return None
        fits = [each for each in there if each.lower() == name.lower()]
        if not fits:
            return None
        found = os.path.join(found, name if name in fits else fits[0])
    return found


def find_file(error: BaseException) -> str:
    """The end of a message about a missing file that Windows would have found, or ""."""
    if not isinstance(error, (OSError, pygame.error)):
        return ""
    for path in [getattr(error, "filename", None), *QUOTED.findall(str(error))]:
        real = isinstance(path, str) and not os.path.exists(path) and _as_on_windows(path)
        if real:
            return f'; there is "{real}", which {WOULD_FIND}'
    return ""
