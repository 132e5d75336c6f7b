"""Keeps findings in the status however a process ends, and in whichever child they are made."""

import os
from multiprocessing import spawn
from typing import Any

from . import _native, emulate


class _Verdict:
    """Among what `multiprocessing` sends to a new process, it starts the emulator there."""

    file = ""

    def __reduce__(self) -> tuple[Any, ...]:
        return _join, (self.file,)


def _join(file: str) -> None:
    emulate()
    _Verdict.file = file
    _native.share_verdict(os.open(file, os.O_RDWR), True)


def install() -> None:
    descriptor = os.memfd_create("kassay")
    os.ftruncate(descriptor, 1)
    _Verdict.file = f"/proc/{os.getpid()}/fd/{descriptor}"
    _native.share_verdict(descriptor, False)
    prepare = spawn.get_preparation_data
    spawn.get_preparation_data = lambda name: prepare(name) | {"kassay": _Verdict()}
    os._exit = lambda status: _native.library._exit(status)
