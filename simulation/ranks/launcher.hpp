#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

namespace kassay::ranks {

/// How many processes the launcher of Open MPI, MPICH or Slurm started. Slurm's count comes last,
/// since under mpirun it is that of mpirun's own helpers.
inline int launched_ranks() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* count = std::getenv(name)) return std::atoi(count);
  }
  return 1;
}

inline void print_error(const std::string& message) {
  std::fflush(stdout);
  std::fprintf(stderr, "kassay: %s\n", message.c_str());
}

}  // namespace kassay::ranks
