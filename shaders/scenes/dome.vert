#version 320 es
in vec4 corner;

void main() { gl_Position = corner; }
