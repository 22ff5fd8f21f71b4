#pragma once

#include "run/output/sink.h"
#include "verify/golden_keeper.h"

namespace glshot {

// Gives each frame that has a golden or an expectation its Verdict. With `staging`, it leaves there the pictures that
// should become goldens.
std::unique_ptr<Sink> makeVerifySink(const SinkContext& context, const VerifyOptions& options,
                                     const StagingFolder* staging);

}  // namespace glshot
