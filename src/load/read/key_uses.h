#pragma once

#include <map>
#include <span>
#include <unordered_set>

#include "load/read/scene_builder.h"

namespace glshot {

// What one draw's settings became.
struct DrawOutcome {
  const Settings& settings;
  std::span<const Draw> draws;  // none if it only clears, and one for each part of a mesh
  bool isCompute = false;
  bool hasBuiltInShader = false;
};

// Finds the keys of an input that are valid and yet change nothing. A key has its use if any draw of any variant
// gives it one. Those that an importer made do not count.
class KeyUses {
 public:
  // Other scenes may have a use for the keys of this file, so only a likely slip in it is reported.
  void noteBase(const Json& scene) { bases_.insert(scene.origin->file.get()); }
  void noteJob(const Json& job);
  void noteLibrary(const Json* library, bool isCalled);
  // `ownFrames` is the scene's key, which an option may have replaced.
  void noteDraw(const DrawOutcome& outcome, const Timeline& timeline, const Json* ownFrames);
  // Once all of a variant is read.
  void noteScene(const SceneBuilder& builder, const Settings& settings);

  [[nodiscard]] Diagnostics warnings() const;

 private:
  struct Use {
    Location where;
    std::string key;
    std::string whyIdle;  // empty once it has had an effect
    bool isSlip = false;
    bool isDefine = false;
  };

  // Null for a key that does not count.
  Use* note(const Json* key, std::string_view whyIdle);
  void noteAttribute(const Json& attribute, const DrawOutcome& outcome);
  void noteLayout(const Json& layout, const Draw& draw);
  void noteInnerKeys(const DrawOutcome& outcome);
  void noteWords(const TextFile& file);

  std::map<std::pair<const TextFile*, size_t>, Use> uses_;
  std::unordered_set<const TextFile*> bases_;
  std::shared_ptr<const TextFile> jobLine_;
  bool hasDefines_ = false;
  std::unordered_set<std::string> searchedFiles_;
  std::unordered_set<std::string> words_;  // all that could be the name of a macro in those files
};

}  // namespace glshot
