"""Watches the drawing of one frame, and makes flat shapes of it.

Nothing here runs in an ordinary tick. A frame is watched before the level begins, to learn which
surfaces can be hidden, and for a picture, after which it is undone."""

from __future__ import annotations

import ctypes
from collections import Counter
from functools import wraps
from typing import Any, Callable, NamedTuple, Sequence

import pygame
from pygame import Rect, Surface

from . import screen
from .host import in_window, library, replace_method

RECT, ELLIPSE, TRIANGLE = 1, 2, 3  # fh_shape_kind
COVERING = 0.6  # of a surface's width and height, as a stage with black bars does
LARGE_IMAGE, CELL, MOST_CELLS = 160, 16, 128  # in pixels, in pixels, and along a side
SAMPLES = 4  # along each side of an image
LEAST_ALPHA, BLACK = 40, 0xFF
COLOR_STEP = 24  # cells that differ by less are merged


class Stroke(NamedTuple):
    kind: int
    paint: Any  # a color, or an image and the part of it
    numbers: Sequence[float]


class Layer:
    """What has been drawn on a surface in this frame."""

    def __init__(self) -> None:
        self.strokes: list[Stroke] = []
        self.stages: list[Surface] = []  # that have covered it
        self.is_redrawn = False
        self.unit = 1.0  # the size of a pixel of the stage that has the most strokes


_layers: dict[Surface, Layer] | None = None
_real = {
    name: getattr(Surface, name) for name in ("blits", "fblits", "fill") if hasattr(Surface, name)
}


def _layer(surface: Surface) -> Layer:
    assert _layers is not None
    if surface not in _layers:
        _layers[surface] = Layer()
    return _layers[surface]


def _color(surface: Surface, value: Any) -> int:
    color = surface.unmap_rgb(value) if isinstance(value, int) else pygame.Color(value)
    return int(color) if surface.get_flags() & pygame.SRCALPHA else int(color) | 0xFF


def _covers(surface: Surface, width: float, height: float) -> bool:
    return width >= COVERING * surface.get_width() and height >= COVERING * surface.get_height()


def _add_layer(target: Surface, source: Surface, x: float, y: float, size: Sequence[float]) -> None:
    layer, other = _layer(target), _layer(source)
    scale = (size[0] / max(source.get_width(), 1), size[1] / max(source.get_height(), 1))
    if _covers(target, *size):
        layer.stages += [source, *other.stages] if other.is_redrawn else []
        layer.is_redrawn |= other.is_redrawn
        if len(other.strokes) > len(layer.strokes):
            layer.unit = other.unit * scale[0]
    for kind, paint, numbers in list(other.strokes):
        moved = [
            number * scale[i % 2] + ((x, y)[i % 2] if i < 2 or kind == TRIANGLE else 0)
            for i, number in enumerate(numbers)
        ]
        layer.strokes.append(Stroke(kind, paint, moved))


def _note_copy(result: Surface, source: Surface, keeps_layout: bool) -> None:
    if keeps_layout and _layers and source in _layers and _layers[source].is_redrawn:
        _layers.pop(result, None)
        _add_layer(result, source, 0, 0, result.get_size())


def _is_viewport(target: Surface, layer: Layer, part: Rect) -> bool:
    """Of a surface as large as the level, on which the game redraws only the part that it shows."""
    if not layer.strokes or layer.strokes[0].kind != RECT or not _covers(target, *part.size):
        return False
    return Rect(layer.strokes[0].numbers) == part


def _note_blit(
    target: Surface, source: Surface, dest: Any = (0, 0), area: Any = None, special_flags: int = 0
) -> None:
    x, y = dest[0] if hasattr(dest[0], "__len__") else (dest[0], dest[1])
    part = source.get_rect().clip(Rect(area)) if area else source.get_rect()
    if _layers and source in _layers:
        screen.origins.setdefault(target, source)
        _layers[source].is_redrawn |= _is_viewport(target, _layers[source], part)
    if special_flags:
        return  # light and shade
    if _layers and source in _layers and _layers[source].is_redrawn:
        _add_layer(target, source, int(x) - part.x, int(y) - part.y, source.get_size())
    elif source not in screen.stale:
        layer = _layer(target)
        layer.is_redrawn |= not layer.strokes and Rect((x, y), part.size).contains(
            target.get_rect()
        )
        layer.strokes.append(Stroke(RECT, (source, tuple(part)), (int(x), int(y), *part.size)))


def _blit(self: Surface, source: Surface, *arguments: Any, **words: Any) -> Rect:
    rect = screen.plain_blit()(self, source, *arguments, **words)
    _note_blit(self, source, *arguments, **words)
    return rect


