#include "bench/turns/protocol.hpp"
#include <sys/socket.h>
#include <array>

namespace kassay {

void send_line(int socket, const nlohmann::json& message) {
  const std::string line =
      message.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  send(socket, line.data(), line.size(), MSG_NOSIGNAL);
}

// Each side waits for the other's answer, so nothing follows a line's end.
std::optional<nlohmann::json> receive_line(int socket) {
  std::string line;
  for (std::array<char, 4096> part{}; !line.ends_with('\n');) {
    const ssize_t size = recv(socket, part.data(), part.size(), 0);
    if (size <= 0) return std::nullopt;
    line.append(part.data(), size);
  }
  return nlohmann::json::parse(line);
}

}  // namespace kassay
