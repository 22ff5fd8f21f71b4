// The colour of a model's fragment. An unlit material leaves out surface.glsl and lighting.glsl.
uniform float glshot_cutoff;

in vec4 v_color;
out vec4 result;

void main() {
  vec4 base = clamp(v_color * baseColorTexture, 0.0, 1.0);
  vec3 emission = glshot_emissiveFactor * glshot_emissiveStrength * emissiveTexture.rgb;
#ifdef UNLIT
  result = vec4(shownColor(base.rgb + emission), 1.0);
#else
  Surface surface = surfaceOf(base.rgb);
  vec4 light = vec4(fromEnvironment(surface), 1.0);
#ifdef HAS_occlusionTexture
  light.rgb *= saturate(mix(1.0, occlusionTexture.r, glshot_occlusionTextureAmount));
#endif
  light.rgb += emission * (1.0 - surface.coat);
#if LIGHTS > 0
  light.rgb += fromLights(surface);
#endif
#ifdef HAS_TRANSMISSION
  light = vec4(light.rgb, 0.0) + fromBehind(surface);
  // Light that glass adds to an empty background needs some alpha to be seen.
  light.a = max(light.a, clamp(largest(light.rgb) * glshot_exposure, 1e-4, 1.0));
#endif
  result = vec4(shownLight(light.rgb / light.a), light.a);
#endif
#ifdef IS_BLENDED
  result.a *= base.a;
#endif
#ifdef IS_MASKED
  if (base.a < glshot_cutoff) discard;
#endif
}
