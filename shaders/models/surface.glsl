// A material at one point. For each factor of glTF, glshot declares glshot_NAME. For each map it defines NAME as its
// texel, which is white where the material has no such map. The macros HAS_... choose the layers.
uniform mat4 u_projectionMatrix;
uniform bool glshot_trustsWinding;

in vec3 v_position;
in vec3 v_normal;
#ifdef HAS_TANGENTS
in vec4 v_tangent;
#endif

// Below this, a light's highlight would be too small to meet any pixel.
const float LEAST_ROUGHNESS = 0.045;

// Directions are in the camera's axes.
struct Surface {
  vec3 toEye;
  vec3 normal;
  float cosView;
  vec3 color;
  float metalness;
  float roughness;
  vec3 metalF0;  // the Fresnel terms, head on and at a grazing angle
  vec3 dielectricF0;
  float dielectricF90;
  float transmission;
  vec3 grain;  // the direction in which anisotropy stretches highlights
  float anisotropy;
  vec3 sheen;
  float sheenRoughness;
  vec3 coatNormal;
  float coatRoughness;
  float coat;  // with its Fresnel term
};

float schlickWeight(float cosine) {
  float rest = 1.0 - saturate(cosine);
  return square(square(rest)) * rest;
}

vec3 fresnel(vec3 f0, float f90, float cosine) { return mix(f0, vec3(f90), schlickWeight(cosine)); }

#ifdef HAS_IRIDESCENCE
// The eye's response to light that two paths have put out of step, as Belcour and Barla fitted it with four Gaussians.
vec3 interference(float nanometres, vec3 shift) {
  const vec4 AMPLITUDES = vec4(0.84659, 1.00022, 1.00112, 0.15387);  // of X, Y, Z, and of X's second peak
  const vec4 FREQUENCIES = vec4(1.6810e-3, 1.7953e-3, 2.2084e-3, 2.2399e-3);
  const vec4 VARIANCES = vec4(4.3278e-9, 9.3046e-9, 6.6121e-9, 4.5282e-9);
  const mat3 FROM_XYZ = mat3(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259, -0.4985314, 0.0415560,
                             1.0572252);
  float phase = 2.0 * PI * nanometres;
  vec4 peaks = AMPLITUDES * cos(FREQUENCIES * phase + shift.xyzx) * exp(-phase * phase * VARIANCES);
  return FROM_XYZ * vec3(peaks.x + peaks.w, peaks.yz);
}

// The Fresnel term head on that gives, at this angle, what a thin film over `f0` reflects.
vec3 underFilm(vec3 f0, float nanometres, float cosView) {
  // A film that thins away becomes air.
  float film = mix(1.0, glshot_iridescenceIor, smoothstep(0.0, 0.03, nanometres));
  float cosInside = sqrt(saturate(1.0 - (1.0 - cosView * cosView) / (film * film)));
  vec3 root = sqrt(clamp(f0, 0.0, 0.9999));
  vec3 base = (1.0 + root) / (1.0 - root);
  vec3 contrast = (base - film) / (base + film);
  float outer = fresnel(vec3(square((film - 1.0) / (film + 1.0))), 1.0, cosView).x;
  vec3 inner = fresnel(contrast * contrast, 1.0, cosInside);

  vec3 roundTrip = clamp(outer * inner, 0.0, 0.9999);
  vec3 fromInside = square(1.0 - outer) * inner / (1.0 - roundTrip);
  float path = 2.0 * film * nanometres * cosInside;
  vec3 shift = PI + PI * vec3(lessThan(base, vec3(film)));
  vec3 first = 2.0 * (fromInside - (1.0 - outer)) * sqrt(roundTrip);
  vec3 reflected = outer + fromInside + first * interference(path, shift) +
                   first * sqrt(roundTrip) * interference(2.0 * path, 2.0 * shift);
  float weight = min(schlickWeight(cosView), 0.9999);
  return clamp((reflected - weight) / (1.0 - weight), 0.0, 1.0);
}
#endif

// 1 on a triangle's front, and -1 on its back.
float seenSide() {
  if (glshot_trustsWinding) return gl_FrontFacing ? 1.0 : -1.0;
  return dot(v_normal, unit(cross(unit(dFdx(v_position)), unit(dFdy(v_position))))) < -0.01 ? -1.0 : 1.0;
}

// The tangent, bitangent and normal of the side that is seen.
mat3 tangentFrame() {
  vec3 normal = unit(v_normal);
  float side = seenSide();
#if defined(HAS_TANGENTS)
  vec3 tangent = unit(v_tangent.xyz - normal * dot(normal, v_tangent.xyz));
  return mat3(tangent, cross(normal, tangent) * v_tangent.w, normal) * side;
#elif defined(TANGENT_COORDINATES)
  // The directions in which the texture's coordinates grow.
  vec2 across = dFdx(TANGENT_COORDINATES);
  vec2 up = dFdy(TANGENT_COORDINATES);
  float handedness = across.x * up.y < across.y * up.x ? -1.0 : 1.0;
  vec3 alongU = handedness * (dFdx(v_position) * up.y - dFdy(v_position) * across.y);
  vec3 alongV = handedness * (dFdy(v_position) * across.x - dFdx(v_position) * up.x);
  vec3 tangent = unit(alongU - normal * dot(normal, alongU));
  vec3 bitangent = cross(normal, tangent);
  return mat3(tangent, dot(bitangent, alongV) < 0.0 ? -bitangent : bitangent, normal) * side;
#else
  return mat3(vec3(0.0), vec3(0.0), normal * side);
#endif
}

