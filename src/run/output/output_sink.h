#pragma once

#include "run/output/sink.h"

namespace glshot {

// The sink of render and batch: image files, a stream or videos, as the job's destination says.
std::unique_ptr<Sink> makeOutputSink(const SinkContext& context);

}  // namespace glshot
