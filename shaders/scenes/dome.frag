#version 320 es
in vec3 normal;
out vec4 color;

void main() { color = vec4(0.5 + 0.5 * normal, 1); }
