// Changes each sample of the output, in place, between premultiplied and straight colour.
#extension GL_EXT_shader_framebuffer_fetch : enable
precision highp float;
uniform bool straight;
inout vec4 color[1];  // Mesa's glsl_zero_init would wipe anything but an array
void main() {
  float alpha = color[0].a;
  color[0].rgb *= !straight ? alpha : alpha > 0.0 ? 1.0 / alpha : 1.0;
}
