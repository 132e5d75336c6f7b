"""The part of CUDA's driver API that Numba calls, on the emulator's runtime API."""

import ctypes
import os
import threading
from collections.abc import Callable
from ctypes import byref, c_int, c_size_t, c_void_p
from typing import Any

from numba.cuda.cudadrv import driver, drvapi, enums, runtime

from .. import _native
from .._sites import note_caller
from .refusal import refusing

_INVALID_CONFIGURATION = 9
_MOST_THREADS = 1024
# The driver takes mapped host memory for the device's, so the pointers give the direction.
_ANY_DIRECTION = 4

# These take the same arguments in both APIs.
_RENAMED = {
    "cuCtxSynchronize": "cudaDeviceSynchronize",
    "cuDeviceCanAccessPeer": "cudaDeviceCanAccessPeer",
    "cuDeviceGetAttribute": "cudaDeviceGetAttribute",
    "cuDeviceGetCount": "cudaGetDeviceCount",
    "cuDriverGetVersion": "cudaDriverGetVersion",
    "cuEventCreate": "cudaEventCreateWithFlags",
    "cuEventDestroy": "cudaEventDestroy",
    "cuEventElapsedTime": "cudaEventElapsedTime",
    "cuEventQuery": "cudaEventQuery",
    "cuEventRecord": "cudaEventRecord",
    "cuEventSynchronize": "cudaEventSynchronize",
    "cuMemAlloc": "cudaMalloc",
    "cuMemAllocManaged": "cudaMallocManaged",
    "cuMemFree": "cudaFree",
    "cuMemFreeHost": "cudaFreeHost",
    "cuMemGetInfo": "cudaMemGetInfo",
    "cuMemHostAlloc": "cudaHostAlloc",
    "cuMemHostGetDevicePointer": "cudaHostGetDevicePointer",
    "cuMemHostRegister": "cudaHostRegister",
    "cuMemHostUnregister": "cudaHostUnregister",
    "cuMemsetD8": "cudaMemset",
    "cuMemsetD8Async": "cudaMemsetAsync",
    "cuStreamAddCallback": "cudaStreamAddCallback",
    "cuStreamCreate": "cudaStreamCreateWithFlags",
    "cuStreamDestroy": "cudaStreamDestroy",
    "cuStreamSynchronize": "cudaStreamSynchronize",
    "cuStreamWaitEvent": "cudaStreamWaitEvent",
}
# These only start or end something, such as a linker, which is refused once it is given code.
_WITHOUT_EFFECT = [
    "cuDevicePrimaryCtxRelease",
    "cuDevicePrimaryCtxReset",
    "cuLinkCreate",
    "cuLinkDestroy",
    "cuProfilerStart",
    "cuProfilerStop",
]
# Finalizers make these calls, and could not pass on an earlier kernel's error. Their own faults are
# findings.
_RELEASES = ("Destroy", "Free", "FreeHost", "Unregister")


def raise_for(status: int, name: str) -> None:
    """The two APIs number their errors alike, but for one."""
    if status == _INVALID_CONFIGURATION:
        status = enums.CUDA_ERROR_INVALID_VALUE
    if status != 0:
        error = driver.ERROR_MAP.get(status, "UNKNOWN_CUDA_ERROR")
        raise driver.CudaAPIError(status, f"Call to {name} results in {error}")


def _runtime_call(name: str, own_name: str, *parameters: Any) -> Callable[..., None]:
    function = _native.library[f"kassay_{own_name}"]
    function.argtypes = parameters

    def call(*arguments: Any) -> None:
        note_caller()
        status = function(*arguments)
        if not name.endswith(_RELEASES):
            raise_for(status, name)

    call.__name__ = name
    return call


def _copy(name: str) -> Callable[..., None]:
    parameters = [c_void_p, c_void_p, c_size_t, c_int]
    if name.endswith("Async"):
        call = _runtime_call(name, "cudaMemcpyAsync", *parameters, c_void_p)
    else:
        call = _runtime_call(name, "cudaMemcpy", *parameters)
    return lambda target, source, size, *stream: call(target, source, size, _ANY_DIRECTION, *stream)


def _give(reference: Any, value: int | None) -> None:
    reference._obj.value = value


