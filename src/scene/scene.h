#pragma once

#include <array>
#include <climits>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/geometry.h"
#include "base/input_files.h"
#include "base/tolerance.h"
#include "glsl/program.h"
#include "media/clip.h"
#include "scene/formats.h"
#include "scene/values.h"

// What every kind of input becomes: plain, with defaults, inheritance and options resolved, and checked as far as is
// possible without a driver. Draws share what they inherit, and the renderer uploads or compiles each pointer once.
namespace glshot {

using Color = std::array<double, 4>;
using ColorMask = std::array<bool, 4>;
using SharedBytes = std::shared_ptr<const std::string>;

enum class Primitive {
  Points,
  Lines,
  LineStrip,
  LineLoop,
  LinesAdjacency,
  LineStripAdjacency,
  Triangles,
  TriangleStrip,
  TriangleFan,
  TrianglesAdjacency,
  TriangleStripAdjacency,
  Patches
};
enum class CompareFunc { Never, Less, Equal, LessEqual, Greater, NotEqual, GreaterEqual, Always };
enum class StencilOp { Keep, Zero, Replace, Increment, IncrementWrap, Decrement, DecrementWrap, Invert };
enum class Cull { None, Back, Front };
enum class FrontFace { CounterClockwise, Clockwise };
enum class Filter {
  Nearest,
  Linear,
  NearestMipmapNearest,
  LinearMipmapNearest,
  NearestMipmapLinear,
  LinearMipmapLinear
};
enum class Wrap { Clamp, Repeat, Mirror };
enum class BlendEquation { Add, Subtract, ReverseSubtract, Min, Max };
enum class BlendFactor {
  Zero,
  One,
  SrcColor,
  OneMinusSrcColor,
  DstColor,
  OneMinusDstColor,
  SrcAlpha,
  OneMinusSrcAlpha,
  DstAlpha,
  OneMinusDstAlpha,
  ConstantColor,
  OneMinusConstantColor,
  ConstantAlpha,
  OneMinusConstantAlpha,
  SrcAlphaSaturate,
};

// The defaults replace the destination: no blending.
struct Blend {
  BlendFactor src = BlendFactor::One;
  BlendFactor dst = BlendFactor::Zero;
  BlendFactor srcAlpha = BlendFactor::One;
  BlendFactor dstAlpha = BlendFactor::Zero;
  BlendEquation equation = BlendEquation::Add;
  BlendEquation equationAlpha = BlendEquation::Add;
  Color constant{};

  bool operator==(const Blend&) const = default;
};

struct Depth {
  CompareFunc func = CompareFunc::Less;
  bool write = true;

  bool operator==(const Depth&) const = default;
};

struct Stencil {
  CompareFunc func = CompareFunc::Always;
  int ref = 0;
  int mask = 255;
  int writeMask = 255;
  StencilOp fail = StencilOp::Keep;
  StencilOp depthFail = StencilOp::Keep;
  StencilOp pass = StencilOp::Keep;

  bool operator==(const Stencil&) const = default;
};

struct DrawState {
  Blend blend;
  std::optional<Depth> depth;
  std::optional<Stencil> stencil;
  Cull cull = Cull::None;
  FrontFace frontFace = FrontFace::CounterClockwise;
  std::optional<Rect> viewport;  // from the bottom left, with --scale applied
  std::optional<Rect> scissor;
  ColorMask colorMask{true, true, true, true};
  float lineWidth = 1;
  std::array<float, 2> polygonOffset{};  // factor and units

  bool operator==(const DrawState&) const = default;
};

struct Attribute {
  // One of these three.
  SharedBytes data;
  std::optional<size_t> buffer;   // in Scene::buffers
  std::optional<Value> constant;  // Animated, HexColor or BuiltInValue

  ScalarType type = ScalarType::Float;
  int size = 4;  // more than 4 feeds a matrix
  bool normalized = false;
  size_t offset = 0;
  size_t stride = 0;  // in bytes, never 0 for data or a buffer
  int divisor = 0;
  Location where;
};

struct Indices {
  SharedBytes data;
  ScalarType type = ScalarType::UInt;
};

// Every index and range is known to lie within the data.
struct Geometry {
  std::map<std::string, Attribute> attributes;
  std::optional<Indices> indices;
  Primitive primitive = Primitive::Triangles;
  int first = 0;
  int count = 0;
  int instances = 1;
  int patchSize = 3;
};

struct TextureSource {
  enum class Shape { Flat, Cube, Layers };  // layers are 3D or an array, as the shader declares
  Shape shape = Shape::Flat;

  // One of these three.
  std::vector<SharedFile> files;  // one, six faces or the layers; decoded only when they are drawn with
  SharedBytes data;               // as `format` stores it, rows from the bottom
  std::optional<Playback> playback;

  std::array<int, 3> dataSize{1, 1, 1};  // a cube has 6 layers
  std::optional<PixelFormat> format;     // always set for data; else the files decide
  bool flipY = true;                     // of files: true is upright, false puts the first row at t = 0
  bool premultiply = false;
  bool srgb = false;
  bool profile = false;  // convert from the colours that the file declares; else keep its numbers
};

struct Sampling {
  Filter min = Filter::Linear;
  Filter mag = Filter::Linear;
  std::array<Wrap, 3> wrap{Wrap::Clamp, Wrap::Clamp, Wrap::Clamp};
  std::optional<CompareFunc> compare;

