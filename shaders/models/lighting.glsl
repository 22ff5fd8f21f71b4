// What a surface gives back of the environment, of the model's lights and of what lies behind it, by the layers of
// glTF's Appendix B: metal beside dielectric, then sheen, then the clear coat.
uniform mat4 glshot_modelView;

// Lengths in the model keep their meaning when a scene scales it.
float modelScale() { return max(length(glshot_modelView[0].xyz), 1e-18); }

// What sheen leaves for the layers under it.
float underSheen(Surface surface) {
#ifdef HAS_SHEEN
  return 1.0 - largest(surface.sheen) * albedos(surface.cosView, surface.sheenRoughness).z;
#else
  return 1.0;
#endif
}

// Light that bounces between a rough surface's facets is added, as Fdez-Aguera does, so that white loses none.
vec3 mirroredShare(vec3 f0, float f90, vec2 albedo) {
  vec3 once = f0 * albedo.x + f90 * albedo.y;
  vec3 mean = mix(f0, vec3(f90), 1.0 / 21.0);
  return once / max(1.0 - (1.0 - albedo.x - albedo.y) * mean, 1e-3);
}

// The share of the environment that passes the dielectric's surface, to be scattered or let through.
vec3 enteringShare(Surface surface) {
  vec2 albedo = albedos(surface.cosView, surface.roughness).xy;
  float mirrored = largest(mirroredShare(surface.dielectricF0, surface.dielectricF90, albedo));
  return surface.color * (1.0 - surface.metalness) * saturate(1.0 - mirrored);
}

vec3 fromEnvironment(Surface surface) {
  vec3 normal = surface.normal;
#ifdef HAS_ANISOTROPY
  // Grooves mirror as a cylinder along them would.
  vec3 groove = cross(surface.normal, surface.grain);
  vec3 bent = unit(surface.toEye - groove * dot(groove, surface.toEye));
  normal = unit(mix(bent, normal, square(square(1.0 - surface.anisotropy * (1.0 - surface.roughness)))));
#endif
  vec2 albedo = albedos(surface.cosView, surface.roughness).xy;
  vec3 mirrored = mix(mirroredShare(surface.dielectricF0, surface.dielectricF90, albedo),
                      mirroredShare(surface.metalF0, 1.0, albedo), surface.metalness);
  vec3 diffuse = diffuseLight(surface.normal);
  vec3 light = mirrored * mirroredLight(surface.toEye, normal, surface.roughness) +
               enteringShare(surface) * (1.0 - surface.transmission) * diffuse;
#ifdef HAS_SHEEN
  light = light * underSheen(surface) + surface.sheen * albedos(surface.cosView, surface.sheenRoughness).z * diffuse;
#endif
#ifdef HAS_CLEARCOAT
  light = mix(light, mirroredLight(surface.toEye, surface.coatNormal, surface.coatRoughness), surface.coat);
#endif
  return light;
}

#ifdef HAS_TRANSMISSION
uniform sampler2D glshot_backdrop;  // what the pass shows without its glass: linear light, premultiplied
uniform vec4 glshot_viewport;       // zeros for the whole surface
uniform vec2 glshot_resolution;
uniform float glshot_nodeScale;

float thickness() { return glshot_thicknessFactor * glshot_nodeScale * thicknessTexture.g; }

// What the volume does not absorb, by Beer's law.
vec3 unabsorbed() {
  if (glshot_attenuationDistance == 0.0) return vec3(1.0);
  float depth = min(thickness() / glshot_attenuationDistance, 1e3);
  return exp(log(max(glshot_attenuationColor, 1e-20)) * depth);
}

// Glass whose index is that of air does not blur, however rough it is.
float blurOfGlass(Surface surface) { return surface.roughness * saturate(2.0 * glshot_ior - 2.0); }

// The backdrop where the refracted ray leaves the volume.
vec4 behind(Surface surface) {
  vec3 ray = refract(-surface.toEye, surface.normal, 1.0 / max(glshot_ior, 1.0));
  vec4 clip = u_projectionMatrix * vec4(v_position + ray * thickness() * modelScale(), 1.0);
  vec2 place = 0.5 + 0.5 * clamp(clip.xy / max(clip.w, 1e-18), -1.0, 1.0);
  if (glshot_viewport.z > 0.0) place = (glshot_viewport.xy + place * glshot_viewport.zw) / glshot_resolution;
  vec2 size = vec2(textureSize(glshot_backdrop, 0));
  float level = log2(size.x) * saturate(blurOfGlass(surface) - LEAST_ROUGHNESS);
  // Four samples hide the squares of a small level.
  vec2 reach = 0.5 * (exp2(level) - 1.0) / size;
  return 0.25 * (textureLod(glshot_backdrop, place + reach, level) + textureLod(glshot_backdrop, place - reach, level) +
                 textureLod(glshot_backdrop, place + vec2(reach.x, -reach.y), level) +
                 textureLod(glshot_backdrop, place - vec2(reach.x, -reach.y), level));
}

