#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace kassay::ranks {

/// The launchers of Open MPI, MPICH and Slurm each set one of these.
inline bool launched_by_mpi() {
  constexpr std::array variables{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "PMIX_RANK"};
  return std::ranges::any_of(variables,
                             [](const char* name) { return std::getenv(name) != nullptr; });
}

inline void print_error(const std::string& message) {
  std::fflush(stdout);
  std::fprintf(stderr, "kassay: %s\n", message.c_str());
}

}  // namespace kassay::ranks
