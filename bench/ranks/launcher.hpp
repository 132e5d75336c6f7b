#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace kassay::ranks {

/// The launchers of Open MPI, MPICH and Slurm each count the processes in one of these.
inline bool one_of_several_ranks() {
  constexpr std::array variables{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"};
  return std::ranges::any_of(variables, [](const char* name) {
    const char* count = std::getenv(name);
    return count && std::atoi(count) > 1;
  });
}

inline void print_error(const std::string& message) {
  std::fflush(stdout);
  std::fprintf(stderr, "kassay: %s\n", message.c_str());
}

}  // namespace kassay::ranks
