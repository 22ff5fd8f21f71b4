// What the shaders of this folder share. No input may take any function here outside the range where GLSL defines it.
precision highp float;
precision highp sampler2D;

const float PI = 3.14159265;

// Zero stays zero.
vec3 unit(vec3 vector) { return vector * inversesqrt(max(dot(vector, vector), 1e-36)); }

float saturate(float value) { return clamp(value, 0.0, 1.0); }
float square(float value) { return value * value; }
float largest(vec3 color) { return max(color.r, max(color.g, color.b)); }
float smallest(vec3 color) { return min(color.r, min(color.g, color.b)); }
