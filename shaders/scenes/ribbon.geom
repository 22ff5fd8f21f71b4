#version 330 core
// Widens one segment of a line. Its neighbours say how to cut its ends, so that the segments meet without a gap.
layout(lines_adjacency) in;
layout(triangle_strip, max_vertices = 4) out;
uniform vec2 u_resolution;
uniform float width = 12;  // in pixels
in vec3 pointColor[];
out vec3 tint;
out float across;

vec2 pixelOf(int corner) { return gl_in[corner].gl_Position.xy * u_resolution / 2; }

vec2 normalOf(int first) {
  vec2 along = normalize(pixelOf(first + 1) - pixelOf(first));
  return vec2(-along.y, along.x);
}

void main() {
  for (int corner = 1; corner <= 2; corner++) {
    vec2 mitre = normalOf(corner - 1) + normalOf(corner);
    mitre *= width / 2 / dot(mitre, normalOf(1));
    for (int side = -1; side <= 1; side += 2) {
      tint = pointColor[corner];
      across = side;
      gl_Position = vec4((pixelOf(corner) + side * mitre) * 2 / u_resolution, 0, 1);
      EmitVertex();
    }
  }
}
