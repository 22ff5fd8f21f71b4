#pragma once

#include <string>
#include <string_view>

// The names that the passes add to a program, which the renderer meets when it asks the driver what is there.
namespace glshot {

// A program that masks alpha drops a fragment where the alpha of this sampler2D, at the vec2 attribute, times that of
// the vec4 attribute is below the float.
constexpr std::string_view kMaskTexture = "glshot_maskTexture";
constexpr std::string_view kMaskCoordinates = "glshot_maskCoordinates";
constexpr std::string_view kMaskColor = "glshot_maskColor";
constexpr std::string_view kMaskCutoff = "glshot_maskCutoff";

// vec3: what a tiled program adds to gl_FragCoord.xy, and the height of the whole surface.
constexpr std::string_view kTileOffsetUniform = "glshot_tileOffset";
// vec4: a tiled program ends with gl_Position.xy = gl_Position.xy * t.xy + gl_Position.w * t.zw.
constexpr std::string_view kTileTransformUniform = "glshot_tileTransform";
// vec2: the size of what is drawn on, for a program that is upside down.
constexpr std::string_view kSurfaceSizeUniform = "glshot_surfaceSize";
// int: the face of a cube that is being drawn, or -1.
constexpr std::string_view kLayerUniform = "glshot_layer";
// A bool that must stay false, as GL starts it.
constexpr std::string_view kNeverUniform = "glshot_never";

// Any text of the driver's, with the user's names where rewriting had to change them.
std::string userName(std::string_view driverName);

}  // namespace glshot
