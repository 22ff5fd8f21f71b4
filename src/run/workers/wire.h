#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/file.h"
#include "run/plan/job.h"

// The messages between the parent and a worker.
namespace glshot {

struct Task {
  Job job;
  std::optional<VariantPlan> variant;  // what to draw; without it, the job is planned
};

struct TaskEnd {
  Plan plan;  // after drawing, it holds failures only
  double seconds = 0;
  Inspected inspected;
};

// A task is answered by any number of pictures and then its end.
using Reply = std::variant<PictureResult, TaskEnd>;

// One end of a socket that carries whole messages. It blocks only if the socket does.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  void send(const Task& task);
  void send(const Reply& reply);
  // Sends more of what did not fit earlier. If the other end has gone, receive() tells.
  void flush();
  [[nodiscard]] bool hasUnsent() const { return !unsent_.empty(); }

  // Reads what has arrived. Returns false once the other end has gone.
  bool receive();
  // Takes the next whole message that was received, if there is one.
  bool next(Task& task);
  bool next(Reply& reply);

  [[nodiscard]] int descriptor() const { return socket_.get(); }

 private:
  template <typename Message>
  void encode(const Message& message);
  template <typename Message>
  bool decode(Message& message);

  Descriptor socket_;
  std::string unsent_;
  std::string received_;
  size_t decoded_ = 0;  // bytes of received_
};

}  // namespace glshot
