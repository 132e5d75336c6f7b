#include "harness/core/process/channel.hpp"

#include <sys/socket.h>

#include <cerrno>
#include <cstring>

namespace kassay {
namespace {

struct Envelope {
  Message::Head head;
  std::size_t name_bytes, text_bytes;
};

/// Calls `move` until it has moved all the bytes, or cannot.
template <class Move>
bool move_all(std::size_t bytes, const Move& move) {
  for (std::size_t done = 0; done < bytes;) {
    const ssize_t count = move(done);
    if (count > 0) {
      done += count;
    } else if (count == 0 || errno != EINTR) {
      return false;
    }
  }
  return true;
}

bool receive(int socket, void* data, std::size_t bytes) {
  return move_all(bytes, [&](std::size_t done) {
    return recv(socket, static_cast<char*>(data) + done, bytes - done, 0);
  });
}

}  // namespace

void send_message(int socket, const Message& message) {
  const Envelope envelope{message.head, message.name.size(), message.text.size()};
  std::string bytes(sizeof envelope, 0);
  std::memcpy(bytes.data(), &envelope, sizeof envelope);
  bytes += message.name + message.text;
  move_all(bytes.size(), [&](std::size_t done) {
    return send(socket, bytes.data() + done, bytes.size() - done, MSG_NOSIGNAL);
  });
}

std::optional<Message> receive_message(int socket) {
  Envelope envelope{};
  if (!receive(socket, &envelope, sizeof envelope)) return std::nullopt;
  Message message{envelope.head, std::string(envelope.name_bytes, 0),
                  std::string(envelope.text_bytes, 0)};
  const bool is_whole = receive(socket, message.name.data(), message.name.size()) &&
                        receive(socket, message.text.data(), message.text.size());
  return is_whole ? std::optional(message) : std::nullopt;
}

}  // namespace kassay
