// The built-in shader, which a draw's "effect" sets up. glshot defines the macros that choose its parts.
#if __VERSION__ == 100
#extension GL_OES_standard_derivatives : enable
#endif
#if __VERSION__ < 130
#define INPUT varying
#define SAMPLE texture2D
#define RESULT gl_FragColor
#else
#define INPUT in
#define SAMPLE texture
out vec4 RESULT;
#endif

uniform vec4 glshot_color;
#ifdef IS_CUT_OUT
uniform float glshot_cutoff;
#endif

#ifdef HAS_COLOR
INPUT vec4 v_color;
#endif
#if defined(HAS_TEXTURE0) || (defined(HAS_TEXTURE1) && !defined(HAS_TEXCOORD1))
INPUT vec2 v_texcoord;
#endif
#if defined(HAS_TEXTURE1) && defined(HAS_TEXCOORD1)
INPUT vec2 v_texcoord1;
#endif
#ifdef HAS_TEXTURE0
uniform sampler2D u_tex0;
#endif
#ifdef HAS_TEXTURE1
uniform sampler2D u_tex1;
#endif

vec4 combine(vec4 color, vec4 texel) {
#if defined(DECAL)
  return vec4(mix(color.rgb, texel.rgb, texel.a), color.a);
#elif defined(REPLACE)
  return texel;
#else
  return color * texel;
#endif
}

#ifdef IS_LIT
uniform vec3 glshot_light;
uniform float glshot_ambient;
uniform mat4 u_viewMatrix;
INPUT vec3 v_position;
INPUT vec3 v_normal;

// From above and to the left of the camera, so that the three visible faces of a cube differ.
const vec3 KEY_LIGHT = vec3(-0.3, 0.5, 0.8);

vec3 cameraToWorld(vec3 direction) { return (vec4(direction, 0.0) * u_viewMatrix).xyz; }

vec3 unit(vec3 vector) {
  float largest = max(abs(vector.x), max(abs(vector.y), abs(vector.z)));
  return largest > 0.0 ? normalize(vector / largest) : vector;
}

// Which side is seen comes from how the position changes across the picture, because winding is often wrong in files
// and is reversed by mirroring.
vec3 shadingNormal() {
  vec3 facing = cross(unit(dFdx(v_position)), unit(dFdy(v_position)));
  bool isSurface = length(facing) > 1e-4;
  facing = unit(isSurface ? facing : cameraToWorld(vec3(0.0, 0.0, 1.0)));
  vec3 normal = unit(v_normal);
  if (normal == vec3(0.0)) return facing;
#ifdef IS_TWO_SIDED
  if (dot(normal, facing) < -0.01) return -normal;
#endif
  return normal;
}

float brightness() {
  vec3 light = unit(glshot_light == vec3(0.0) ? cameraToWorld(KEY_LIGHT) : glshot_light);
  return glshot_ambient + (1.0 - glshot_ambient) * max(dot(shadingNormal(), light), 0.0);
}
#endif

void main() {
  vec4 color = glshot_color;
#ifdef HAS_COLOR
  color *= v_color;
#endif
#ifdef HAS_TEXTURE0
  color = combine(color, SAMPLE(u_tex0, v_texcoord));
#endif
#if defined(HAS_TEXTURE1) && defined(HAS_TEXCOORD1)
  color = combine(color, SAMPLE(u_tex1, v_texcoord1));
#elif defined(HAS_TEXTURE1)
  color = combine(color, SAMPLE(u_tex1, v_texcoord));
#endif
#ifdef IS_LIT
  color.rgb *= brightness();
#endif
  RESULT = color;
#ifdef IS_CUT_OUT
  if (color.a < glshot_cutoff) discard;
  RESULT.a = 1.0;
#endif
}