  [[nodiscard]] bool usesMipmaps() const { return min > Filter::Linear; }
  auto operator<=>(const Sampling&) const = default;
};

struct TextureBinding {
  // One of these three.
  std::shared_ptr<const TextureSource> source;
  std::optional<size_t> target;      // in Scene::targets
  std::optional<Error> unavailable;  // thrown only if the sampler turns out to be active

  bool depth = false;  // sample the target's depth
  Sampling sampling;
  Location where;
};

struct StorageBinding {
  size_t buffer = 0;  // in Scene::buffers
  Location where;
};

// In a compute pass, only program, uniforms, textures, storage and the frames count.
struct Draw {
  std::shared_ptr<const ProgramSource> program;
  std::shared_ptr<const Geometry> geometry;  // for a full-screen draw, one triangle
  // These may hold names that this draw's shaders do not declare.
  std::map<std::string, std::shared_ptr<const Value>> uniforms;
  std::map<std::string, std::shared_ptr<const TextureBinding>> textures;
  std::map<std::string, StorageBinding> storage;
  DrawState state;
  std::shared_ptr<const Transform> transform;  // null: none
  std::shared_ptr<const Camera> camera;        // null: positions are clip coordinates
  // Takes the origin to a point among the vertices. Neighbouring draws that have one are drawn from far to near.
  std::shared_ptr<const Transform> sortPoint;
  int firstFrame = 0;
  int lastFrame = INT_MAX;
  Location where;
};

struct Pass {
  std::vector<size_t> targets;  // in Scene::targets, by output location; empty: the output
  // The faces of a cube target. A pass with several draws on each, and all sample the cube as it was before the pass.
  std::vector<int> faces;
  // Defaults are resolved: empty keeps what is there.
  std::optional<Color> clear;
  bool clearsEachRepeat = false;  // a default clear belongs to the frame's first pass alone
  // Output locations and faces that a default clear leaves alone, since an earlier pass of the frame drew on them.
  std::vector<std::pair<size_t, int>> leftUncleared;
  int repeat = 1;
  std::optional<std::array<int, 3>> dispatch;
  std::vector<Draw> draws;
  Location where;
};

struct Target {
  std::string name;
  PixelFormat format;
  std::optional<Size> size;  // else the output's, through any formula, times `scale`
  SharedShader sizeFormula;  // a vec2 over u_resolution
  double scale = 1;
  int samples = 1;
  bool cube = false;
  Location where;

  [[nodiscard]] Size sizeFor(Size output) const;
};

struct Buffer {
  std::string name;
  SharedBytes data;  // null: zeros
  size_t bytes = 0;
  Location where;
};

struct Timeline {
  int firstFrame = 0;
  int frames = 1;
  double fps = 60;
  double startSeconds = 0;

  [[nodiscard]] double secondsAt(int frame) const { return startSeconds + frame / fps; }
};

struct Expectation {
  enum class Subject { Output, Target, Buffer };
  // An expression, whose value `rect` of a target holds: see valueOfCall.
  struct Call {
    std::string text;
    std::shared_ptr<const glsl::Type> type;
  };

  Subject subject = Subject::Output;
  size_t index = 0;                     // in Scene::targets or Scene::buffers
  Rect rect;                            // from the top left; a pixel is 1x1
  ScalarType type = ScalarType::Float;  // of a buffer's values
  size_t offset = 0;                    // in bytes
  std::vector<double> values;           // RGBA from 0 to 1 on the output; else as stored
  // With bounds, one for each of `values`, which are then the lowest. An open bound is infinite.
  std::vector<double> highest;
  std::optional<Call> call;
  std::optional<int> frame;
  std::optional<double> tolerance;
  std::string description;
  Location where;

  [[nodiscard]] int frameIn(const Timeline& run) const { return frame.value_or(run.firstFrame + run.frames - 1); }
};

struct MovingMesh;

struct Scene {
  std::vector<Size> sizes;     // one for each --size, with --scale and --fit applied
  bool isNamedBySize = false;  // the input has several sizes, in this Scene or in others
  int samples = 1;
  bool opaque = false;
  Color background{0, 0, 0, 1};  // what the output holds before frame 0
  Timeline timeline;
  std::vector<Target> targets;
  std::vector<Buffer> buffers;
  std::vector<Pass> passes;  // a scene with no pass onto the output shows `background`
  std::vector<std::shared_ptr<const MovingMesh>> movingMeshes;  // each frame replaces some of the draws' vertices

  // At most one of these, and only if the output holds sound.
  std::optional<Playback> audio;
  std::shared_ptr<const Scene> soundPass;  // Shadertoy's: each frame is a block of samples

  Tolerance tolerance;
  FindingKinds allowed;
  std::vector<Expectation> expectations;
  std::optional<std::vector<int>> goldenFrames;  // nothing: all frames; empty: "golden": false

  uint64_t sourceDigest = 0;  // InputFiles::digest of what it was loaded from
  Diagnostics warnings;
  Location where;  // the input as a whole
};

// All but glshot's own.
std::set<SharedShader> usersShadersOf(const Scene& scene);

// Null for a scene that is drawn with OpenGL ES. A scene's own shaders are all of one kind.
const ShaderSource* firstDesktopShaderOf(const Scene& scene);

// One for each shader that glshot could not analyse. They hold once the driver has accepted the shaders: one that it
// refuses has a mistake, which its own message names better.
Diagnostics analysisWarnings(const Scene& scene);

}  // namespace glshot
