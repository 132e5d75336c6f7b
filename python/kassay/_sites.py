"""Names places in Python source to the emulator, for its findings and counts."""

import functools
import linecache
import os
import re
import sys
from collections.abc import Sequence
from ctypes import c_char_p, c_int
from pathlib import Path
from types import FrameType
from typing import NamedTuple

import numba

from . import _native

_NUMBA = f"{Path(numba.__file__).parent}/"
_KASSAY = f"{Path(__file__).parent}/"
_ACCEPTANCE = re.compile(r"#\s*kassay:\s*accept\s+(.*)")


class Place(NamedTuple):
    file: str
    line: int


@functools.cache
def is_users(file: str) -> bool:
    """Numba makes some code from strings, and keeps its tests among its sources."""
    is_numbas = file.startswith(_NUMBA) and "/tests/" not in file.removeprefix(_NUMBA)
    return not (is_numbas or file.startswith((_KASSAY, "<string>", "<frozen")))


@functools.cache
def _accept_comments_at(place: Place) -> None:
    own, before = (linecache.getline(place.file, place.line - up).strip() for up in (0, 1))
    if comment := _ACCEPTANCE.search(own) or _ACCEPTANCE.match(before):
        _native.accept(comment[1].encode(), os.fsencode(place.file), place.line)


def add_site(places: Sequence[Place], alignment: int = 1) -> int:
    """The places are innermost first."""
    for place in places:
        _accept_comments_at(place)
    files = (c_char_p * len(places))(*(os.fsencode(place.file) for place in places))
    lines = (c_int * len(places))(*(place.line for place in places))
    return int(_native.add_site(len(places), files, lines, alignment))


@functools.cache
def _site_of_caller(*places: Place) -> int:
    return add_site(places)


def note_caller() -> None:
    """Tells the emulator which of the user's lines makes the calls that follow."""
    frame: FrameType | None = sys._getframe()
    while frame and not is_users(frame.f_code.co_filename):
        frame = frame.f_back
    places = [Place(frame.f_code.co_filename, frame.f_lineno)] if frame else []
    _native.set_caller(_site_of_caller(*places))
