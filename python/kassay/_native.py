"""The package's C++ library. Loading it makes any finding the failure of this process."""

import ctypes
from ctypes import c_bool, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

_PATH = str(Path(__file__).with_name("libkassay.so"))
library = ctypes.CDLL(_PATH)
# Checks fork the process, and a copy made while another thread holds the GIL would never get it.
_holding_gil = ctypes.PyDLL(_PATH)

Callback = ctypes.CFUNCTYPE(c_void_p, c_char_p)


def _declare(name: str, result: Any, *parameters: Any, within: ctypes.CDLL = library) -> Any:
    function = within[f"kassay_{name}"]
    function.restype, function.argtypes = result, parameters
    return function


find_device_function = _declare("find_device_function", c_void_p, c_char_p)
add_site = _declare("add_site", c_void_p, c_int, c_void_p, c_void_p, c_size_t)
set_caller = _declare("set_caller", None, c_void_p)
accept = _declare("accept", None, c_char_p, c_char_p, c_int)
add_kernel = _declare("add_kernel", c_void_p, c_char_p)
add_shared = _declare("add_shared", c_void_p, c_char_p, c_size_t)
add_variable = _declare("add_variable", None, c_char_p, c_void_p, c_size_t, c_bool)
fuses = _declare("fuses", c_bool, c_void_p)
launch = _declare(
    "launch", c_int, c_void_p, c_void_p, c_void_p, c_size_t, c_void_p, c_bool, c_char_p, c_size_t
)
resident_blocks = _declare("resident_blocks", c_int, c_int, c_size_t)
find_range = _declare("find_range", c_bool, c_void_p, c_void_p, c_void_p)
note_unsupported = _declare("note_unsupported", None, c_char_p)
leave_verdict = _declare("leave_verdict", None)
share_verdict = _declare("share_verdict", None, c_int, c_bool)
new_findings = _declare("new_findings", c_char_p)

kernels = _declare("kernels", c_char_p)
verify = _declare("verify", c_char_p, c_char_p, Callback, within=_holding_gil)
read_case = _declare("read_case", c_char_p, c_char_p, Callback)


def address_of(symbol: str) -> int:
    return ctypes.addressof(ctypes.c_char.in_dll(library, f"kassay_{symbol}"))
