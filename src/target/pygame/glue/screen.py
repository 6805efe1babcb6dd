"""Keeps drawing cheap while nobody looks, and all that the game can learn from it true.

A surface is hidden by giving it an empty clip, so pygame still checks each call's arguments but
fills no pixel. That is done to the display, and to a surface that is redrawn and then covers it,
once a watched frame has shown that the game does not read them. A call whose result the game uses
is made with the true clip. Reading pixels that were not drawn is refused."""

from __future__ import annotations

import ast
import builtins
import re
import sys
from functools import wraps
from typing import Any, Callable
from weakref import WeakKeyDictionary, WeakSet

import pygame
from pygame import Rect, Surface

from .host import in_window, refuse, replace_method

DRAWING = {"blit", "blits", "fill", *(name for name in dir(pygame.draw) if name[0] != "_")}
READING_METHODS = ("get_at", "get_at_mapped", "get_bounding_rect", "get_buffer", "get_view")
READING_FUNCTIONS = {
    "mask": "from_surface from_threshold",
    "transform": "average_color average_surfaces threshold",
    "image": "tostring tobytes",
    "pixelcopy": "surface_to_array",
    "surfarray": "array2d array3d array_alpha array_red array_green array_blue array_colorkey",
}
READS = re.compile(
    rb"get_at|bounding_rect|get_buffer|get_view|mask|average_|threshold|array|to(string|bytes)"
)
COPYING_METHODS = ("copy", "__copy__", "convert", "convert_alpha", "subsurface")
SCALING = ("scale", "smoothscale", "scale_by", "smoothscale_by", "scale2x")
OTHER_TRANSFORMS = (
    "flip",
    "rotate",
    "rotozoom",
    "chop",
    "laplacian",
    "grayscale",
    "box_blur",
    "gaussian_blur",
)
NOWHERE = Rect(0, 0, 0, 0)

get_clip, set_clip, real_blit = Surface.get_clip, Surface.set_clip, Surface.blit
average_color, subsurface, get_at = (
    pygame.transform.average_color,
    Surface.subsurface,
    Surface.get_at,
)
get_bounding_rect = Surface.get_bounding_rect
may_hide = not in_window
hidden: WeakKeyDictionary[Surface, Rect] = WeakKeyDictionary()  # each with its true clip
stale: WeakSet[Surface] = WeakSet()  # their pixels are not those that the game has drawn
read: WeakSet[Surface] = WeakSet()
origins: WeakKeyDictionary[Surface, Surface] = WeakKeyDictionary()  # of copies, while watching
on_copy: Callable[[Surface, Surface, bool], None] | None = None  # while watching
_blanks: dict[object, Surface] = {}
_may_read_pixels = False


def hide(surface: Surface) -> None:
    if may_hide and surface not in hidden and surface not in read:
        hidden[surface] = get_clip(surface)
        stale.add(surface)
        set_clip(surface, NOWHERE)


def note_display(surface: Surface) -> None:
    """pygame keeps one object for the display, whatever its mode."""
    if surface in hidden:
        hidden[surface] = surface.get_rect()
        set_clip(surface, NOWHERE)


def _with_true_clip(
    surface: Surface, call: Callable[..., Any], *arguments: Any, **words: Any
) -> Any:
    set_clip(surface, hidden.pop(surface))
    try:
        return call(*arguments, **words)
    finally:
        hidden[surface] = get_clip(surface)
        set_clip(surface, NOWHERE)


def _truly(function: Any) -> Any:
    """What a script calls in place of `function`, where it uses the result."""
    owner = getattr(function, "__self__", None)
    if isinstance(owner, Surface):
        surface: Surface | None = owner
    elif getattr(function, "__module__", None) == "pygame.draw" or function is real_blit:
        surface = None
    else:
        return function

    def truly(*arguments: Any, **words: Any) -> Any:
        target = surface or (arguments[0] if arguments else words.get("surface"))
        if isinstance(target, Surface) and target in hidden:
            return _with_true_clip(target, function, *arguments, **words)
        return function(*arguments, **words)

    return truly


