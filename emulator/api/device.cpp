// The choice of a device, its settings, and its access to its peers.
#include "emulator/api/device.hpp"

#include <array>
#include <utility>

#include "emulator/api/call.hpp"
#include "emulator/api/memory.hpp"
#include "emulator/runtime/work.hpp"

namespace kassay::emulator {
namespace {

struct Settings {
  unsigned flags = cudaDeviceMapHost;
  /// In the order of cudaLimit.
  std::array<std::size_t, 7> limits = {1024, 1 << 20, 8 << 20, 2, 2048, 64, 0};
  cudaFuncCache cache = cudaFuncCachePreferNone;
  std::array<bool, most_devices> reaches = {};
};

constinit std::array<Settings, most_devices> settings;

Settings& own_settings() { return settings[current_device]; }

bool is_limit(cudaLimit limit) { return std::cmp_less(+limit, own_settings().limits.size()); }

cudaError_t set_peer_access(int peer, bool enables, cudaError_t if_unchanged) {
  if (!is_device(peer) || peer == current_device) return cudaErrorInvalidDevice;
  return std::exchange(own_settings().reaches[peer], enables) == enables ? if_unchanged
                                                                         : cudaSuccess;
}

}  // namespace

bool has_peer_access(int device, int owner) { return settings[device].reaches[owner]; }

std::size_t limit_of(int device, cudaLimit limit) { return settings[device].limits[limit]; }

}  // namespace kassay::emulator

using namespace kassay::emulator;

cudaError_t cudaGetDeviceCount(int* count) {
  return checked_call(__func__, [&] { *count = count_devices(); });
}

cudaError_t cudaGetDevice(int* device) {
  return checked_call(__func__, [&] { *device = current_device; });
}

cudaError_t cudaSetDevice(int device) {
  return checked_call(__func__, [&] {
    if (!is_device(device)) return cudaErrorInvalidDevice;
    current_device = device;
    return cudaSuccess;
  });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return checked_call(__func__, [&] {
    if (!is_device(device)) return cudaErrorInvalidDevice;
    if (flags == cudaInitDeviceFlagsAreValid)
      settings[device].flags = device_flags | cudaDeviceMapHost;
    return cudaSuccess;
  });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*wanted*/) {
  return checked_call(__func__, [&] { *device = 0; });
}

cudaError_t cudaDeviceReset() {
  return releasing_call(__func__, [] {
    finish_all();
    free_all_on(current_device);
    own_settings() = {};
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return checked_call(__func__, [&] {
    if (flags > cudaDeviceMask) return cudaErrorInvalidValue;
    own_settings().flags = flags | cudaDeviceMapHost;
    return cudaSuccess;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return checked_call(__func__, [&] { *flags = own_settings().flags; });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return checked_call(__func__, [&] {
    if (!is_limit(limit)) return cudaErrorUnsupportedLimit;
    own_settings().limits[limit] = value;
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return checked_call(__func__, [&] {
    if (!is_limit(limit)) return cudaErrorUnsupportedLimit;
    *value = limit_of(current_device, limit);
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return checked_call(__func__, [&] { own_settings().cache = preference; });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* preference) {
  return checked_call(__func__, [&] { *preference = own_settings().cache; });
}

/// An H100's banks have a fixed width.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*banks*/) {
  return checked_call(__func__, [] {});
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* banks) {
  return checked_call(__func__, [&] { *banks = cudaSharedMemBankSizeFourByte; });
}

cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer) {
  return checked_call(__func__, [&] {
    if (!is_device(device) || !is_device(peer)) return cudaErrorInvalidDevice;
    *can = device != peer;
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return checked_call(__func__, [&] {
    return flags != 0 ? cudaErrorInvalidValue
                      : set_peer_access(peer, true, cudaErrorPeerAccessAlreadyEnabled);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return checked_call(__func__,
                      [&] { return set_peer_access(peer, false, cudaErrorPeerAccessNotEnabled); });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int device,
                                      int peer) {
  return checked_call(__func__, [&] {
    if (!is_device(device) || !is_device(peer) || device == peer) return cudaErrorInvalidDevice;
    *value = attribute != cudaDevP2PAttrPerformanceRank &&
             attribute != cudaDevP2PAttrOnlyPartialNativeAtomicSupported;
    return cudaSuccess;
  });
}
