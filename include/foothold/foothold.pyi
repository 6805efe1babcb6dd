"""What the adapter of a pygame game is written against, as `import foothold`. See docs/pygame.md.

The adapter is a script that calls `game` once. It runs after the game's first frame."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias, TypedDict

from pygame import Rect
from pygame.sprite import GroupSingle

class _HasRect(Protocol):
    @property
    def rect(self) -> Any: ...

# By its least x and y, in any unit: x, y, w and h, or a sprite.
_Box: TypeAlias = Rect | Sequence[float] | Mapping[str, float] | _HasRect | GroupSingle[Any]

class _Status(TypedDict):
    status: Literal["playing", "won", "dead"]
    """Won and dead end a run. A game that respawns reports "dead" on that tick."""
    player: _Box | None
    """The level begins once there is one."""

class View(_Status, total=False):
    """All that the checker is told of a state. Import it only under TYPE_CHECKING."""

    grounded: object
    """If never true, it is inferred from a steady y."""
    vx: float
    vy: float
    mode: object
    """Facts that change what is possible: numbers, strings, enums, and collections of those."""
    room: int
    """Which screen the coordinates belong to."""
    resource: float
    """Something of which more is never worse: a meter, health."""
    bounds: _Box | None
    """The player must stay inside. It includes pits, down to the kill line."""
    goal: _Box | None
    """A hint, and a help in naming gaps."""
    broken: str | Literal[False] | None
    """One of the game's own invariants that does not hold."""
    ticks: int
    """The game's own count of its updates, so that those in a frame can be counted."""

class _Named(TypedDict):
    name: str | int
    """Unique in the level, and the same in every state."""
    box: _Box

class Target(_Named, total=False):
    """A coin, a secret or another exit. Import it only under TYPE_CHECKING."""

    taken: object
    """One that leaves the list as the player comes to it is taken too."""

def game(
    *,
    buttons: dict[str, int],
    observe: Callable[[], View],
    name: str = ...,
    tick_hz: float = ...,
    y_up: bool = False,
    levels: Sequence[str | int] = ...,
    start: Callable[[str, int], object] = ...,
    tick: Callable[[dict[str, bool]], object] = ...,
    key: Callable[[], object] = ...,
    targets: Callable[[], list[Target]] = ...,
    camera: Callable[[], _Box] = ...,
    pixels: bool = False,
) -> None:
    """Describes the game.

    buttons: Each button's key, such as {"jump": pygame.K_SPACE}.
    observe: Describes the state, and changes nothing.
    name: The window's caption, unless given.
    tick_hz: What the game gives to Clock.tick, unless given, or else 60.
    levels: foothold.ini may list them instead. Without either, there is one, named "game".
    start: Begins a level, given its name and the seed. One more frame then passes.
    tick: Gives the game its input for one frame. The default is `step`.
    key: Equal keys promise equal futures, so that a small level can be proved impossible.
    targets: What the level offers besides its exit. It changes nothing.
    camera: The part of the world that the window shows. It is inferred, unless given.
    pixels: Whether the screen is always drawn, for a game that reads it. That is slow.
    """

def step(held: dict[str, bool] = ...) -> None:
    """In `start` or `tick`: holds only these buttons, and returns after one frame."""

def press(key: int) -> None:
    """In `start`: holds a key for one frame and lets it go for another, as on a title screen."""

def click(x: float, y: float, /) -> None:
    """In `start`: moves the mouse to a pixel of the window and clicks, over three frames."""

def scope(script: str, function: str = ...) -> Any:
    """A script's globals, or the locals of its innermost running `function`, to read and assign."""
