// The supported part of CUB.
#pragma once

#include "block/block_reduce.cuh"
#include "block/block_scan.cuh"
#include "device/device_radix_sort.cuh"
#include "device/device_reduce.cuh"
#include "device/device_scan.cuh"
#include "warp/warp_reduce.cuh"
#include "warp/warp_scan.cuh"
