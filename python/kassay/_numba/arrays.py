"""Numba's view of device memory that the library holds."""

import ctypes
import math
from typing import Any

import numpy as np
from numba import cuda
from numba.cuda.cudadrv.devicearray import DeviceNDArray


def device_array_at(address: dict[str, Any]) -> Any:
    shape, dtype = tuple(address["shape"]), np.dtype(address["type"])
    strides = tuple(dtype.itemsize * math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
    size = dtype.itemsize * math.prod(shape)
    memory = cuda.MemoryPointer(cuda.current_context(), ctypes.c_size_t(address["address"]), size)
    return DeviceNDArray(shape, strides, dtype, gpu_data=memory)
