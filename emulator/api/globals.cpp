#include "emulator/api/globals.hpp"

#include <algorithm>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

#include "emulator/api/device.hpp"
#include "emulator/memory/variables.hpp"
#include "emulator/runtime/work.hpp"

namespace kassay::emulator {
namespace {

char* data_of(const Buffer& variable) { return reinterpret_cast<char*>(variable.start); }

/// Without the zeros at its end, which are all that most large variables start with.
std::string value_of(const Buffer& variable) {
  const std::string_view bytes(data_of(variable), variable.size);
  return std::string(bytes.substr(0, bytes.find_last_not_of('\0') + 1));
}

}  // namespace

void load_globals_of(int device) {
  // For each variable, its value on each device. Never destroyed, since static objects may call
  // CUDA.
  static auto& values = *new std::vector<std::vector<std::string>>;
  static constinit int loaded = 0;
  const std::vector<Buffer*>& variables = device_variables();
  while (values.size() < variables.size())
    values.emplace_back(count_devices(), value_of(*variables[values.size()]));
  if (device == loaded) return;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    Buffer& variable = *variables[i];
    values[i][loaded] = value_of(variable);
    const std::string &old = values[i][loaded], &wanted = values[i][device];
    if (wanted != old) {  // A constant may be in memory that cannot be written.
      std::memset(data_of(variable), 0, old.size());
      std::ranges::copy(wanted, data_of(variable));
    }
    // The other device's accesses were to another variable.
    forget(variable);
    variable.history = History(variable.size);
  }
  loaded = device;
}

}  // namespace kassay::emulator
