#version 320 es
layout(vertices = 3) out;
uniform float level;

void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  gl_TessLevelInner[0] = level;
  for (int edge = 0; edge < 3; edge++) gl_TessLevelOuter[edge] = level;
}