def _blits(self: Surface, blit_sequence: Any, doreturn: bool = True) -> list[Rect] | None:
    rects = [_blit(self, *each) for each in blit_sequence]
    return rects if doreturn else None


def _fblits(self: Surface, blit_sequence: Any, special_flags: int = 0) -> None:
    for source, dest in blit_sequence:
        _blit(self, source, dest, None, special_flags)


def _fill(self: Surface, color: Any, rect: Any = None, special_flags: int = 0) -> Any:
    result = _real["fill"](self, color, rect, special_flags)
    if not special_flags:
        area, layer = Rect(rect or self.get_rect()), _layer(self)
        if area.contains(self.get_rect()):
            layer.strokes, layer.is_redrawn = [], True
        layer.strokes.append(Stroke(RECT, _color(self, color), tuple(area)))
    return result


def _outline(name: str, given: dict[str, Any]) -> list[tuple[int, Sequence[float]]]:
    """The shapes of a call of pygame.draw. Thin lines are left out."""
    if name == "circle":
        (x, y), radius = given["center"], given["radius"]
        return (
            []
            if given.get("width")
            else [(ELLIPSE, (x - radius, y - radius, 2 * radius, 2 * radius))]
        )
    if name == "polygon":
        points = [(point[0], point[1]) for point in given["points"]]
        fan = zip(points[1:], points[2:])
        return [] if given.get("width") else [(TRIANGLE, (*points[0], *b, *c)) for b, c in fan]
    if name == "line":
        (x0, y0), (x1, y1), half = given["start_pos"], given["end_pos"], given.get("width", 1) / 2
        dx, dy = (0, half) if abs(x1 - x0) > abs(y1 - y0) else (half, 0)
        a, b, c, d = (x0 - dx, y0 - dy), (x0 + dx, y0 + dy), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy)
        return [(TRIANGLE, (*a, *b, *c)), (TRIANGLE, (*a, *c, *d))] if half > 0.5 else []
    (x, y, w, h), edge = Rect(given["rect"]), given.get("width", 0)
    if name == "rect" and edge > 0:
        sides = (
            (x, y, w, edge),
            (x, y + h - edge, w, edge),
            (x, y, edge, h),
            (x + w - edge, y, edge, h),
        )
        return [(RECT, side) for side in sides]
    return [] if edge else [(RECT if name == "rect" else ELLIPSE, (x, y, w, h))]


def _watched(name: str, parameters: str) -> Callable[..., Any]:
    function = getattr(pygame.draw, name)

    @wraps(function)
    def watched(*arguments: Any, **words: Any) -> Any:
        result = function(*arguments, **words)
        if _layers is not None:
            given = {**dict(zip(f"surface color {parameters} width".split(), arguments)), **words}
            color = _color(given["surface"], given["color"])
            _layer(given["surface"]).strokes += [
                Stroke(kind, color, numbers) for kind, numbers in _outline(name, given)
            ]
        return result

    return watched


def install() -> None:
    """Before the game's imports, which may take these functions by name."""
    shapes = {
        "rect": "rect",
        "ellipse": "rect",
        "circle": "center radius",
        "polygon": "points",
        "line": "start_pos end_pos",
    }
    for name, parameters in shapes.items():
        setattr(pygame.draw, name, _watched(name, parameters))


def watch() -> None:
    global _layers
    if in_window:
        return
    _layers, screen.on_copy = {}, _note_copy
    for name, method in {"blit": _blit, "blits": _blits, "fblits": _fblits, "fill": _fill}.items():
        if hasattr(Surface, name):
            replace_method(Surface, name, method)


def _stop_watching() -> Layer:
    """Returns the display's layer."""
    global _layers
    layer = _layer(pygame.display.get_surface())
    _layers = screen.on_copy = None
    screen.origins.clear()
    for name, method in {**_real, "blit": screen.plain_blit()}.items():
        replace_method(Surface, name, method)
    return layer


def hide_what_is_unread() -> None:
    """Ends the watch of a frame."""
    if _layers is not None:
        for surface in (*_stop_watching().stages, pygame.display.get_surface()):
            screen.hide(surface)


