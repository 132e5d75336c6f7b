"""The Python side of native/exchange.hpp."""

import ctypes
import json
import math
import traceback
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native

Message = dict[str, Any]


def result_of(reply: bytes) -> Any:
    answer = json.loads(reply)
    if "error" in answer:
        raise ValueError(answer["error"])
    return answer["result"]


def _text_of(message: Any) -> bytes:
    return json.dumps(message, allow_nan=False, default=lambda value: value.tolist()).encode()


def ask(function: Any, request: Message, handlers: Mapping[str, Callable[[Message], Any]]) -> Any:
    """Calls the library, which calls the handlers back by name."""
    reply = ctypes.create_string_buffer(0)
    stop: BaseException | None = None

    def answer(text: bytes) -> int:
        nonlocal reply, stop
        try:
            if stop:
                raise stop
            name, message = json.loads(text)
            answered = _text_of({"result": handlers[name](message)})
        except BaseException as error:
            # An interruption cannot pass through C++, so it fails every call until that returns.
            stop = stop if isinstance(error, Exception) else error
            answered = _text_of({"error": _account_of(error)})
        reply = ctypes.create_string_buffer(answered)
        return ctypes.addressof(reply)

    outcome = function(_text_of(request), _native.Callback(answer))
    if stop:
        raise stop
    return result_of(outcome)


def _account_of(error: BaseException) -> str:
    from ._sites import is_users

    frames = [each for each in traceback.extract_tb(error.__traceback__) if is_users(each.filename)]
    places = "".join(f"\n    at {frame.filename}:{frame.lineno}" for frame in frames[-1:])
    return f"{type(error).__name__}: {error}{places}"


def array_at(address: Message) -> NDArray[Any]:
    """It is the library's own memory, and lasts only until the handler returns."""
    dtype = np.dtype(address["type"])
    size = math.prod(address["shape"]) * dtype.itemsize
    memory: Any = (ctypes.c_char * size).from_address(address["address"]) if size else bytearray()
    return np.frombuffer(memory, dtype).reshape(address["shape"])


def address_of(array: NDArray[Any]) -> Message:
    return {"type": array.dtype.name, "shape": array.shape, "address": array.ctypes.data}


def values_in(message: Message) -> dict[str, Any]:
    """Each keeps its type, by which Numba compiles."""
    arrays = {name: array_at(address) for name, address in message["values"].items()}
    return {name: tuple(array) if array.ndim else array[()] for name, array in arrays.items()}
