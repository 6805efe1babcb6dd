"""The API of an adapter (include/foothold/foothold.pyi), and the glue's side of engine/tell.h.

The game keeps its own loop, and calls `end_frame`. `start` and `tick` run in a second thread, which
takes turns with the game's, so that foothold.step can wait for the next frame to end."""

from __future__ import annotations

import gc
import math
import sys
import threading
from itertools import count
from types import ModuleType, SimpleNamespace
from typing import Any, Callable, Generator, Iterator

import pygame

from . import devices, errors, loop, picture, scope, screen, scripts, view
from .errors import Mistake
from .host import ask, did_you_mean, refuse, tell

MOST_BUTTONS, USUAL_HZ, MOST_ABSENT_SECONDS = 32, 60, 10
NOT_THERE_YET = (AttributeError, LookupError, TypeError)
PARAM_TYPES = {float: 0, int: 2}  # fh_param_type
FUNCTIONS = ("start", "tick", "observe", "key", "camera", "targets")
FIELDS: dict[str, tuple[Any, str]] = {
    "name": (str, "a string"),
    "tick_hz": ((int, float), "a number"),
    "y_up": (bool, "True or False"),
    "pixels": (bool, "True or False"),
    "buttons": (dict, "a dict"),
    "levels": ((list, tuple, range), "a list"),
    **dict.fromkeys(FUNCTIONS, (Callable, "a function")),
}

_game: Any = None
_held = 0
_is_playing = False
_view = view.View()


class Task:
    """Runs functions of the adapter's, which may stop for a frame."""

    def __init__(self) -> None:
        self.work: Callable[[], object] | None = None
        self._its_turn, self._games_turn = threading.Lock(), threading.Lock()
        self._its_turn.acquire()
        self._games_turn.acquire()
        self.thread: threading.Thread | None = None

    def _run(self) -> None:
        ask("seed")  # in a window, a thread's clocks are virtual once it has told anything
        self._its_turn.acquire()
        while self.work:
            try:
                self.work()
            except BaseException as error:
                errors.blame(error, may_be_games=True)
            self.work = None
            self.pause()

    def begin(self, function: Callable[..., object], *arguments: object) -> None:
        self.work = lambda: function(*arguments)
        if not self.thread:
            self.thread = threading.Thread(target=self._run, daemon=True)
            self.thread.start()
        self.resume()

    def resume(self) -> None:
        self._its_turn.release()
        self._games_turn.acquire()

    def pause(self) -> None:
        self._games_turn.release()
        self._its_turn.acquire()

    def is_current(self) -> bool:
        return self.thread is not None and threading.current_thread() is self.thread


_task = Task()


def _hold(mask: int) -> None:
    global _held
    if mask != _held:
        for key in dict.fromkeys(_game.buttons.values()):
            its = _buttons_of(key)
            if bool(mask & its) != bool(_held & its):
                devices.send(key, bool(mask & its))
        _held = mask


def _buttons_of(key: int) -> int:
    return sum(1 << i for i, each in enumerate(_game.buttons.values()) if each == key)


def _check_key(key: object, what: str) -> None:
    if not devices.is_key(key):
        view.wrong(what, key, "a key constant, such as pygame.K_SPACE")


# What the adapter is given.


def game(*positional: object, **fields: Any) -> None:
    global _game
    if _game:
        raise Mistake("foothold.game is called twice")
    if positional:
        raise Mistake("foothold.game takes its fields by name, such as buttons={...}")
    if "TODO" in fields:
        raise Mistake("it is not filled in yet; do its TODOs, then delete its TODO field")
    for field, value in fields.items():
        if field not in FIELDS:
            raise Mistake(f'foothold.game has no field "{field}"{did_you_mean(field, FIELDS)}')
        if value is not None and not isinstance(value, FIELDS[field][0]):
            view.wrong(field, value, FIELDS[field][1])
    given = SimpleNamespace(**{**dict.fromkeys(FIELDS), **fields})
    if not given.observe:
        raise Mistake("foothold.game needs an `observe` function")
    if given.tick_hz is not None and not 0 < given.tick_hz < math.inf:
        raise Mistake("tick_hz must be more than 0")
    if not 0 < len(given.buttons or ()) <= MOST_BUTTONS:
        raise Mistake(
            f"foothold.game needs 1 to {MOST_BUTTONS} buttons, such as "
            'buttons={"jump": pygame.K_SPACE}'
        )
    for name, key in given.buttons.items():
        if not isinstance(name, str):
            view.wrong("the name of a button", name, "a string")
        _check_key(key, f'the button "{name}"')
    for level in given.levels or ():
        if not isinstance(level, (str, int)):
            view.wrong("a level", level, "a name or a number")
    _game = given


