// From light to what is written, and back. glshot defines TONE_MAP.
#define NEUTRAL 0
#define ACES 1

uniform float glshot_exposure;
uniform bool glshot_keepsLight;  // on the backdrop that glass looks at, which holds linear light

#if TONE_MAP == NEUTRAL
// Khronos PBR Neutral: takes off the 4% that any surface reflects, and leaves the rest alone up to 0.8.
vec3 toneMapped(vec3 light) {
  float lowest = min(smallest(light), 0.08);
  light -= lowest - 6.25 * lowest * lowest;
  float peak = max(largest(light), 0.76);
  float shownPeak = 1.0 - 0.0576 / (peak - 0.52);
  return mix(vec3(shownPeak), light * (shownPeak / peak), 1.0 / (0.15 * (peak - shownPeak) + 1.0));
}
#elif TONE_MAP == ACES
// Stephen Hill's fit of the ACES film curve, brightened as glTF viewers have it.
vec3 toneMapped(vec3 light) {
  const mat3 INTO_ACES = mat3(0.59719, 0.07600, 0.02840, 0.35458, 0.90834, 0.13383, 0.04823, 0.01566, 0.83777);
  const mat3 FROM_ACES = mat3(1.60475, -0.10208, -0.00327, -0.53108, 1.10813, -0.07276, -0.07367, -0.00605, 1.07602);
  vec3 v = INTO_ACES * (light / 0.6);
  v = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081);
  return clamp(FROM_ACES * v, 0.0, 1.0);
}
#else
vec3 toneMapped(vec3 light) { return light; }
#endif

vec3 encodeSrgb(vec3 color) {
  color = max(color, 0.0);
  return mix(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 12.92 * color, lessThanEqual(color, vec3(0.0031308)));
}

vec3 decodeSrgb(vec3 color) {
  color = max(color, 0.0);
  return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThanEqual(color, vec3(0.04045)));
}

// The most that the backdrop's 16-bit floats hold.
vec3 bounded(vec3 light) { return clamp(light, 0.0, 65000.0); }

vec3 shownLight(vec3 light) {
  return glshot_keepsLight ? bounded(light) : encodeSrgb(toneMapped(bounded(light * glshot_exposure)));
}

// For a linear colour that is shown as it is.
vec3 shownColor(vec3 color) { return glshot_keepsLight ? bounded(color / glshot_exposure) : encodeSrgb(color); }
