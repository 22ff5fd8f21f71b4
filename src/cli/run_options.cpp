#include "cli/run_options.h"

#include <algorithm>
#include <cctype>

#include "base/limits.h"
#include "base/text.h"
#include "cli/values.h"
#include "glsl/source/version.h"

namespace glshot {
namespace {

using Text = const std::string&;

constexpr auto kRepeated = Option::Count::Repeated;
constexpr int kMostWorkers = 1024;

Option choice(std::string names, std::string valueName, std::string help, const std::vector<std::string>& choices,
              const std::function<void(Text)>& set) {
  return {std::move(names),    std::move(valueName),
          std::move(help),     [=](Text text) { set(parseChoice(text, choices)); },
          Option::Count::Once, choices};
}

template <typename Parse>
auto orSampler(Text text, const Parse& parse) -> OrSampler<decltype(parse(text))> {
  if (looksLikeName(text)) return text;
  return parse(text);
}

void addSize(std::vector<OrSampler<Size>>& sizes, const OrSampler<Size>& size) {
  if (std::ranges::find(sizes, size) == sizes.end()) sizes.push_back(size);
}

void assign(std::map<std::string, std::string>& values, Text text, std::string_view form) {
  auto [name, value] = parseAssignment(text, form);
  values[name] = std::move(value);
}

// As for a C compiler: NAME alone is 1, and NAME= is empty.
void define(std::map<std::string, std::string>& defines, Text text) {
  const size_t equals = text.find('=');
  if (text.empty() || equals == 0) throw BadValue("NAME or NAME=VALUE");
  defines[text.substr(0, equals)] = equals == std::string::npos ? "1" : text.substr(equals + 1);
}

OptionGroup pictureGroup(Overrides& overrides) {
  return {
      "Picture",
      {{"--size", "WxH", "Output size, or a sampler's name. Repeat it for several sizes",
        [&](Text text) { addSize(overrides.sizes, orSampler(text, parseSize)); }, kRepeated},
       {"--scale", "F", "Multiply the size", [&](Text text) { overrides.scale = parsePositive(text); }},
       {"--fit", "WxH", "Shrink the size to fit, keeping its shape",
        [&](Text text) { overrides.fit = parseSize(text); }},
       {"--samples", "N", "Samples a pixel, for smooth edges",
        [&](Text text) { overrides.samples = parseWhole(text, 1, limits::kSamples); }},
       {"--clear", "COLOUR", "Background: #rrggbb, #rrggbbaa or r,g,b[,a]", [&](Text text) { overrides.clear = text; }},
       flag("--opaque", "Write alpha as 1, as a screen would show the picture", overrides.opaque)}};
}

OptionGroup timeGroup(Overrides& overrides) {
  return {"Time",
          {{"--frames", "N", "How many frames to draw, or the sampler whose clip says",
            [&](Text text) {
              overrides.frames = orSampler(text, [](Text count) { return parseWhole(count, 1, limits::kFrames); });
            }},
           {"--duration", "S", "Draw the frames of this many seconds",
            [&](Text text) { overrides.duration = parsePositive(text); }},
           {"--first-frame", "K", "The number of the first frame",
            [&](Text text) { overrides.firstFrame = parseWhole(text, 0, limits::kFrames - 1); }},
           {"--fps", "R", "Frames a second: 30, 29.97, 30000/1001 or a sampler's name",
            [&](Text text) { overrides.fps = orSampler(text, parseRate); }},
           {"--time", "T", "Seconds at frame 0", [&](Text text) { overrides.time = parseNumber(text); }},
           {"--audio", "FILE|NAME|none", "A video's sound: a file's, a sampler's, or none",
            [&](Text text) { overrides.audio = text; }}}};
}

OptionGroup shaderGroup(Overrides& overrides) {
  return {"Shaders",
          {{"--set", "NAME=VALUE", "Set a uniform or a part of one: JSON, 1,0,0, #ff8800 or an expression",
            [&](Text text) { assign(overrides.uniforms, text, "NAME=VALUE, such as tint=1,0,0"); }, kRepeated},
           {"--texture", "NAME=FILE", "An image, clip, sound or folder for a sampler; or NAME.SETTING=VALUE",
            [&](Text text) { assign(overrides.textures, text, "NAME=FILE, such as u_tex0=photo.jpg"); }, kRepeated},
           choice("--host", "NAME", "What the shader was written for (default: by its signs)", hostNames(),
                  [&](Text text) { overrides.host = text; }),
           {"--vertex", "FILE", "A vertex shader. With no geometry, it gets a quad",
            [&](Text text) { overrides.vertex = text; }},
           {"-D,--define", "NAME[=VALUE]", "Define a macro", [&](Text text) { define(overrides.defines, text); },
            kRepeated},
           {"-I,--include", "DIR", "Search a folder for includes and Shadertoy media",
            [&](Text text) { overrides.includeFolders.push_back(text); }, kRepeated},
           glslOption(overrides.glsl),
           choice("--precision", "high|declared|mobile", "mediump and lowp: 32 bits, the driver's choice, or 16 bits",
                  {"high", "declared", "mobile"}, [&](Text mode) { overrides.precision = mode; })}};
}

std::array<double, 2> parseView(std::string_view text) {
  const size_t comma = text.find(',');
  const std::optional<double> azimuth = typedNumber(text.substr(0, comma));
  const std::optional<double> elevation =
      comma == std::string_view::npos ? std::nullopt : typedNumber(text.substr(comma + 1));
  if (!azimuth || !elevation) throw BadValue("an azimuth and an elevation in degrees, such as 30,20");
  return {*azimuth, *elevation};
}

OptionGroup modelGroup(Overrides& overrides) {
  const auto key = [&](const char* name) { return [&overrides, name](Text text) { overrides.meshKeys[name] = text; }; };
  return {"Models",
          {{"--mesh", "FILE", "Draw a shader on this model", [&](Text text) { overrides.mesh = text; }},
           {"--view", "AZ,EL", "Look from these degrees: 0,0 is from +z, 90,0 from +x",
            [&](Text text) { overrides.view = parseView(text); }},
           flag("--turntable", "Turn the model once over the frames", overrides.turntable),
           choice("--up", "y|z", "The axis that points up in the file", {"y", "z"}, key("up")),
           {"--environment", "FILE", "The light: an equirectangular image, or studio", key("environment")},
           {"--animation", "CLIP", "A clip's name or number, or false for the rest pose", key("animation")}}};
}

OptionGroup runningGroup(RunOptions& options) {
  return {"Running",
          {{"--match", "PATTERN", "What to take from folders: '*.glb' or 'deep/b.json'",
            [&](Text text) { options.match.push_back(text); }, kRepeated},
           deviceOption(options.device),
           {"-j,--jobs", "N", "Worker processes (default: the CPUs allowed)",
            [&](Text text) { options.jobs = parseWhole(text, 1, kMostWorkers); }},
           {"--shard", "I/N", "Do share I of N, counted from 0", [&](Text text) { options.shard = parseShard(text); }},
           {"--timeout", "S",
            options.timeoutSeconds > 0
                ? fmt::format("Seconds allowed for a frame; 0 is no limit (default: {})", options.timeoutSeconds)
                : "Seconds allowed for a frame (default: 0, no limit)",
            [&](Text text) { options.timeoutSeconds = parseNumber(text, 0); }},
           action(flag("--watch", "Run again whenever a source file changes", options.watch)),
           action(flag("--no-project", "Ignore glshot.json", options.ignoresProject)),
           flag("--trace", "Log and check every GL call", options.trace),
           jsonOption(options.json)}};
}

}  // namespace

Option inputsArgument(RunOptions& options) {
  return {"INPUT", "", "A scene, fragment shader, Shadertoy export, mesh or folder (default: those of glshot.json)",
          [&](Text text) { options.inputs.push_back(text); }, kRepeated};
}

Option deviceOption(std::string& device) {
  const std::vector<std::string> kinds{"auto", "gpu", "software"};
  const auto set = [&device, kinds](Text text) {
    device = lowerCase(text);
    if (std::ranges::find(kinds, device) != kinds.end()) return;
    if (std::isdigit(static_cast<unsigned char>(text[0])) == 0) {
      throw BadValue("auto, gpu, software or a number that \"glshot info\" lists");
    }
    device = std::to_string(parseWhole(text, 0));
  };
  return {"--device",          "DEVICE", "auto (a GPU if there is one), gpu, software or a number", set,
          Option::Count::Once, kinds};
}

Option glslOption(std::optional<std::string>& version) {
  return {"--glsl", "VERSION", R"(The version of shaders with no #version: 100, "300 es", 120, 330, ...)",
          [&](Text text) {
            if (!parseGlslVersion(text)) throw BadValue(std::string(kGlslVersions));
            version = text;
          }};
}

Option jsonOption(bool& json) { return flag("--json", "Print results as JSON, one object a line", json); }

std::vector<OptionGroup> runOptionGroups(RunOptions& options) {
  return {pictureGroup(options.overrides), timeGroup(options.overrides), shaderGroup(options.overrides),
          modelGroup(options.overrides), runningGroup(options)};
}

OptionGroup outputOptionGroup(OutputOptions& options) {
  return {
      "Output",
      {action({"-o,--output", "OUT", "A file, folder/, f%03d.png, a video, or - for a pipe",
               [&](Text text) { options.path = text; }}),
       choice("--format", "TYPE", "The type where -o has none: png, jpg, exr, raw, mp4, ...",
              {"png", "jpg", "jpeg", "webp", "bmp", "tga", "hdr", "exr", "raw", "mp4", "webm", "mov", "gif", "apng"},
              [&](Text format) { options.format = format; }),
       {"--quality", "N", "JPEG's quality, from 1 to 100 (default: 90)",
        [&](Text text) { options.quality = parseWhole(text, 1, 100); }},
       choice("--bits", "8|16", "Bits a channel of PNG", {"8", "16"},
              [&](Text bits) { options.bits = std::stoi(bits); }),
       choice("--compression", "fast|small", "Trade time for size", {"fast", "small"},
              [&](Text kind) { options.compression = kind == "small" ? Compression::Small : Compression::Fast; }),
       {"--from-target", "NAME", "Write a named target, or depth, instead",
        [&](Text text) { options.fromTarget = text; }},
       action(flag("--resume", "Keep outputs that are finished and up to date", options.resume))}};
}

}  // namespace glshot
