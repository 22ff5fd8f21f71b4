// Blended by "min" or "max", this keeps every sample on one side of the bound.
uniform int bound;
out highp vec4 color;
void main() { color = vec4(bound); }
