#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>

#include "load/read/scene_builder.h"

namespace glshot {

// In the order in which the site draws them. The names of those before the image are those of their targets too.
constexpr std::array<std::string_view, 7> kShadertoyPasses{"Buffer A", "Buffer B", "Buffer C", "Buffer D",
                                                           "Cube A",   "Image",    "Sound"};
constexpr size_t kCubePass = 4;
constexpr size_t kImagePass = 5;
constexpr size_t kSoundPass = 6;

// The pass that writes what an input's or output's id stands for.
std::optional<size_t> passWithId(const Json& link);

struct ShadertoyMedia {
  std::vector<Path> includeFolders;
  // The scenes that extend the export, and the keys of the options and the job. The import takes out those of their
  // `textures` that replace a channel.
  std::vector<Json> extending;
  std::vector<Json> overriding;
  InputFiles& files;
  Imports& imports;
  Diagnostics& warnings;
};

// Turns the inputs of an export's passes into `textures`.
class ChannelImporter {
 public:
  explicit ChannelImporter(ShadertoyMedia& media) : media_(media) {}

  Json texturesOf(const Json& pass, size_t passIndex);

  // The passes whose results are sampled.
  [[nodiscard]] const std::set<size_t>& sampled() const { return sampled_; }
  // Removes the replacements that were used, so that any left over is reported.
  void finish();

 private:
  const Json* takeReplacement(const std::string& name);
  Json textureOf(const Json& input, const Json& pass, size_t passIndex, const std::string& channel);
  Json unavailableTexture(const Json& input, ChannelType type, const Error& reason);
  std::optional<Path> findMedia(const Json& input, const std::string& name);

  ShadertoyMedia& media_;
  std::set<size_t> sampled_;
  std::set<std::string> taken_;
};

}  // namespace glshot
