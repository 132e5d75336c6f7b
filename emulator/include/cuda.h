// Often included, though seldom for the driver API, which the emulator does not support.
#pragma once

#define CUDA_VERSION 13000
