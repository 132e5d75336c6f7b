#include <utility>

#include "emulator/checks/findings.hpp"

namespace {

struct ErrorText {
  const char *name, *description;
};

ErrorText text_of(cudaError_t error) {
#define ERROR_TEXT(name, description) \
  case name:                          \
    return { #name, description }
  switch (error) {
    ERROR_TEXT(cudaSuccess, "no error");
    ERROR_TEXT(cudaErrorInvalidValue, "invalid argument");
    ERROR_TEXT(cudaErrorMemoryAllocation, "out of memory");
    ERROR_TEXT(cudaErrorInvalidConfiguration, "invalid launch configuration");
    ERROR_TEXT(cudaErrorInvalidPitchValue, "invalid pitch");
    ERROR_TEXT(cudaErrorStubLibrary, "the driver is a stub");
    ERROR_TEXT(cudaErrorInsufficientDriver, "the driver is too old");
    ERROR_TEXT(cudaErrorInvalidDeviceFunction, "invalid kernel");
    ERROR_TEXT(cudaErrorNoDevice, "no device");
    ERROR_TEXT(cudaErrorInvalidDevice, "invalid device number");
    ERROR_TEXT(cudaErrorInvalidResourceHandle, "invalid handle");
    ERROR_TEXT(cudaErrorIllegalState, "the call cannot be made in this state");
    ERROR_TEXT(cudaErrorNotReady, "not ready");
    ERROR_TEXT(cudaErrorIllegalAddress, "illegal memory access");
    ERROR_TEXT(cudaErrorLaunchOutOfResources, "too many resources for a launch");
    ERROR_TEXT(cudaErrorAssert, "an assertion failed on the device");
    ERROR_TEXT(cudaErrorMisalignedAddress, "misaligned address");
    ERROR_TEXT(cudaErrorLaunchFailure, "the launch failed");
    ERROR_TEXT(cudaErrorLaunchTimeout, "the launch timed out");
    ERROR_TEXT(cudaErrorNotSupported, "operation not supported");
    ERROR_TEXT(cudaErrorStreamCaptureUnsupported, "not permitted while a stream is captured");
    ERROR_TEXT(cudaErrorStreamCaptureInvalidated, "an error spoiled the capture");
    ERROR_TEXT(cudaErrorGraphExecUpdateFailure, "the graph cannot be updated");
    ERROR_TEXT(cudaErrorUnknown, "unknown error");
  }
  return {"unrecognized error code", "unrecognized error code"};
}

}  // namespace

using namespace kassay::emulator;

cudaError_t cudaPeekAtLastError() {
  return sticky_error() != cudaSuccess ? sticky_error() : last_error;
}

cudaError_t cudaGetLastError() {
  return sticky_error() != cudaSuccess ? sticky_error() : std::exchange(last_error, cudaSuccess);
}

const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return text_of(error).description; }