// Premultiplied. Where nothing lies behind, the glass is as transparent as it can be while it still tints white rightly.
vec4 fromBehind(Surface surface) {
  vec3 passing = enteringShare(surface) * surface.transmission * unabsorbed() * underSheen(surface) * (1.0 - surface.coat);
  vec4 backdrop = behind(surface);
  float emptiness = saturate(1.0 - backdrop.a);
  vec3 tint = (passing - smallest(passing)) * emptiness / glshot_exposure;
  return vec4(passing * backdrop.rgb + tint, 1.0 - smallest(passing) * emptiness);
}
#endif

#if LIGHTS > 0
layout(std140) uniform glshot_Lights {
  mat4 glshot_lightMatrices[LIGHTS];
  vec4 glshot_lightColors[LIGHTS];  // w is 1 for a directional light
  vec4 glshot_lightLimits[LIGHTS];  // 1 over the range; the scale and offset that turn a spot's cosine into its share
};

// Trowbridge and Reitz's facets with Smith's shadowing, times the cosine of the light. Directions are in axes whose z is
// the normal, and `alpha` is the squared roughness along x and y.
float facetLobe(vec3 toEye, vec3 toLight, vec2 alpha) {
  vec3 facet = unit(toEye + toLight) / vec3(alpha, 1.0);
  float density = 1.0 / (PI * alpha.x * alpha.y * square(max(dot(facet, facet), 1e-4)));
  float cosLight = saturate(toLight.z);
  float cosView = max(abs(toEye.z), 1e-4);
  float shadowed = cosLight * length(toEye * vec3(alpha, 1.0)) + cosView * length(toLight * vec3(alpha, 1.0));
  return density * 0.5 * cosLight / max(shadowed, 1e-9);
}

// Columns at right angles: `along` if that is not zero, a second one, and `normal`.
mat3 axesAround(vec3 normal, vec3 along) {
  vec3 first = dot(along, along) > 0.5 ? along : unit(cross(normal, abs(normal.x) < 0.7 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
  return mat3(first, cross(normal, first), normal);
}

// The share of one light that reaches the eye.
vec3 response(Surface surface, vec3 direction) {
  mat3 axes = axesAround(surface.normal, surface.grain);
  vec3 toEye = surface.toEye * axes;
  vec3 toLight = direction * axes;
  float alpha = square(surface.roughness);
  float cosFacet = dot(toEye, unit(toEye + toLight));
  vec3 dielectric = fresnel(surface.dielectricF0, surface.dielectricF90, cosFacet);
  vec3 mirrored = mix(dielectric, fresnel(surface.metalF0, 1.0, cosFacet), surface.metalness);
  vec3 entering = surface.color * (1.0 - surface.metalness);
  vec3 share = mirrored * facetLobe(toEye, toLight, vec2(mix(alpha, 1.0, square(surface.anisotropy)), alpha)) +
               entering * (1.0 - largest(dielectric)) * (1.0 - surface.transmission) * saturate(toLight.z) / PI;
#ifdef HAS_TRANSMISSION
  // A light behind a wall of glass is seen as its mirror image before the wall would be.
  vec3 toImage = toLight * vec3(1.0, 1.0, -1.0);
  float stopped = largest(fresnel(surface.dielectricF0, surface.dielectricF90, dot(toEye, unit(toEye + toImage))));
  share += entering * (1.0 - stopped) * surface.transmission * unabsorbed() *
           facetLobe(toEye, toImage, vec2(square(max(blurOfGlass(surface), LEAST_ROUGHNESS))));
#endif
#ifdef HAS_SHEEN
  // Estevez and Kulla's fibres, with Ashikhmin's shadowing.
  float sharpness = 1.0 / square(max(surface.sheenRoughness, 0.07));
  float fibres = (2.0 + sharpness) * pow(max(1.0 - square(unit(toEye + toLight).z), 1e-9), 0.5 * sharpness) / (2.0 * PI);
  float cosLight = saturate(toLight.z);
  share = share * underSheen(surface) + surface.sheen * fibres * cosLight / (4.0 * mix(surface.cosView, 1.0, cosLight));
#endif
#ifdef HAS_CLEARCOAT
  axes = axesAround(surface.coatNormal, vec3(0.0));
  share = mix(share, vec3(facetLobe(surface.toEye * axes, direction * axes, vec2(square(surface.coatRoughness)))),
              surface.coat);
#endif
  return share;
}

vec3 fromLights(Surface surface) {
  vec3 sum = vec3(0.0);
  for (int light = 0; light < LIGHTS; ++light) {
    vec3 backwards = unit(mat3(glshot_modelView) * glshot_lightMatrices[light][2].xyz);
    vec3 offset = ((glshot_modelView * glshot_lightMatrices[light][3]).xyz - v_position) / modelScale();
    vec3 limits = glshot_lightLimits[light].xyz;
    float squared = max(dot(offset, offset), 1e-12);
    float reaching = saturate(1.0 - square(saturate(squared * square(limits.x)))) / squared *
                     square(saturate(dot(backwards, unit(offset)) * limits.y + limits.z));
    bool isDirectional = glshot_lightColors[light].w == 1.0;
    sum += glshot_lightColors[light].rgb * (isDirectional ? 1.0 : reaching) *
           response(surface, isDirectional ? backwards : unit(offset));
  }
  return sum;
}
#endif
