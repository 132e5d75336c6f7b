"""What a program meets where it needs something that the emulator lacks."""

from collections.abc import Callable
from typing import Any, NoReturn

from .. import _native
from .._sites import note_caller
from ..errors import Unsupported


def refuse(what: str) -> NoReturn:
    note_caller()
    _native.note_unsupported(what.encode())
    raise Unsupported(f"the emulator does not support {what}")


def refusing(what: str) -> Callable[..., NoReturn]:
    def stand_in(*_arguments: Any, **_options: Any) -> NoReturn:
        refuse(what)

    return stand_in
