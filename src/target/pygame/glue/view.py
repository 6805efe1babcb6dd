"""Turns what an adapter returns into what the host is told (engine/tell.h)."""

from __future__ import annotations

from enum import Enum
from numbers import Real
from types import MethodType
from typing import Any, NoReturn, Sequence

import pygame

from .errors import Mistake
from .host import did_you_mean

DEEPEST_FACTS, MOST_QUOTED = 32, 80
STATUSES = {"playing": 0, "won": 1, "dead": 2}
# Each with its place among the numbers of a view.
NUMBERS = {"vx": 6, "vy": 7, "room": 8, "resource": 9, "ticks": 18}
BOXES = {"player": 1, "bounds": 10, "goal": 14}
STATUS, GROUNDED, COUNT = 0, 5, 19
FIELDS = {"status", "grounded", "mode", "broken", *NUMBERS, *BOXES}
NO_BOX = (0, 0, 0, 0)
SEQUENCES = (list, tuple, pygame.Rect, pygame.Vector2, getattr(pygame, "FRect", tuple))


def wrong(what: str, value: object, wanted: str) -> NoReturn:
    is_plain = value is None or isinstance(value, (str, int, float, tuple))
    shown = repr(value)[:MOST_QUOTED] if is_plain else f"a {type(value).__name__}"
    raise Mistake(f"{what} is {shown}; it must be {wanted}")


def _is_number(value: object) -> bool:
    return isinstance(value, (int, float, Real))


def _is_there(value: object) -> bool:
    return bool(value) if isinstance(value, pygame.sprite.GroupSingle) else value is not None


def box(value: Any, what: str) -> Sequence[float]:
    if type(value) is pygame.Rect:
        return tuple(value)
    found = value.sprite if isinstance(value, pygame.sprite.GroupSingle) else value
    found = getattr(found, "rect", found)
    if isinstance(found, MethodType):
        found = found()
    if isinstance(found, dict):
        found = [found.get("x"), found.get("y"), found.get("w"), found.get("h")]
    if not isinstance(found, SEQUENCES) or len(found) != 4 or not all(map(_is_number, found)):
        wrong(what, value, "a Rect, a sprite that has one, or x, y, w and h")
    return tuple(found)


def facts(value: Any, what: str, depth: int = 0) -> str:
    """A mode or a key, as text. Equal values give equal text, whatever the order of a set."""
    if value is None:
        return ""
    if isinstance(value, (str, bytes, Enum)):
        return repr(value)
    if _is_number(value):
        return str(int(value)) if value % 1 == 0 else repr(float(value))
    if depth == DEEPEST_FACTS:
        raise Mistake(f"{what} is nested more than {depth} deep, or holds itself")
    if not isinstance(value, (*SEQUENCES, dict, set, frozenset)):
        wrong(
            f"an item of {what}" if depth else what,
            value,
            "a number, a string, a Rect, or a tuple, list, set or dict of those",
        )
    items = value.items() if isinstance(value, dict) else value
    texts = [facts(item, what, depth + 1) for item in items]
    return f"({','.join(texts if isinstance(value, SEQUENCES) else sorted(texts))})"


def targets(listed: Any) -> list[tuple[str, Sequence[float]]]:
    """Each one's name, and its numbers."""
    if not isinstance(listed, (list, tuple)):
        wrong("what targets() returns", listed, "a list")
    told: list[tuple[str, Sequence[float]]] = []
    for index, one in enumerate(listed):
        what = f"targets()[{index}]"
        if not isinstance(one, dict):
            wrong(what, one, "a dict with a name and a box")
        for field in one:
            if field not in ("name", "box", "taken"):
                raise Mistake(f'{what} has no field "{field}"; it has name, box and taken')
        if not isinstance(one.get("name"), (str, int)):
            wrong(f'{what}["name"]', one.get("name"), "a string or a whole number")
        numbers = (*box(one.get("box"), f'{what}["box"]'), bool(one.get("taken")))
        told.append((str(one["name"]), numbers))
    return told


class View:
    def __init__(self) -> None:
        self.numbers: list[float] = [0] * COUNT
        self.mode = self.broken = ""

    def player(self) -> Sequence[float]:
        return self.numbers[BOXES["player"] : BOXES["player"] + 4]

    def is_playing(self) -> bool:
        return self.numbers[STATUS] == STATUSES["playing"]

    def take(self, seen: Any) -> bool:
        """Returns whether there is a player. One that has gone stays where it was last seen."""
        if not isinstance(seen, dict):
            wrong("what observe() returns", seen, "a dict with a status and a player")
        if not FIELDS.issuperset(seen):
            field = next(field for field in seen if field not in FIELDS)
            raise Mistake(f'observe() has no field "{field}"{did_you_mean(field, FIELDS)}')
        status = seen.get("status")
        if not isinstance(status, str) or status not in STATUSES:
            wrong('observe()["status"]', status, '"playing", "won" or "dead"')
        numbers = self.numbers
        numbers[STATUS], numbers[GROUNDED] = STATUSES[status], bool(seen.get("grounded"))
        for field, at in BOXES.items():
            value = seen.get(field)
            if _is_there(value):
                numbers[at : at + 4] = box(value, f'observe()["{field}"]')
            elif field != "player":
                numbers[at : at + 4] = NO_BOX
        for field, at in NUMBERS.items():
            value = seen.get(field)
            if value is not None and not _is_number(value):
                wrong(f'observe()["{field}"]', value, "a number")
            numbers[at] = value or 0
        self.mode = facts(seen.get("mode"), 'observe()["mode"]')
        self.broken = str(seen.get("broken") or "")
        return _is_there(seen.get("player"))
