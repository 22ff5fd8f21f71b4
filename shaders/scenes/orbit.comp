#version 310 es
#include "hash.glsl"

layout(local_size_x = 64) in;
layout(std430) buffer Particles { vec2 positions[]; };
uniform int u_frame;
uniform float spin;  // degrees a frame, at radius 1

// The cosine and the sine, by their series. Some drivers' own are off by 0.001, which would grow with every frame.
vec2 direction(float angle) {
  vec2 sum = vec2(0);
  vec2 term = vec2(1, 0);
  for (int n = 1; n <= 24; n++) {
    sum += term;
    term = vec2(-term.y, term.x) * angle / float(n);
  }
  return sum;
}

// Along two straight arms. Particle 0 is at the end of one.
vec2 start(uint index) {
  if (index == 0u) return vec2(1.0, 0.0);
  float radius = hash(index * 3u);
  float angle = float(index % 2u) * 3.1415927 + (hash(index * 3u + 1u) - 0.5) * hash(index * 3u + 2u) * 3.0;
  return radius * direction(angle);
}

// Inner particles go round faster, which winds the arms up.
vec2 move(vec2 position) {
  vec2 turn = direction(radians(spin) * (5.0 - 4.0 * length(position)));
  return mat2(turn, -turn.y, turn.x) * position;
}

void main() {
  uint index = gl_GlobalInvocationID.x;
  positions[index] = u_frame == 0 ? start(index) : move(positions[index]);
}
