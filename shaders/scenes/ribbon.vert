#version 330 core
in vec2 position;
in vec3 color;
out vec3 pointColor;

void main() {
  pointColor = color;
  gl_Position = vec4(position, 0, 1);
}