def _mean_color(image: Surface, part: Rect) -> int:
    """Of a few of its pixels. Its alpha is 0 if most of those are clear."""
    key = image.get_colorkey()
    count = SAMPLES if part.w > CELL else SAMPLES // 2
    steps = [(i + 0.5) / count for i in range(count)]
    pixels = [
        screen.get_at(image, (part.x + int(part.w * across), part.y + int(part.h * down)))
        for across in steps
        for down in steps
    ]
    solid = [pixel for pixel in pixels if pixel.a >= LEAST_ALPHA and tuple(pixel) != key]
    if 4 * len(solid) < len(pixels):
        return 0
    red, green, blue, alpha = (sum(channel) // len(solid) for channel in zip(*solid))
    whole = image.get_alpha()
    return int(pygame.Color(red, green, blue, alpha * (255 if whole is None else whole) // 255))


def _is_near(a: int, b: int) -> bool:
    return all(
        abs((a >> shift & 0xFF) - (b >> shift & 0xFF)) < COLOR_STEP for shift in (0, 8, 16, 24)
    )


def _patches(image: Surface, part: Rect, is_backdrop: bool) -> list[tuple[int, Rect]]:
    """An image is a rectangle of its mean color. A large one, which may be a whole level, is
    rows of those."""
    if not part.w or not part.h:
        return []
    if is_backdrop or max(part.size) <= LARGE_IMAGE:
        solid = (
            screen.get_bounding_rect(screen.subsurface(image, part)) if not is_backdrop else None
        )
        box = solid.move(part.topleft) if solid is not None else part
        return [(_mean_color(image, box), box)] if box.w and box.h else []
    cell = max(CELL, max(part.size) // MOST_CELLS)
    patches: list[tuple[int, Rect]] = []
    # The cells are fixed to the image, so that they look the same as a viewport moves over it.
    for y in range(part.top - part.top % cell, part.bottom, cell):
        for x in range(part.left - part.left % cell, part.right, cell):
            box = Rect(x, y, cell, cell).clip(part)
            color = _mean_color(image, box)
            if x > part.left and _is_near(patches[-1][0], color):
                patches[-1][1].w += box.w
            else:
                patches.append((color, box))
    return patches


def _is_parallax(stroke: Stroke, uses: Counter[Any], whole: Rect) -> bool:
    """Of a stroke with nothing behind it. A wide image that repeats is scenery that scrolls at its
    own speed, so it would mislead the search for the camera, and cover the level."""
    w, h = stroke.numbers[2:4]
    is_wide = w >= COVERING * whole.w and h > LARGE_IMAGE
    return is_wide and not isinstance(stroke.paint, int) and uses[stroke.paint] > 1


def tell_shapes(camera: Sequence[float], player: Sequence[float]) -> None:
    """Ends the watch of a frame."""
    layer, display = _stop_watching(), pygame.display.get_surface()
    whole = display.get_rect()
    background = BLACK
    known: dict[object, list[tuple[int, Rect]]] = {}
    shapes: list[tuple[int, int, Sequence[float]]] = []
    uses = Counter(stroke.paint for stroke in layer.strokes)
    for stroke in layer.strokes:
        kind, paint, numbers = stroke
        if not shapes and _is_parallax(stroke, uses, whole):
            if background == BLACK:
                background = _mean_color(paint[0], Rect(paint[1])) | BLACK
            continue
        fills = kind == RECT and Rect(numbers).inflate(2, 2).contains(whole)
        if isinstance(paint, int):
            pieces = [(paint, numbers)]
        else:
            image, part = paint[0], Rect(paint[1])
            width = numbers[2] * image.get_width() / max(part.w, 1)  # of all the image
            fills = fills and not shapes and width < 2 * whole.w
            if paint not in known:
                known[paint] = _patches(image, part, fills)
            x, y, across, down = (
                *numbers[:2],
                numbers[2] / max(part.w, 1),
                numbers[3] / max(part.h, 1),
            )
            pieces = [
                (
                    color,
                    (
                        x + (box.x - part.x) * across,
                        y + (box.y - part.y) * down,
                        box.w * across,
                        box.h * down,
                    ),
                )
                for color, box in known[paint]
            ]
        for color, piece in pieces:
            if fills and not shapes and color & 0xFF == 0xFF:
                background = color
            elif color & 0xFF and not fills:  # a fade or a tint would hide the level
                shapes.append((kind, color, piece))
    flat = [
        number
        for kind, color, piece in shapes
        for number in (kind, color, *(each / layer.unit for each in piece), 0, 0)[:8]
    ]
    box_type = ctypes.c_double * 4
    library.foothold_pygame_draw(
        ctypes.c_double(whole.w / layer.unit),
        ctypes.c_double(whole.h / layer.unit),
        ctypes.c_uint32(background),
        (ctypes.c_double * len(flat))(*flat),
        ctypes.c_size_t(len(shapes)),
        box_type(*camera),
        box_type(*player),
    )
