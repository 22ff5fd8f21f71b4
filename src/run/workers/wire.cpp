#include "run/workers/wire.h"

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <cerrno>
#include <cstring>
#include <sstream>

#include "base/fields.h"

namespace glshot {

// Every message is made of plain structs.
template <typename Archive, typename Struct>
requires std::is_aggregate_v<Struct> &&(!std::ranges::range<Struct>)void serialize(Archive& archive, Struct& value) {
  std::apply(archive, fieldsOf(value));
}

template <typename Message>
void Channel::encode(const Message& message) {
  std::ostringstream stream;
  {
    cereal::BinaryOutputArchive archive(stream);
    archive(message);
  }
  const size_t length = stream.view().size();
  unsent_.append(reinterpret_cast<const char*>(&length), sizeof length).append(stream.view());
  flush();
}

template <typename Message>
bool Channel::decode(Message& message) {
  size_t length = 0;
  if (received_.size() - decoded_ < sizeof length) return false;
  std::memcpy(&length, &received_[decoded_], sizeof length);
  if (received_.size() - decoded_ - sizeof length < length) return false;
  std::istringstream stream(received_.substr(decoded_ + sizeof length, length));
  decoded_ += sizeof length + length;
  cereal::BinaryInputArchive archive(stream);
  message = {};
  archive(message);
  return true;
}

void Channel::send(const Task& task) { encode(task); }
void Channel::send(const Reply& reply) { encode(reply); }
bool Channel::next(Task& task) { return decode(task); }
bool Channel::next(Reply& reply) { return decode(reply); }

void Channel::flush() {
  while (!unsent_.empty()) {
    const ssize_t sent = TEMP_FAILURE_RETRY(::send(socket_.get(), unsent_.data(), unsent_.size(), MSG_NOSIGNAL));
    if (sent < 0 && errno == EAGAIN) return;
    unsent_.erase(0, sent < 0 ? std::string::npos : sent);
  }
}

bool Channel::receive() {
  received_.erase(0, std::exchange(decoded_, 0));
  std::array<char, 65536> block;
  const ssize_t got = TEMP_FAILURE_RETRY(read(socket_.get(), block.data(), block.size()));
  if (got > 0) received_.append(block.data(), got);
  return got > 0 || (got < 0 && errno == EAGAIN);
}

}  // namespace glshot