vec3 mappedNormal(mat3 frame, vec3 texel, float scale) {
  return unit(frame * ((2.0 * texel - 1.0) * vec3(scale, scale, 1.0)));
}

// Where the normal turns within one pixel, that pixel mirrors many directions, as a rougher surface does.
float roughnessWithin(float roughness, vec3 normal) {
  vec3 turn = max(abs(dFdx(normal)), abs(dFdy(normal)));
  return min(max(roughness, LEAST_ROUGHNESS) + largest(turn), 1.0);
}

void setReflectance(inout Surface surface, vec3 smoothNormal) {
#ifdef HAS_GLOSSINESS
  vec4 texel = specularGlossinessTexture;
  surface.metalness = 0.0;
  surface.roughness = roughnessWithin(1.0 - glshot_glossinessFactor * texel.a, smoothNormal);
  surface.dielectricF0 = min(glshot_specularColorFactor * texel.rgb, 1.0);
  surface.dielectricF90 = 1.0;
#else
  vec4 texel = metallicRoughnessTexture;
  surface.metalness = glshot_metallicFactor * texel.b;
  surface.roughness = roughnessWithin(glshot_roughnessFactor * texel.g, smoothNormal);
  surface.dielectricF90 = glshot_specularFactor * specularTexture.a;
  vec3 tint = glshot_specularColorFactor * specularColorTexture.rgb;
  surface.dielectricF0 = min(square((glshot_ior - 1.0) / (glshot_ior + 1.0)) * tint, 1.0) * surface.dielectricF90;
#endif
  surface.metalF0 = surface.color;
#ifdef HAS_IRIDESCENCE
  float strength = glshot_iridescenceFactor * iridescenceTexture.r;
  float nanometres =
      mix(glshot_iridescenceThicknessMinimum, glshot_iridescenceThicknessMaximum, iridescenceThicknessTexture.g);
  surface.metalF0 = mix(surface.metalF0, underFilm(surface.metalF0, nanometres, surface.cosView), strength);
  surface.dielectricF0 = mix(surface.dielectricF0, underFilm(surface.dielectricF0, nanometres, surface.cosView), strength);
#endif
}

void setLayers(inout Surface surface, mat3 frame) {
#ifdef HAS_TRANSMISSION
  surface.transmission = glshot_transmissionFactor * transmissionTexture.r;
#endif
#ifdef HAS_ANISOTROPY
#ifdef HAS_anisotropyTexture
  vec3 texel = anisotropyTexture.rgb * vec3(2.0, 2.0, 1.0) - vec3(1.0, 1.0, 0.0);
#else
  vec3 texel = vec3(1.0, 0.0, 1.0);
#endif
  vec2 turn = vec2(cos(glshot_anisotropyRotation), sin(glshot_anisotropyRotation));
  vec3 grain = frame * vec3(mat2(turn, -turn.y, turn.x) * texel.xy, 0.0);
  surface.grain = unit(grain - surface.normal * dot(surface.normal, grain));
  surface.anisotropy = glshot_anisotropyStrength * texel.z;
#endif
#ifdef HAS_SHEEN
  surface.sheen = glshot_sheenColorFactor * sheenColorTexture.rgb;
  surface.sheenRoughness = glshot_sheenRoughnessFactor * sheenRoughnessTexture.a;
#endif
#ifdef HAS_CLEARCOAT
#ifdef HAS_clearcoatNormalTexture
  surface.coatNormal = mappedNormal(frame, clearcoatNormalTexture.rgb, glshot_clearcoatNormalTextureAmount);
#endif
  surface.coatRoughness = roughnessWithin(glshot_clearcoatRoughnessFactor * clearcoatRoughnessTexture.g, frame[2]);
  surface.coat = glshot_clearcoatFactor * clearcoatTexture.r *
                 fresnel(vec3(0.04), 1.0, abs(dot(surface.coatNormal, surface.toEye))).x;
#endif
}

Surface surfaceOf(vec3 color) {
  mat3 frame = tangentFrame();
  bool isOrthographic = u_projectionMatrix[2][3] == 0.0;
  vec3 toEye = isOrthographic ? vec3(0.0, 0.0, 1.0) : unit(-v_position);
#ifdef HAS_normalTexture
  vec3 normal = mappedNormal(frame, normalTexture.rgb, glshot_normalTextureAmount);
#else
  vec3 normal = frame[2];
#endif
  const vec3 NONE = vec3(0.0);
  Surface surface = Surface(toEye, normal, clamp(dot(normal, toEye), 1e-4, 1.0), color, 0.0, 1.0, NONE, NONE, 1.0, 0.0,
                            NONE, 0.0, NONE, 1.0, frame[2], 1.0, 0.0);
  setReflectance(surface, frame[2]);
  setLayers(surface, frame);
  return surface;
}
