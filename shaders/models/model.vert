// Positions and directions leave in the camera's axes, where floats hold them however far away the model stands.
// glshot declares the texture coordinates, and defines PASS_COORDINATES.
uniform mat4 glshot_modelView;
uniform mat4 u_projectionMatrix;
uniform mat4 u_viewMatrix;
uniform mat3 u_normalMatrix;
uniform vec2 glshot_pointSize;  // the larger of so many pixels, and this share of the surface's shorter side
uniform vec2 glshot_resolution;

in vec4 a_position;
in vec4 a_color;
out vec3 v_position;
out vec4 v_color;
#ifndef UNLIT
in vec3 a_normal;
out vec3 v_normal;
#endif
#ifdef HAS_TANGENTS
in vec4 glshot_tangent;
out vec4 v_tangent;
#endif

void main() {
  vec4 position = glshot_modelView * a_position;
  v_position = position.xyz;
  v_color = a_color;
#ifndef UNLIT
  v_normal = unit(mat3(u_viewMatrix) * (u_normalMatrix * a_normal));
#endif
#ifdef HAS_TANGENTS
  mat3 turn = mat3(glshot_modelView);
  v_tangent = vec4(unit(turn * glshot_tangent.xyz), determinant(turn) < 0.0 ? -glshot_tangent.w : glshot_tangent.w);
#endif
  PASS_COORDINATES
  gl_Position = u_projectionMatrix * position;
  gl_PointSize = max(glshot_pointSize.x, glshot_pointSize.y * min(glshot_resolution.x, glshot_resolution.y));
}
