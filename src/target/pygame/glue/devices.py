"""The keyboard and the mouse that the game sees. Their events are posted to pygame's own queue,
which is never pumped for the game, so in a window no real input reaches it."""

from __future__ import annotations

import ctypes
import struct
from typing import Any, Callable

import pygame

from .host import tell

SCANCODES = 512
MODIFIERS = {
    getattr(pygame, f"K_{side}{name}"): getattr(pygame, f"KMOD_{side}{name}")
    for side in "LR"
    for name in ("SHIFT", "CTRL", "ALT", "GUI")
}
# From SDL_events.h. What is posted has a type above these, whatever it stands for.
SDL_QUIT, SDL_WINDOWEVENT, SDL_KEYDOWN, SDL_KEYUP, SDL_LAST_INPUT = (
    0x100,
    0x200,
    0x300,
    0x301,
    0x7FFF,
)
SDL_GETEVENT, SDL_FOCUS_LOST, SDL_EVENT_BYTES = 2, 13, 56

sdl = ctypes.CDLL(pygame.base.__file__)  # so that a wheel's own copy of SDL is found
sdl.SDL_GetKeyName.restype = ctypes.c_char_p
_get_pressed = pygame.key.get_pressed
_held: dict[int, int] = {}  # each key's scancode
_arrived: tuple[set[int], set[int]] = (set(), set())  # scancodes that went up, and down
_just = _arrived
_states: dict[frozenset[int], Any] = {}
_repeat = (0, 0)  # the last key to go down, and when it is next repeated
_mouse, _is_clicked = (0, 0), False


def is_key(value: object) -> bool:
    return type(value) is int and 0 < value < 2**31 and sdl.SDL_GetScancodeFromKey(value) != 0


def _mods() -> int:
    return sum(MODIFIERS.get(key, 0) for key in _held)


def _post(key: int, down: bool) -> None:
    text = chr(key) if key < 128 else ""
    facts = {
        "key": key,
        "scancode": sdl.SDL_GetScancodeFromKey(key),
        "mod": _mods(),
        "window": None,
    }
    facts["unicode"] = text.upper() if _mods() & pygame.KMOD_SHIFT else text
    pygame.event.post(pygame.event.Event(pygame.KEYDOWN if down else pygame.KEYUP, facts))


def send(key: int, down: bool) -> None:
    global _repeat
    scancode = sdl.SDL_GetScancodeFromKey(key)
    if down:
        _held[key] = scancode
        delay = pygame.key.get_repeat()[0]
        _repeat = (key, pygame.time.get_ticks() + delay) if delay else (0, 0)
    else:
        _held.pop(key, None)
    _arrived[down].add(scancode)
    _post(key, down)


def send_mouse(place: tuple[int, int], down: bool) -> None:
    """Its left button, or else it moves."""
    global _mouse, _is_clicked
    facts = {"pos": place, "touch": False, "window": None}
    if down == _is_clicked:
        moved = (place[0] - _mouse[0], place[1] - _mouse[1])
        event = pygame.event.Event(pygame.MOUSEMOTION, facts, rel=moved, buttons=(0, 0, 0))
    else:
        kind = pygame.MOUSEBUTTONDOWN if down else pygame.MOUSEBUTTONUP
        event = pygame.event.Event(kind, facts, button=pygame.BUTTON_LEFT)
    _mouse, _is_clicked = place, down
    pygame.event.post(event)


def _put_mouse(*place: Any) -> None:
    global _mouse
    x, y = pygame.Vector2(*place)
    _mouse = (int(x), int(y))


def pump() -> None:
    """What the game would have learnt by pumping."""
    global _arrived, _just, _repeat
    _just, _arrived = _arrived, (set(), set())
    key, due = _repeat
    if key in _held and pygame.time.get_ticks() >= due:
        delay, interval = pygame.key.get_repeat()
        _repeat = (key, due + (interval or delay)) if delay else (0, 0)
        _post(key, True)


def _state(scancodes: Any) -> Any:
    down = frozenset(scancodes)
    if down not in _states:
        flags = [False] * SCANCODES
        for scancode in down:
            flags[scancode] = True
        _states[down] = type(_get_pressed())(flags)
    return _states[down]


def tell_controls(buttons_of: Callable[[int], int]) -> None:
    """Takes the window's real events, and tells those that are controls."""
    event = ctypes.create_string_buffer(SDL_EVENT_BYTES)
    sdl.SDL_PumpEvents()
    while sdl.SDL_PeepEvents(event, 1, SDL_GETEVENT, SDL_QUIT, SDL_LAST_INPUT) > 0:
        kind, detail, repeats, key = struct.unpack_from("I8xBB6xi", event)
        if kind in (SDL_KEYDOWN, SDL_KEYUP):
            name = sdl.SDL_GetKeyName(key).decode()
            tell(b"control", (kind == SDL_KEYDOWN, repeats, buttons_of(key)), name)
        elif kind == SDL_QUIT:
            tell(b"control", (), "closed")
        elif kind == SDL_WINDOWEVENT and detail == SDL_FOCUS_LOST:
            tell(b"control", (), "unfocused")


def drop_real_events() -> None:
    """Those of SDL's, and those that pygame makes of them. They differ with the display."""
    sdl.SDL_FlushEvents(SDL_QUIT, SDL_LAST_INPUT)
    sdl.SDL_FlushEvents(pygame.ACTIVEEVENT, pygame.WINDOWHITTEST)


def install() -> None:
    answers: dict[str, Callable[[], object]] = {
        "get_pressed": lambda: _state(_held.values()),
        "get_just_pressed": lambda: _state(_just[True]),
        "get_just_released": lambda: _state(_just[False]),
        "get_mods": _mods,
        "get_focused": lambda: True,
    }
    for name, answer in answers.items():
        if hasattr(pygame.key, name):
            setattr(pygame.key, name, answer)
    vars(pygame.mouse).update(
        get_pressed=lambda num_buttons=3: (_is_clicked, *(False,) * (num_buttons - 1)),
        get_pos=lambda: _mouse,
        set_pos=_put_mouse,
        get_rel=lambda: (0, 0),
    )
