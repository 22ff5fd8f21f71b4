// Turns what other shaders have drawn on the backdrop into premultiplied linear light.
uniform sampler2D glshot_backdrop;

out vec4 result;

void main() {
  vec4 shown = clamp(texelFetch(glshot_backdrop, ivec2(gl_FragCoord.xy), 0), 0.0, 1.0);
  result = vec4(decodeSrgb(shown.rgb) * shown.a / glshot_exposure, shown.a);
}
