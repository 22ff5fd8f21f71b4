// What a glslViewer shader gets where it has no vertex shader of its own: for a model, or with COVERS for a quad.
uniform mat4 u_modelMatrix;
uniform mat4 u_modelViewProjectionMatrix;
uniform mat4 u_lightMatrix;

in vec4 a_position;
in vec4 a_color;
in vec3 a_normal;
in vec2 a_texcoord;

out vec4 v_position;
out vec4 v_color;
out vec3 v_normal;
out vec2 v_texcoord;
out vec4 v_lightCoord;

void main() {
#ifdef COVERS
  gl_Position = v_position = a_position;
  v_normal = a_normal;
#else
  gl_Position = u_modelViewProjectionMatrix * a_position;
  v_position = u_modelMatrix * a_position;
  v_normal = (u_modelMatrix * vec4(a_normal, 0.0)).xyz;
#endif
  v_color = a_color;
  v_texcoord = a_texcoord;
  v_lightCoord = u_lightMatrix * v_position;
  gl_PointSize = 1.0;
}
