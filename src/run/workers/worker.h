#pragma once

#include "run/output/sink.h"
#include "run/workers/heartbeat.h"
#include "run/workers/wire.h"

namespace glshot {

// The life of a worker process: does tasks in turn, with one Engine, until the channel closes. Without
// `makeSink`, it checks each scene and draws nothing.
[[noreturn]] void serveTasks(const RunOptions& options, const SinkFactory& makeSink, int threads, Channel channel,
                             Heartbeat& heartbeat);

}  // namespace glshot
