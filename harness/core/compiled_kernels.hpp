// What nvcc made of each __global__ function, from the reports that the build stores in the
// program.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace kassay {

struct CompiledKernel {
  /// Demangled, such as "void app::scale<float>(float*, int)".
  std::string signature;
  /// Such as 90.
  int architecture = 0;
  /// For one thread.
  int registers = 0, stack_bytes = 0, spill_store_bytes = 0, spill_load_bytes = 0;
  /// Static, for one block.
  int shared_bytes = 0;

  bool operator==(const CompiledKernel&) const = default;

  /// The signature with no return type, parameters or anonymous namespaces.
  std::string name() const;
  /// The largest block for which the registers suffice.
  int most_threads() const;
};

/// Reads what `nvcc --resource-usage` prints.
std::vector<CompiledKernel> parse_ptxas(const std::string& report);

/// Those of this program, less CUB's. There are none without the toolkit.
const std::vector<CompiledKernel>& compiled_kernels();

/// Makes the emulator refuse the blocks that the GPUs which were compiled for would refuse.
void limit_emulated_blocks();

struct Occupancy {
  /// Of the threads that a multiprocessor can hold.
  double share;
  std::string limited_by;
};

/// From CUDA's own calculator. There is none for an architecture whose sizes kassay does not know.
std::optional<Occupancy> occupancy_of(const CompiledKernel& kernel, int block,
                                      std::size_t dynamic_shared_bytes);

}  // namespace kassay