class _Contexts(threading.local):
    """A device has one context, whose handle is its number plus one."""

    def __init__(self) -> None:
        self.devices: list[int] = []

    def cuDevicePrimaryCtxRetain(self, context: Any, device: int) -> None:
        _give(context, device + 1)

    def cuCtxGetCurrent(self, context: Any) -> None:
        _give(context, self.devices[-1] + 1 if self.devices else None)

    def cuCtxGetDevice(self, device: Any) -> None:
        _give(device, self.devices[-1])

    def cuCtxPushCurrent(self, context: Any) -> None:
        self.devices.append(context.value - 1)
        _native.library.kassay_cudaSetDevice(self.devices[-1])

    def cuCtxPopCurrent(self, context: Any) -> None:
        _give(context, self.devices.pop() + 1)
        _native.library.kassay_cudaSetDevice(self.devices[-1] if self.devices else 0)

    def cuCtxEnablePeerAccess(self, context: Any, flags: int) -> None:
        status = _native.library.kassay_cudaDeviceEnablePeerAccess(context.value - 1, flags)
        raise_for(status, "cuCtxEnablePeerAccess")


def _get_name(text: Any, _size: int, _device: int) -> None:
    text.value = b"emulated"


def _get_uuid(uuid: Any, device: int) -> None:
    uuid._obj[:7] = [*b"kassay", device]


def _get_address_range(start: Any, size: Any, pointer: Any) -> None:
    if not _native.find_range(getattr(pointer, "value", pointer), start, size):
        raise_for(enums.CUDA_ERROR_INVALID_VALUE, "cuMemGetAddressRange")


def _get_device_pointer(result: Any, _attribute: int, pointer: int) -> None:
    _get_address_range(byref(c_size_t()), byref(c_size_t()), pointer)
    _give(result, pointer)


def _count_resident_blocks(blocks: Any, _kernel: Any, threads: int, shared: int, *_: int) -> None:
    if threads < 1:
        raise_for(enums.CUDA_ERROR_INVALID_VALUE, "cuOccupancyMaxActiveBlocksPerMultiprocessor")
    _give(blocks, _native.resident_blocks(threads, shared))


def _choose_block(
    grid: Any, block: Any, _kernel: Any, shared_of: Any, shared: int, limit: int, *_: int
) -> None:
    def resident(threads: int) -> int:
        return int(_native.resident_blocks(threads, shared_of(threads) if shared_of else shared))

    most = min(limit or _MOST_THREADS, _MOST_THREADS)
    best = max([most, *range(most // 32 * 32, 0, -32)], key=lambda size: size * resident(size))
    _give(block, best)
    _give(grid, resident(best) * driver.driver.get_device().MULTIPROCESSOR_COUNT)


def _calls() -> dict[str, Callable[..., None]]:
    calls: dict[str, Callable[..., None]] = {name: refusing(name) for name in drvapi.API_PROTOTYPES}
    calls |= {name: lambda *_: None for name in _WITHOUT_EFFECT}
    for name, own_name in _RENAMED.items():
        calls[name] = _runtime_call(name, own_name, *drvapi.API_PROTOTYPES[name][1:])
    for direction in ("HtoD", "DtoH", "DtoD"):
        for name in (f"cuMemcpy{direction}", f"cuMemcpy{direction}Async"):
            calls[name] = _copy(name)
    contexts = _Contexts()
    calls |= {name: getattr(contexts, name) for name in dir(contexts) if name.startswith("cu")}
    for suffix in ("", "WithFlags"):
        calls[f"cuOccupancyMaxActiveBlocksPerMultiprocessor{suffix}"] = _count_resident_blocks
        calls[f"cuOccupancyMaxPotentialBlockSize{suffix}"] = _choose_block
    return calls | {
        "cuDeviceGet": _give,
        "cuDeviceGetName": _get_name,
        "cuDeviceGetUuid": _get_uuid,
        "cuMemGetAddressRange": _get_address_range,
        "cuPointerGetAttribute": _get_device_pointer,
    }


def _end_in_forked_child() -> None:
    """CUDA does not survive a fork, once a process has used it."""

    def fail(*_arguments: Any, **_options: Any) -> None:
        raise driver.CudaDriverError("CUDA initialized before forking")

    if driver.driver.devices:
        vars(driver.driver).update(dict.fromkeys(drvapi.API_PROTOTYPES, fail))
        driver.launch_kernel = fail


def install() -> None:
    if driver.driver.devices:
        raise RuntimeError("Numba is using a GPU already; call kassay.emulate() before it does")
    driver._logger = driver.make_logger()
    vars(driver.driver).update(_calls(), is_initialized=True, initialization_error=None)
    os.register_at_fork(after_in_child=_end_in_forked_child)
    version = _runtime_call("cudaRuntimeGetVersion", "cudaRuntimeGetVersion", ctypes.POINTER(c_int))
    runtime.runtime.cudaRuntimeGetVersion = version
