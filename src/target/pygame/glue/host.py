"""The glue's way to the host (engine/tell.h), and what its other files share."""

from __future__ import annotations

import ctypes
import gc
from typing import Any, Iterable, NoReturn, Sequence

# Its calls let go of the interpreter's lock, so the game's threads can catch up in them.
library = ctypes.CDLL(None)
_tell = library.foothold_tell
_tell.restype = ctypes.c_char_p
_tell.argtypes = (ctypes.c_char_p, ctypes.c_void_p, ctypes.c_size_t, ctypes.c_char_p)
_numbers: Any = (ctypes.c_double * 32)()


def tell(verb: bytes, numbers: Sequence[float] = (), words: str = "") -> str:
    _numbers[: len(numbers)] = numbers
    reply: bytes = _tell(verb, _numbers, len(numbers), words.encode("utf-8", "replace"))
    return reply.decode("utf-8", "surrogateescape")


def ask(key: str) -> str:
    return tell(b"ask", (), key)


def refuse(why: str) -> NoReturn:
    """Ends the process: the game cannot be checked."""
    tell(b"refuse", (), why)
    raise SystemExit(why)


def did_you_mean(typed: object, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    nearest = get_close_matches(str(typed), list(known), 1)
    return f'; did you mean "{nearest[0]}"?' if nearest else ""


def replace_method(owner: type, name: str, method: Any) -> None:
    """As setattr, which a type that is written in C does not allow."""
    gc.get_referents(vars(owner))[0][name] = method
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))


in_window = ask("window") != ""
