// What HDF5's reader and writer share.
#pragma once

#include <hdf5.h>

#include "harness/core/hdf5.hpp"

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
  using enum ElementType;
  const hid_t real = type == float32 || type == complex64 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE;
  if (type == int64) return Handle(H5Tcopy(H5T_NATIVE_INT64));
  if (type == uint64) return Handle(H5Tcopy(H5T_NATIVE_UINT64));
  if (type == int32) return Handle(H5Tcopy(H5T_NATIVE_INT32));
  if (type == uint32) return Handle(H5Tcopy(H5T_NATIVE_UINT32));
  if (!is_complex(type)) return Handle(H5Tcopy(real));
  Handle complex(H5Tcreate(H5T_COMPOUND, size_of(type)));
  H5Tinsert(complex, "r", 0, real);
  H5Tinsert(complex, "i", size_of(type) / 2, real);
  return complex;
}

}  // namespace kassay::hdf5