def _check_may_step(what: str) -> None:
    if not _task.is_current():
        raise Mistake(f"{what} works only in `start` or `tick`")


def step(held: Any = None) -> None:
    _check_may_step("foothold.step")
    held = {} if held is None else held
    if not isinstance(held, dict):
        view.wrong("what foothold.step was given", held, 'buttons, such as {"right": True}')
    for name in held.keys() - _game.buttons.keys():
        raise Mistake(
            f'foothold.step was given "{name}", which is not a button'
            + did_you_mean(name, _game.buttons)
        )
    _hold(sum(1 << i for i, name in enumerate(_game.buttons) if held.get(name)))
    _task.pause()


def press(key: int) -> None:
    _check_may_step("foothold.press")
    _check_key(key, "what foothold.press was given")
    devices.send(key, True)
    _task.pause()
    devices.send(key, False)
    if not _is_playing:
        _task.pause()


def click(*place: Any) -> None:
    """The mouse comes first, since many a menu acts on what was under it in the frame before."""
    if _is_playing or not _task.is_current():
        raise Mistake("foothold.click works only in `start`")
    if len(place) != 2 or not all(isinstance(each, (int, float)) for each in place):
        raise Mistake("foothold.click takes an x and a y, in the window's pixels")
    for down in (False, True, False):
        devices.send_mouse((int(place[0]), int(place[1])), down)
        _task.pause()


# Calling the adapter.


def _load() -> None:
    api = sys.modules["foothold"] = ModuleType("foothold")
    vars(api).update(game=game, step=step, press=press, click=click, scope=scope.Scope)
    adapter = sys.modules["foothold_adapter"] = ModuleType("foothold_adapter")
    adapter.__file__ = path = errors.adapter_path
    try:
        with open(path, "rb") as file:
            exec(compile(file.read(), path, "exec", dont_inherit=True), vars(adapter))
    except BaseException as error:
        errors.blame(error)
    if not _game:
        refuse(f"{errors.source}: it must call foothold.game")


def _refuse_result(function: Any, why: object) -> None:
    code = getattr(function, "__code__", None)
    refuse(f"{errors.source}:{code.co_firstlineno}: {why}" if code else f"{errors.source}: {why}")


def _call(function: Callable[[], Any], convert: Callable[[Any], Any]) -> Any:
    try:
        result = function()
    except BaseException as error:
        errors.blame(error)
    try:
        return convert(result)
    except Mistake as mistake:
        _refuse_result(function, mistake)


# The run. Each `yield` lets the game run a frame.


def _describe(level: str, tick_hz: float) -> None:
    # A `tick` of the adapter's own may feed the game in a way that a display's frames would miss.
    has_frame = not _game.tick
    paces_itself = bool(loop.rate or loop.sleep_rate or scripts.names_a_rate)
    ignores_display = paces_itself and not loop.has_vsync
    own = (tick_hz, bool(_game.y_up), bool(_game.key), has_frame)
    traits = (*own, True, False, True, ignores_display, bool(_game.targets))  # as in tell_game
    caption = pygame.display.get_caption()[0]
    tell(b"game", traits, _game.name or ("" if caption == "pygame window" else caption))
    for name in _game.buttons:
        tell(b"button", (), name)
    if not level:
        for name in _game.levels or ():
            tell(b"level", (), str(name))
        for param in scripts.list_params():
            tell(b"param", (param.value, PARAM_TYPES[type(param.value)]), param.name)
    tell(b"loaded")


def _wait(why: str) -> Iterator[None]:
    tell(b"wait", (), why)
    yield


def _find_player() -> str:
    from . import hints

    return hints.find_player()


