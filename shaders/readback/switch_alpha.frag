// Copies the output, changing it between premultiplied and straight colour. glshot defines SOURCE, its sampler's type.
precision highp float;
uniform highp SOURCE source;
uniform int index;  // the sample, or else level 0
uniform bool straight;
out vec4 color;
void main() {
  color = texelFetch(source, ivec2(gl_FragCoord.xy), index);
  color.rgb *= !straight ? color.a : color.a > 0.0 ? 1.0 / color.a : 1.0;
}