class _UsedResults(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        if isinstance(node.value, ast.Call) and isinstance(node.value.func, ast.Attribute):
            call, method = node.value, node.value.func
            method.value = self.visit(method.value)
            call.args = [self.visit(argument) for argument in call.args]
            call.keywords = [self.visit(word) for word in call.keywords]
            return node
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if getattr(node.func, "attr", getattr(node.func, "id", None)) in DRAWING:
            node.func = self._wrap(node.func)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        is_blit = node.attr in ("blit", "blits") and isinstance(node.ctx, ast.Load)
        return self._wrap(node) if is_blit else node

    @staticmethod
    def _wrap(function: ast.expr) -> ast.expr:
        call = ast.Call(ast.Name("__foothold_truly__", ast.Load()), [function], [])
        return ast.copy_location(call, function)


def prepare_script(source: bytes, tree: ast.AST) -> None:
    global _may_read_pixels
    if in_window:
        return
    _UsedResults().visit(tree)
    if not _may_read_pixels and READS.search(source):
        _may_read_pixels = True
        replace_method(Surface, "blit", _blit_and_trace)


def _blit_and_trace(self: Surface, source: Surface, *arguments: Any, **words: Any) -> Rect:
    rect = real_blit(self, source, *arguments, **words)
    if source in stale:
        stale.add(self)
    return rect


def plain_blit() -> Callable[..., Rect]:
    return _blit_and_trace if _may_read_pixels else real_blit


def _reading(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def reading(*arguments: Any, **words: Any) -> Any:
        for surface in (*arguments, *words.values()):
            while isinstance(surface, Surface):
                if surface in stale or surface.get_abs_parent() in stale:
                    caller = sys._getframe(1)
                    refuse(
                        f"{caller.f_code.co_filename.rpartition('/')[2]}:{caller.f_lineno}: "
                        f"the game reads pixels of its screen ({name}), which are not drawn "
                        "while nobody looks; give foothold.game pixels=True"
                    )
                if not on_copy or surface in read:
                    break
                read.update((surface, surface.get_abs_parent()))
                surface = origins.get(surface)
        return function(*arguments, **words)

    return reading


def _copying(function: Callable[..., Any], keeps_layout: bool) -> Callable[..., Any]:
    @wraps(function)
    def copying(surface: Any, *arguments: Any, **words: Any) -> Any:
        result = function(surface, *arguments, **words)
        if surface in stale:
            stale.add(result)
        if on_copy:
            origins[result] = surface
            on_copy(result, surface, keeps_layout)
        return result

    return copying


def _scaling(function: Callable[..., Any]) -> Callable[..., Any]:
    """Scaling what is not drawn costs more than most frames, so it is done once for each size."""

    def once(surface: Any, *arguments: Any, **words: Any) -> Any:
        if surface not in hidden:
            return function(surface, *arguments, **words)
        key = (function, surface.get_size(), repr(arguments), repr(words))
        given = [each for each in (*arguments, *words.values()) if isinstance(each, Surface)]
        if key not in _blanks:
            if len(_blanks) >= 4:
                _blanks.clear()
            _blanks[key] = function(surface, *arguments, **words)
            hide(_blanks[key])
        return given[0] if given else _blanks[key]

    return _copying(wraps(function)(once), True)


def _get_true_clip(self: Surface) -> Rect:
    return Rect(hidden[self]) if self in hidden else get_clip(self)


def _set_true_clip(self: Surface, *area: Any) -> None:
    if self in hidden:
        _with_true_clip(self, set_clip, self, *area)
    else:
        set_clip(self, *area)


def install() -> None:
    if in_window:
        return
    setattr(builtins, "__foothold_truly__", _truly)
    replace_method(Surface, "get_clip", _get_true_clip)
    replace_method(Surface, "set_clip", _set_true_clip)
    for name in READING_METHODS:
        replace_method(Surface, name, _reading(name, getattr(Surface, name)))
    for name in COPYING_METHODS:
        replace_method(Surface, name, _copying(getattr(Surface, name), name != "subsurface"))
    for module_name, names in READING_FUNCTIONS.items():
        functions = vars(getattr(pygame, module_name))
        for name in functions.keys() & names.split():
            functions[name] = _reading(f"{module_name}.{name}", functions[name])
    transforms = vars(pygame.transform)
    for name in transforms.keys() & SCALING:
        transforms[name] = _scaling(transforms[name])
    for name in transforms.keys() & OTHER_TRANSFORMS:
        transforms[name] = _copying(transforms[name], False)

    class PixelArray(pygame.PixelArray):
        def __new__(cls, surface: Surface) -> Any:
            return make_array(surface)

    make_array = _reading("PixelArray", pygame.PixelArray)
    setattr(pygame, "PixelArray", PixelArray)