def _wait_for_player(tick_hz: float) -> Iterator[None]:
    """What `observe` reads may not exist until a title or a fade has passed, so for a while it may
    fail."""
    hint, patience = "", round(MOST_ABSENT_SECONDS * tick_hz)
    for frame in count():
        picture.watch()
        yield from _wait(f'observe()["player"] is still None{hint}')
        picture.hide_what_is_unread()
        if frame == patience:
            hint = _find_player()
        try:
            seen = _game.observe()
        except BaseException as error:
            if isinstance(error, NOT_THERE_YET) and frame < patience:
                continue
            errors.blame(error, hint=hint)
        try:
            if _view.take(seen):
                return
        except Mistake as mistake:
            hint = _find_player() if '["player"]' in str(mistake) else ""
            _refuse_result(_game.observe, f"{mistake}{hint}")


def _begin_level() -> Generator[None, None, float]:
    """Returns the tick rate."""
    if not loop.rate:
        yield  # Clock.tick may come after the flip
    _load()
    screen.may_hide &= not _game.pixels
    level, tick_hz = ask("level"), _game.tick_hz or loop.rate or loop.sleep_rate or USUAL_HZ
    _describe(level, tick_hz)
    if _game.start:
        _task.begin(_game.start, level, int(ask("seed")))
    while _task.work:
        yield from _wait("`start` waits for something that does not happen")
        _task.resume()
    yield from _wait_for_player(tick_hz)
    return tick_hz


def _check_rate(tick_hz: float) -> None:
    if not _game.tick_hz and loop.rate not in (0, tick_hz):
        refuse(
            f"{errors.source}: the game began at {tick_hz:g} frames a second, and plays at "
            f"{loop.rate:g}; give foothold.game tick_hz={loop.rate:g}"
        )


def _serve() -> str:
    """Answers the host until it wants another frame, and returns that command."""
    if _view.broken:
        tell(b"broken", (), _view.broken)
    command = tell(b"view", _view.numbers, _view.mode)
    while True:
        if command == "key":
            command = tell(b"key", (), _call(_game.key, lambda key: view.facts(key, "key()")))
        elif command == "list":
            for name, numbers in _call(_game.targets, view.targets):
                tell(b"target", numbers, name)
            command = tell(b"listed")
        elif command.startswith("show"):
            loop.show(command.split(" ", 2)[-1], _buttons_of)
            command = tell(b"shown")
        else:
            return command


def _run() -> Iterator[None]:
    global _is_playing
    tick_hz = yield from _begin_level()
    _check_rate(tick_hz)
    gc.collect()
    gc.freeze()  # or each collection would write to all of these objects' pages
    _is_playing = True
    for command in count():
        verb, *masks = _serve().split()
        if verb == "draw":
            picture.watch()
            yield
            # The host undoes this frame, but the picture shows where it has left the player,
            # unless it ends the run: the game may then have moved on to another level.
            before = _view.player()
            _call(_game.observe, _view.take)
            player = _view.player() if _view.is_playing() else before
            camera = _game.camera and _call(_game.camera, lambda box: view.box(box, "camera()"))
            picture.tell_shapes(camera or view.NO_BOX, player)
            continue
        if _game.tick:
            mask = int(masks[0])
            _task.begin(
                _game.tick, {name: bool(mask >> i & 1) for i, name in enumerate(_game.buttons)}
            )
        else:
            for each in masks:
                _hold(int(each))
        yield
        if command == 0:  # the level's first Clock.tick may come after its first flip
            _check_rate(tick_hz)
        if _task.work:
            _task.resume()
        if _task.work:
            _refuse_result(_game.tick, "tick may let only one frame pass")
        _call(_game.observe, _view.take)


_steps = _run()


def end_frame() -> None:
    """Returns when the game is to run its next frame, whose keys have been sent."""
    if _task.is_current():
        # The adapter has called game code that shows frames of its own, such as a loading screen.
        if not _is_playing:
            tell(b"wait", (), "`start` has called a function that does not return")
    elif not _steps.gi_running:  # type: ignore[attr-defined]
        scope.paused = sys._getframe(1)
        next(_steps)


def end_last_frame() -> None:
    """The game is closing. Many small ones leave their loop once they are won or lost, with no
    frame to show it. The functions that ran the frame before still have their locals."""
    is_open = pygame.display.get_init() and pygame.display.get_surface()
    if _is_playing and is_open and not _steps.gi_running:  # type: ignore[attr-defined]
        next(_steps)
