#version 330 core
in vec3 tint;
in float across;
out vec4 color;

void main() { color = vec4(tint * (1 - 0.35 * across * across), 1); }
