#version 320 es
// Pushes each new vertex out onto the unit sphere.
layout(triangles) in;
out vec3 normal;

void main() {
  mat3 corners = mat3(gl_in[0].gl_Position.xyz, gl_in[1].gl_Position.xyz, gl_in[2].gl_Position.xyz);
  normal = normalize(corners * gl_TessCoord);
  gl_Position = vec4(0.9 * normal.xy, 0, 1);
}
