// The environment as the background.
uniform sampler2D glshot_panorama;
uniform mat4 u_projectionMatrix;

in vec2 v_clip;
out vec4 result;

void main() {
  // Parallel rays would all meet one colour, so an orthographic camera sees the sky as one of 45 degrees does.
  vec2 scale = max(vec2(u_projectionMatrix[0][0], u_projectionMatrix[1][1]), 1e-18);
  if (u_projectionMatrix[2][3] == 0.0) scale *= 2.41421356 / scale.y;
  vec3 direction = unit(towardsEnvironment(vec3(v_clip / scale, -1.0)));
  float around = direction.xz == vec2(0.0) ? 0.0 : atan(direction.z, direction.x);
  vec2 place = 0.5 + vec2(around / (2.0 * PI), asin(clamp(direction.y, -1.0, 1.0)) / PI);
  // The image's own derivatives jump at its seam.
  float texels = length(dFdy(direction)) * float(textureSize(glshot_panorama, 0).y) / PI;
  vec3 light = textureLod(glshot_panorama, place, log2(max(texels, 1.0))).rgb;
  result = vec4(shownLight(glshot_environmentIntensity * light), 1.0);
}
