#include "harness/core/compiled_kernels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <boost/core/demangle.hpp>
#include <map>
#include <sstream>

#include "kassay/emulator.hpp"

#ifdef KASSAY_WITH_CUDA
#include <cuda_occupancy.h>
#endif

// The linker marks the ends of the section that cmake/record_resources.sh adds.
extern "C" [[gnu::weak]] const char __start_kassay_resources[], __stop_kassay_resources[];

namespace kassay {
namespace {

constexpr int registers_per_block = 65536, warp = 32, largest_block = 1024;

/// Sets `number` to the one that stands before `words`, if the line has them.
void read_before(const std::string& line, std::string_view words, int& number) {
  const std::size_t end = line.find(words);
  if (end != std::string::npos) number = std::stoi(line.substr(line.rfind(' ', end - 1)));
}

}  // namespace

std::string CompiledKernel::name() const {
  std::string text = boost::erase_all_copy(signature, "(anonymous namespace)::");
  if (text.starts_with("void ")) text.erase(0, 5);
  int depth = 0;
  for (std::size_t i = text.size(); text.ends_with(')') && i-- > 0;) {
    depth += (text[i] == ')') - (text[i] == '(');
    if (depth == 0) return text.substr(0, i);
  }
  return text;
}

int CompiledKernel::most_threads() const {
  // A thread gets registers in eights, and a block gets warps in fours.
  const int per_warp = std::max((registers + 7) / 8, 1) * 8 * warp;
  return std::min(registers_per_block / per_warp / 4 * 4 * warp, largest_block);
}

std::vector<CompiledKernel> parse_ptxas(const std::string& report) {
  std::vector<CompiledKernel> kernels;
  bool in_kernel = false;  // The functions that it calls are reported after its registers.
  std::istringstream lines(report);
  for (std::string line; std::getline(lines, line);) {
    if (line.find("Compiling entry function '") != std::string::npos) {
      const std::size_t start = line.find('\'') + 1, end = line.find('\'', start);
      const std::string symbol = line.substr(start, end - start);
      kernels.push_back({symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol,
                         std::stoi(line.substr(line.rfind("sm_") + 3))});
      in_kernel = true;
    } else if (in_kernel) {
      CompiledKernel& kernel = kernels.back();
      read_before(line, " bytes stack frame", kernel.stack_bytes);
      read_before(line, " bytes spill stores", kernel.spill_store_bytes);
      read_before(line, " bytes spill loads", kernel.spill_load_bytes);
      read_before(line, " bytes smem", kernel.shared_bytes);
      in_kernel = line.find(": Used ") == std::string::npos;
      if (!in_kernel) read_before(line, " registers", kernel.registers);
    }
  }
  return kernels;
}

const std::vector<CompiledKernel>& compiled_kernels() {
  static const std::vector<CompiledKernel> kernels = [] {
    std::vector<CompiledKernel> distinct;
    for (const auto& kernel : parse_ptxas({__start_kassay_resources, __stop_kassay_resources})) {
      if (kernel.name().starts_with("cub::") || std::ranges::count(distinct, kernel) > 0) continue;
      distinct.push_back(kernel);
    }
    return distinct;
  }();
  return kernels;
}

void limit_emulated_blocks() {
  // Files can each have a kernel of one signature. The most generous gives no false finding.
  std::map<std::pair<std::string_view, int>, const CompiledKernel*> leanest;
  for (const CompiledKernel& kernel : compiled_kernels()) {
    const CompiledKernel*& known = leanest[{kernel.signature, kernel.architecture}];
    if (!known || kernel.registers < known->registers) known = &kernel;
  }
  std::map<std::string_view, emulator::ThreadLimit> limits;
  for (const auto& [key, kernel] : leanest) {
    const emulator::ThreadLimit limit{
        kernel->most_threads(),
        fmt::format("it uses {} registers a thread on sm_{}", kernel->registers, key.second)};
    const auto known = limits.emplace(key.first, limit).first;
    if (limit.threads < known->second.threads) known->second = limit;
  }
  emulator::set_thread_limit([limits](std::string_view signature) {
    const auto known = limits.find(signature);
    return known == limits.end() ? emulator::ThreadLimit{largest_block} : known->second;
  });
}

std::optional<Occupancy> occupancy_of([[maybe_unused]] const CompiledKernel& kernel,
                                      [[maybe_unused]] int block,
                                      [[maybe_unused]] std::size_t dynamic_shared_bytes) {
#ifdef KASSAY_WITH_CUDA
  // A multiprocessor's threads, and its shared memory in KiB.
  static const std::map<int, std::pair<int, std::size_t>> sizes{
      {70, {2048, 96}},   {75, {1024, 64}},   {80, {2048, 164}}, {86, {1536, 100}},
      {87, {1536, 164}},  {89, {1536, 100}},  {90, {2048, 228}}, {100, {2048, 228}},
      {103, {2048, 228}}, {120, {1536, 100}}, {121, {1536, 100}}};
  if (!sizes.contains(kernel.architecture)) return std::nullopt;
  const auto [threads, kibibytes] = sizes.at(kernel.architecture);
  cudaOccDeviceProp device;
  device.computeMajor = kernel.architecture / 10;
  device.computeMinor = kernel.architecture % 10;
  device.maxThreadsPerBlock = largest_block;
  device.maxThreadsPerMultiprocessor = threads;
  device.regsPerBlock = device.regsPerMultiprocessor = registers_per_block;
  device.warpSize = warp;
  device.numSms = 1;
  device.sharedMemPerBlock = 48 << 10;
  device.sharedMemPerMultiprocessor = kibibytes << 10;
  device.reservedSharedMemPerBlock = device.computeMajor >= 8 ? 1024 : 0;
  device.sharedMemPerBlockOptin = (kibibytes << 10) - device.reservedSharedMemPerBlock;

  cudaOccFuncAttributes function;
  function.maxThreadsPerBlock = largest_block;
  function.numRegs = kernel.registers;
  function.sharedSizeBytes = kernel.shared_bytes;
  function.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
  function.maxDynamicSharedSizeBytes = dynamic_shared_bytes;

  cudaOccResult result{};
  const cudaOccDeviceState state;
  if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &function, &state, block,
                                              dynamic_shared_bytes) != CUDA_OCC_SUCCESS) {
    return std::nullopt;
  }
  const auto is = [&](unsigned factor) { return (result.limitingFactors & factor) != 0; };
  return Occupancy{static_cast<double>(result.activeBlocksPerMultiprocessor) * block / threads,
                   is(OCC_LIMIT_WARPS)           ? "warps"
                   : is(OCC_LIMIT_REGISTERS)     ? "registers"
                   : is(OCC_LIMIT_SHARED_MEMORY) ? "shared memory"
                                                 : "blocks"};
#else
  return std::nullopt;
#endif
}

}  // namespace kassay
