#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "render/draw/channel_buffer.h"
#include "render/draw/draw_site.h"

namespace glshot {

// The programs and vertex arrays of one workspace, each made once however many draws use it.
class DrawObjects {
 public:
  struct Linked {
    std::shared_ptr<Program> program;
    std::optional<ChannelBuffer> channel;
    std::optional<Error> failure;  // so that a bad shader is not compiled again for each of its draws
  };

  Linked& programFor(const DrawSite& site);
  GLuint vertexArrayFor(const Program& program, const DrawSite& site);

  // For a draw that is about to run with a program that has a channel.
  void openChannel(Linked& linked, const DrawSite& site, const Moment& moment);
  // What the programs have told since the last call. Waits for the draws so far, if any program has a channel.
  Observations readChannels(bool isLastFrame);

 private:
  std::map<std::tuple<const ProgramSource*, bool, bool, bool>, Linked> programs_;
  std::vector<ChannelBuffer*> channels_;  // in the scene's order
  std::vector<const Draw*> debuggedDraws_;
  std::unordered_map<std::string, gl::VertexArray> vertexArrays_;
};

}  // namespace glshot
