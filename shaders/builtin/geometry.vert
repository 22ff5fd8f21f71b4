// For geometry without a vertex shader. glshot declares the outputs that the fragment shader reads, and defines the
// macros.
uniform mat4 u_modelViewProjectionMatrix;
uniform mat4 u_modelMatrix;
uniform mat3 u_normalMatrix;
#ifdef SIZES_POINTS
uniform vec2 glshot_pointSize;  // the larger of so many pixels, and this share of the surface's shorter side
uniform vec2 glshot_resolution;
#endif

ATTRIBUTE vec4 a_position;
#ifdef HAS_NORMAL
ATTRIBUTE vec3 a_normal;
#endif
#ifdef HAS_COLOR
ATTRIBUTE vec4 a_color;
#endif
#ifdef HAS_TEXCOORD
ATTRIBUTE vec2 a_texcoord;
#endif
#ifdef HAS_TEXCOORD1
ATTRIBUTE vec2 a_texcoord1;
#endif

void main() {
  vec4 glshot_position = u_modelMatrix * a_position;
#ifdef HAS_NORMAL
  vec4 glshot_normal = vec4(u_normalMatrix * a_normal, 0.0);
  if (dot(glshot_normal, glshot_normal) > 0.0) glshot_normal = normalize(glshot_normal);
#endif
#ifdef HAS_COLOR
  vec4 glshot_vertexColor = a_color;
#else
  vec4 glshot_vertexColor = vec4(1.0);
#endif
#ifdef HAS_TEXCOORD
  vec4 glshot_texcoord = vec4(a_texcoord, 0.0, 1.0);
#endif
#if defined(HAS_TEXCOORD1)
  vec4 glshot_texcoord1 = vec4(a_texcoord1, 0.0, 1.0);
#elif defined(HAS_TEXCOORD)
  vec4 glshot_texcoord1 = glshot_texcoord;
#endif
  WRITE_OUTPUTS
  gl_Position = u_modelViewProjectionMatrix * a_position;
#ifdef SIZES_POINTS
  gl_PointSize = max(glshot_pointSize.x, glshot_pointSize.y * min(glshot_resolution.x, glshot_resolution.y));
#else
  gl_PointSize = 1.0;
#endif
}
