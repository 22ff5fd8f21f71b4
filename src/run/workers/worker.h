#pragma once

#include "run/runner.h"
#include "run/workers/heartbeat.h"
#include "run/workers/wire.h"

namespace glshot {

// The life of a worker process: does tasks in turn, with one Engine, until the channel closes.
[[noreturn]] void serveTasks(const Run& run, int threads, Workload workload, Channel channel, Heartbeat& heartbeat);

}  // namespace glshot
