"""Finds the ends of the game's frames, in whichever loop it is running.

A frame ends at display.flip or display.update, if the game has looked for events since the last
ended. So one that is shown in several parts is still one frame. A loop that only shows, such as a
fade, or only looks, such as a pause, ends a frame after every few rounds."""

from __future__ import annotations

import sys
import time
from typing import Any, Callable

import pygame

from . import devices, picture, screen, system
from .host import in_window, refuse, replace_method

MOST_WAITS, MOST_CALLS = 2, 200  # in one frame of such a loop

SHORTEST_PACE, LONGEST_PACE = 0.004, 0.1  # seconds of a sleep that sets the rate

rate = 0.0  # that the game last gave to Clock.tick
sleep_rate = 0.0  # that its last sleep would give
has_vsync = False
_end_frame: Callable[[], None]
_looks = _shows = _waits = 0  # in this frame
_flip, _get, _peek, _clear = (
    pygame.display.flip,
    pygame.event.get,
    pygame.event.peek,
    pygame.event.clear,
)
_set_mode = pygame.display.set_mode


def _end() -> None:
    global _looks, _shows, _waits
    _looks = _shows = _waits = 0
    _end_frame()


def _present(*_: object, **__: object) -> None:
    global _shows
    if not pygame.display.get_surface():
        _flip()  # for its error
    _shows += 1
    if _looks or _waits >= MOST_WAITS or _shows >= MOST_CALLS:
        _end()


def _look(pump: bool = True) -> None:
    global _looks
    if (_looks and _waits >= MOST_WAITS or _looks >= MOST_CALLS) and pygame.display.get_surface():
        _end()
    _looks += 1
    if in_window:
        devices.drop_real_events()
    if pump:
        devices.pump()


def _get_events(eventtype: Any = None, pump: bool = True, exclude: Any = None) -> Any:
    _look(pump)
    return _get(eventtype, False, exclude)


def _peek_events(eventtype: Any = None, pump: bool = True) -> Any:
    _look(pump)
    return _peek(eventtype, False)


def _clear_events(eventtype: Any = None, pump: bool = True) -> None:
    _clear(eventtype, False)


def _poll() -> Any:
    events = _get_events()
    for event in events[1:]:
        pygame.event.post(event)
    return events[0] if events else pygame.event.Event(pygame.NOEVENT)


def _wait_for_event(timeout: int = 0) -> Any:
    deadline = pygame.time.get_ticks() + timeout
    while not (event := _poll()).type and (timeout <= 0 or pygame.time.get_ticks() < deadline):
        _end()
    return event


def _counted(wait: Callable[..., Any], unit: float) -> Callable[..., Any]:
    def counted(length: float) -> Any:
        global _waits, sleep_rate
        _waits += 1
        if SHORTEST_PACE <= length * unit <= LONGEST_PACE:
            sleep_rate = round(1 / (length * unit), 1)
        return wait(length)

    return counted


def _watch_clock() -> None:
    clock = type(pygame.time.Clock())
    real_tick = clock.tick

    def tick(self: Any, framerate: float = 0) -> int:
        global rate, _waits
        if framerate:
            rate = framerate
            _waits += 1
        return real_tick(self, framerate)

    replace_method(clock, "tick", tick)
    replace_method(clock, "tick_busy_loop", tick)  # a virtual sleep is exact


def _open_window(
    size: Any = (0, 0), flags: int = 0, depth: int = 0, display: int = 0, vsync: int = 0
) -> Any:
    global has_vsync
    has_vsync = bool(vsync)
    if flags & pygame.OPENGL:
        refuse("the game opens an OPENGL display, and Foothold runs only pygame's own drawing")
    flags &= ~(pygame.FULLSCREEN if in_window else pygame.FULLSCREEN | pygame.SCALED)
    surface = _set_mode(size, flags, depth, display if in_window else 0)
    devices.drop_real_events()
    screen.note_display(surface)
    return surface


def show(title: str, buttons_of: Callable[[int], int]) -> None:
    if pygame.display.get_caption()[0] != title:
        pygame.display.set_caption(title)
    _flip()
    devices.tell_controls(buttons_of)


def _after(first: Callable[[], None], function: Callable[[], None]) -> Callable[[], None]:
    def both() -> None:
        first()
        function()

    return both


def install(end_frame: Callable[[], None], end_last_frame: Callable[[], None]) -> None:
    global _end_frame
    _end_frame = end_frame
    replacements: dict[Any, dict[str, Callable[..., Any]]] = {
        pygame.display: {"flip": _present, "update": _present, "set_mode": _open_window},
        pygame: {"quit": _after(end_last_frame, pygame.quit)},
        pygame.event: {
            "get": _get_events,
            "peek": _peek_events,
            "clear": _clear_events,
            "poll": _poll,
            "wait": _wait_for_event,
            "pump": _look,
        },
        pygame.time: dict.fromkeys(("wait", "delay"), _counted(pygame.time.wait, 0.001)),
        time: {"sleep": _counted(system.sleep, 1)},
    }
    for module, functions in replacements.items():
        vars(module).update(functions)
    if sys.modules.get("pygame.window"):
        replace_method(
            getattr(pygame, "Window"),
            "flip",
            lambda _: refuse(
                "the game shows its frames by Window.flip; Foothold needs display.set_mode"
            ),
        )
    _watch_clock()
    devices.install()
    screen.install()
    picture.install()
    system.adapt_fonts()
    system.refuse_programs()
