// The light that surrounds a model. load/shading/environment.cpp makes the atlas, and describes its cells.
uniform sampler2D glshot_environment;
uniform float glshot_environmentIntensity;
uniform mat3 glshot_environmentTurn;
uniform mat4 u_viewMatrix;

const float ROUGHEST_CELL = 7.0;
const float TABLE_CELL = 8.0;

// From the camera's axes to those of the environment's image.
vec3 towardsEnvironment(vec3 direction) { return direction * mat3(u_viewMatrix) * glshot_environmentTurn; }

// `place` runs from the centre of the cell's first texel to that of its last. Its last row and column are unused.
vec3 atlasCell(float cell, vec2 place) {
  float side = 512.0 * exp2(-min(cell, 4.0));
  vec2 corner = cell == 0.0 ? vec2(0.0) : vec2(512.0 + 32.0 * max(cell - 4.0, 0.0), 512.0 - 2.0 * side);
  return textureLod(glshot_environment, (corner + 0.5 + place * (side - 2.0)) / vec2(768.0, 512.0), 0.0).rgb;
}

// The sphere as an octahedron, unfolded around +y.
vec2 placeInCell(vec3 direction) {
  vec3 point = towardsEnvironment(direction);
  point /= max(abs(point.x) + abs(point.y) + abs(point.z), 1e-9);
  vec2 folded = (1.0 - abs(point.zx)) * (2.0 * step(0.0, point.xz) - 1.0);
  return 0.5 + 0.5 * (point.y < 0.0 ? folded : point.xz);
}

// What a white matt surface gives back.
vec3 diffuseLight(vec3 normal) { return glshot_environmentIntensity * atlasCell(ROUGHEST_CELL, placeInCell(normal)); }

// What a surface of this roughness mirrors. The rougher it is, the more its light comes from around the normal.
vec3 mirroredLight(vec3 toEye, vec3 normal, float roughness) {
  float alpha = roughness * roughness;
  vec2 place = placeInCell(mix(reflect(-toEye, normal), normal, alpha * alpha));
  float level = ROUGHEST_CELL + log2(clamp(alpha, exp2(-ROUGHEST_CELL), 1.0));
  float cell = clamp(floor(level), 0.0, ROUGHEST_CELL - 1.0);
  return glshot_environmentIntensity * mix(atlasCell(cell, place), atlasCell(cell + 1.0, place), level - cell);
}

// The share of even light that is mirrored after one bounce: x times the Fresnel term head on, plus y times the term
// at a grazing angle. z is the share that sheen gives back.
vec3 albedos(float cosView, float roughness) { return atlasCell(TABLE_CELL, vec2(cosView, roughness)); }
