// What HDF5's reader and writer share.
#pragma once

#include <hdf5.h>

#include "bench/harness/hdf5.hpp"

namespace kassay::hdf5 {

/// Must precede any other call. It stops HDF5 printing errors itself, and crashing at exit over a
/// file that a full disk kept it from closing.
inline void start_library() {
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

/// The innermost cause of the latest error.
inline std::string last_error() {
  std::string cause = "unknown HDF5 error";
  const auto take_first = [](unsigned, const H5E_error2_t* error, void* text) -> herr_t {
    *static_cast<std::string*>(text) = error->desc;
    return 1;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, take_first, &cause);
  // Of a failed system call, only the system's own message is of use.
  const std::string_view marker = "error message = '";
  const std::size_t found = cause.find(marker);
  if (found == std::string::npos) return cause;
  const std::size_t start = found + marker.size();
  return cause.substr(start, cause.find('\'', start) - start);
}

inline Handle memory_type(ElementType type) {
  if (type == ElementType::float64) return Handle(H5Tcopy(H5T_NATIVE_DOUBLE));
  if (type == ElementType::int64) return Handle(H5Tcopy(H5T_NATIVE_INT64));
  if (type == ElementType::uint64) return Handle(H5Tcopy(H5T_NATIVE_UINT64));
  Handle complex(H5Tcreate(H5T_COMPOUND, sizeof(Complex)));
  H5Tinsert(complex, "r", offsetof(Complex, re), H5T_NATIVE_DOUBLE);
  H5Tinsert(complex, "i", offsetof(Complex, im), H5T_NATIVE_DOUBLE);
  return complex;
}

}  // namespace kassay::hdf5
