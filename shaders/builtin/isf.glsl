// Goes before each stage of an ISF shader, and before the uniforms of its inputs and buffers.
uniform vec2 RENDERSIZE;
uniform float TIME;
uniform float TIMEDELTA;
uniform vec4 DATE;
uniform int FRAMEINDEX;

#ifndef GLSHOT_PASS
#define GLSHOT_PASS 0
#endif
// No constant, so that code which only another pass reaches may index by it or divide by it.
int PASSINDEX = GLSHOT_PASS;

#define isf_FragNormCoord glshot_viewportPosition
#define vv_FragNormCoord isf_FragNormCoord

#ifdef GLSHOT_VERTEX_STAGE
in vec4 glshot_position;
out vec2 isf_FragNormCoord;

void isf_vertShaderInit() {
  gl_Position = glshot_position;
  isf_FragNormCoord = glshot_position.xy * 0.5 + 0.5;
}
#define vv_vertShaderInit isf_vertShaderInit
#define ftransform() glshot_position
#else
in vec2 isf_FragNormCoord;
#endif

vec2 IMG_SIZE(sampler2D image) { return vec2(textureSize(image, 0)); }
vec4 IMG_NORM_PIXEL(sampler2D image, vec2 place) { return texture(image, place); }
vec4 IMG_PIXEL(sampler2D image, vec2 pixel) { return texture(image, pixel / IMG_SIZE(image)); }
#define IMG_THIS_NORM_PIXEL(image) IMG_NORM_PIXEL(image, isf_FragNormCoord)
#define IMG_THIS_PIXEL(image) IMG_NORM_PIXEL(image, isf_FragNormCoord)
