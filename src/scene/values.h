#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/error.h"

// Values that may change with time: what uniforms, transforms and cameras are made of.
namespace glshot {

struct Rig;
struct ShaderSource;

enum class Ease { Linear, Step, Smooth };

// A number or a vector. A constant has one key.
struct Animated {
  struct Key {
    double seconds = 0;
    std::vector<double> value;  // of one length in all keys

    auto operator<=>(const Key&) const = default;
  };
  std::vector<Key> keys;  // in order of time
  Ease ease = Ease::Linear;
  bool loop = false;
  bool isColor = false;  // the keys were hex colours: four numbers that also fit a vec3
  // In place of keys, in a transform or a camera: a vector whose numbers each have keys of their own.
  std::vector<Animated> components;

  static Animated constant(std::vector<double> value) { return {{{0, std::move(value)}}}; }
  [[nodiscard]] bool isConstant() const { return keys.size() == 1; }
  [[nodiscard]] std::vector<double> at(double seconds) const;
  std::partial_ordering operator<=>(const Animated& other) const;
};

struct TransformStep {
  enum class Kind { Scale, Rotate, Translate, Node };
  Kind kind = Kind::Scale;
  Animated amount;
  Animated axis = Animated::constant({0, 0, 1});
  std::shared_ptr<const Rig> rig;  // of a Node step, which does what the rig does to its first node
};

struct Transform {
  std::vector<TransformStep> steps;  // the first acts on the vertex first

  [[nodiscard]] bool isConstant() const;
};

struct Sphere {
  std::array<double, 3> centre{};
  double radius = 1;
};

// A view that holds a sphere. Angles are degrees: azimuth 0 looks from +z, and 90 from +x.
struct Fit {
  Sphere sphere;
  // From (0.5, 0.4, 1): the front, a little above and to the right.
  Animated azimuth = Animated::constant({26.56505117707799});
  Animated elevation = Animated::constant({19.685730102414364});
  Animated margin = Animated::constant({0.04});  // as a share of the radius
};

struct Camera {
  Animated eye;
  Animated target = Animated::constant({0, 0, 0});
  Animated up = Animated::constant({0, 1, 0});
  Animated fov = Animated::constant({45});
  Animated near = Animated::constant({0.1});
  Animated far = Animated::constant({100});
  std::optional<Animated> ortho;
  std::optional<Transform> mount;  // carries the camera, looking along -z, in place of `eye`, `target` and `up`
  double leastAspect = 0;          // a narrower viewport sees more above and below, and not less at the sides
  std::optional<Fit> fit;          // in place of all the above
  Location where;

  [[nodiscard]] bool isConstant() const;
};

enum class BuiltIn {
  Resolution,
  Time,
  Delta,
  Frame,
  Mouse,
  Date,
  ModelMatrix,
  ViewMatrix,
  ProjectionMatrix,
  ModelViewMatrix,
  ModelViewProjectionMatrix,
  NormalMatrix,
  SamplerResolution,
  CubeFace,
};

// Takes the shape that the shader declares: a resolution is a vec2, or a vec3 whose z is 1 or the number of layers.
struct BuiltInValue {
  BuiltIn kind = BuiltIn::Time;
  std::string sampler;  // of SamplerResolution; zeros when the draw has no such texture
};

// u_time and its like, and NAMEResolution for any NAME.
std::optional<BuiltInValue> builtInNamed(std::string_view name);
std::vector<std::string> builtInNames();
// The name of the GLSL type that it has where no declaration gives it another shape.
std::string_view usualTypeNameOf(BuiltIn kind);

// An expression over built-in values.
struct Formula {
  std::shared_ptr<const ShaderSource> source;  // from readFormula
  std::vector<BuiltInValue> inputs;            // one for each of its uniforms
};

// "#ff8800", which fits a vec3 or a vec4.
struct HexColor {
  std::array<double, 4> rgba{};
};

// A uniform's value as it was written. Only the linked program can say what type it must have.
struct Value {
  using List = std::vector<Value>;  // of anything but plain numbers, which are one Animated
  struct Member;
  using Members = std::vector<Member>;

  std::variant<Animated, bool, HexColor, BuiltInValue, Formula, Transform, List, Members> content;
  Location where;
};

struct Value::Member {
  std::string name;
  Value value;
};

// Those that it is made of, at any depth.
std::vector<BuiltInValue> builtInsOf(const Value& value);

std::shared_ptr<const Value> constantValue(std::vector<double> numbers);

}  // namespace glshot
