#include "scene/digest.h"

#include <unordered_map>
#include <utility>

#include "base/fields.h"
#include "base/hash.h"
#include "scene/posing.h"

namespace glshot {
namespace {

class Digester {
 public:
  template <typename Content>
  uint64_t digestOf(const Content& content) {
    std::string outer = std::exchange(bytes_, {});
    add(content);
    return hashBytes(std::exchange(bytes_, std::move(outer)));
  }

 private:
  // Where a thing was written does not show in its picture.
  void add(const Location& /*where*/) {}
  void add(const Error& /*unavailable*/) {}
  void add(const DeferredFile& file) { add(file.digest()); }
  void add(const MediaClip& clip) { add(std::tuple(clip.digest(), clip.times.rate)); }
  void add(const Scene& soundPass) { add(digestOfPictures(soundPass)); }
  void add(const std::string& text) { add(hashBytes(text)); }
  void add(const ShaderSource& shader) { add(shader.digest()); }

  template <typename Content>
  void add(const std::shared_ptr<Content>& shared) {
    if (!shared) return add(uint64_t{0});
    if (!known_.contains(shared.get())) known_.emplace(shared.get(), digestOf(*shared));
    add(known_.at(shared.get()));
  }

  template <typename Content>
  void add(const std::optional<Content>& optional) {
    add(optional.has_value());
    if (optional) add(*optional);
  }

  template <typename... Contents>
  void add(const std::variant<Contents...>& variant) {
    add(variant.index());
    std::visit([this](const auto& content) { this->add(content); }, variant);
  }

  template <typename Content>
  void add(const Content& content) {
    // The last is a vector, matrix or quaternion of glm.
    if constexpr (std::is_arithmetic_v<Content> || std::is_enum_v<Content> ||
                  requires { typename Content::length_type; }) {
      bytes_.append(reinterpret_cast<const char*>(&content), sizeof content);
    } else if constexpr (std::ranges::range<Content>) {
      add(std::ranges::size(content));
      for (const auto& item : content) add(item);
    } else if constexpr (requires { std::tuple_size<Content>::value; }) {
      std::apply([this](const auto&... fields) { (this->add(fields), ...); }, content);
    } else {
      add(fieldsOf(content));
    }
  }

  std::string bytes_;
  std::unordered_map<const void*, uint64_t> known_;  // draws share most of what they hold
};

}  // namespace

uint64_t digestOfPictures(const Scene& scene) {
  // A new field stops this compiling, until it is put on one side or the other.
  const auto& [sizes, isNamedBySize, samples, opaque, background, timeline, targets, buffers, passes, movingMeshes,
               audio, soundPass, tolerance, allowed, expectations, goldenFrames, sourceDigest, warnings, where] = scene;
  const auto& [firstFrame, frames, fps, startSeconds] = timeline;
  return Digester().digestOf(std::tie(samples, opaque, background, fps, startSeconds, targets, buffers, passes,
                                      movingMeshes, audio, soundPass, sourceDigest));
}

}  // namespace glshot
