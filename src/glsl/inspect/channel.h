#pragma once

#include <span>

#include "glsl/inspect/observations.h"
#include "glsl/syntax/types.h"

// The one way from a shader to the host: a storage buffer of uints. The passes lay it out in a ChannelPlan and write
// the code that fills it. The renderer provides the buffer, and the functions here read it.
namespace glshot {

constexpr std::string_view kChannelBlock = "glshot_Channel";
constexpr int kChannelBinding = 0;

// ivec4: gl_FragCoord.xy becomes the pixel (x + v.x, v.y - y) from the top left. z and w are those of a PixelGrid.
constexpr std::string_view kViewUniform = "glshot_view";
// ivec4: a bit for each Stage that is to report; the pass; the number of the draw in its frame; and the words of one
// finding's marks, or 0 to mark none.
constexpr std::string_view kDrawUniform = "glshot_draw";
// ivec3, of a traced draw, which may be drawn again and again to record a few steps each time: the round, and the
// number of the draw's first fragment and how many it has.
constexpr std::string_view kRoundUniform = "glshot_round";

namespace channel {

// The header. The first word holds 2, which the compiler must not know. The second gains a bit for each Stage that
// spent the driver's budget for loops.
constexpr uint32_t kProbeTurnsWord = 0;
constexpr uint32_t kSpentStagesWord = 1;
// Of a trace: the fragments of all first rounds and of one draw's later rounds, and the most rounds and steps of any.
constexpr uint32_t kFragmentCountWord = 2;
constexpr uint32_t kRepeatCountWord = 3;
constexpr uint32_t kRoundsWord = 4;
constexpr uint32_t kMostStepsWord = 5;
constexpr uint32_t kHeaderWords = 8;

// A finding's words: its count, the complement of its lowest key, how often that fell, one unused, and a ring of
// records. Each invocation that lowers the key leaves a record, since several words cannot be replaced at once.
constexpr uint32_t kRecordWords = 8;  // the key, Finding::first and four operands
constexpr uint32_t kRecordsOfFinding = 32;
constexpr uint32_t kFindingWords = 4 + kRecordWords * kRecordsOfFinding;

// A traced fragment's words: how many it wanted, its draw, its depth, whether it discarded, and its steps, each padded
// to a multiple of four. The latest fragments are kept.
constexpr uint32_t kTracedFragments = 8;
constexpr uint32_t kTraceWords = 1U << 19U;

}  // namespace channel

struct FindingSite {
  FindingKind kind = FindingKind::Pow;
  std::string what;
  std::string remedy;
  std::string form;  // of the operation, with {0} and so on for the operands
  std::vector<glsl::Scalar> operands;
  bool isRelay = false;

  Stage stage = Stage::Fragment;
  Location where;
  uint32_t offset = 0;
};

// A line, a function or one arm of a choice.
struct CoveredPart {
  enum class Kind : uint8_t { Line, Function, Arm };

  Kind kind = Kind::Line;
  Location where;
  std::optional<uint32_t> flag;  // counts the bits of the channel; none in code that nothing calls
  std::string signature;
  int choice = 0;  // the arms of one choice have the same
  int arm = 0;
};

// Something that a traced fragment may do.
struct StepSite {
  enum class Kind : uint8_t { Assignment, Return, Discard, Enter, Leave, Turn, LoopEnd };

  Kind kind = Kind::Assignment;
  Location where;
  std::string name;                               // of what is assigned, or of the function
  const glsl::Type* type = nullptr;               // of the value that follows it in the channel, if any
  const void* scope = nullptr;                    // tells one function or loop from another
  std::vector<const glsl::Variable*> parameters;  // whose values follow an Enter
};

// Cells of 2^shift pixels a side, row by row from the top.
struct PixelGrid {
  Size pixels;
  int shift = 0;

  [[nodiscard]] int columns() const { return ((pixels.width - 1) >> shift) + 1; }
  [[nodiscard]] int rows() const { return ((pixels.height - 1) >> shift) + 1; }
  [[nodiscard]] size_t cells() const { return size_t{1} * columns() * rows(); }
  [[nodiscard]] size_t wordsOfBits() const { return (cells() + 31) / 32; }
};

struct ChannelPlan {
  Inspection inspection;
  uint32_t words = 0;  // before those that depend on the surface; 0 where the program has no channel
  std::vector<FindingSite> findings;
  std::vector<CoveredPart> parts;
  std::vector<StepSite> steps;
  std::vector<std::string> untraced;  // the functions whose steps are too many to compile
  uint32_t firstTraceWord = 0;
  const glsl::Type* mapped = nullptr;  // the type of a map's variable

  // Returns the offset of `count` more words.
  uint32_t allocate(size_t count);

  // The finest that keeps the marks of all findings small. A map has a cell for each pixel.
  [[nodiscard]] PixelGrid gridFor(Size surface) const;
  [[nodiscard]] size_t wordsFor(const PixelGrid& grid) const;
};

// A double has only a float's bits.
double numberOfWord(glsl::Scalar scalar, uint32_t word);

// These two leave what they read at zero, ready for the next frame.
std::vector<Finding> takeFindings(const ChannelPlan& plan, const PixelGrid& grid, std::span<uint32_t> words);
// Adds 1 to the count of each part that ran.
void takeFlags(const ChannelPlan& plan, std::span<uint32_t> words, std::span<int64_t> counts);

// All the words of a program that "glshot debug" has run.
struct ChannelCopy {
  std::shared_ptr<const ChannelPlan> plan;
  PixelGrid grid;
  std::vector<uint32_t> words;
};

struct Draw;

// What the programs of one frame told.
struct Observations {
  std::vector<Finding> findings;
  Coverage coverage;  // with the last frame, for all of them
  std::vector<ChannelCopy> debugged;
  std::vector<const Draw*> draws;  // of those programs, by their number in the frame
};

Coverage coverageOf(const ChannelPlan& plan, std::span<const int64_t> counts);

}  // namespace glshot
