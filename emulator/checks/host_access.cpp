#include "emulator/checks/host_access.hpp"

#include "emulator/checks/access.hpp"

namespace kassay::emulator {

void check_watched_access(const void* address, std::size_t size, Use use, const void*) {
  if (size == 0) return;
  const std::lock_guard lock(emulator_mutex);
  if (const Buffer* buffer = heap.find(address))
    return report_host_access(*buffer, address, size, use);
  if (use == Use::read || use == Use::write) check_host_access(address, size, use);
}

}  // namespace kassay::emulator
