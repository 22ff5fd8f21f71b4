find_package(nlohmann_json 3.11 REQUIRED)
pkg_check_modules(MODELS REQUIRED IMPORTED_TARGET assimp pugixml zlib)
# Debian 13's draco.pc names folders that do not exist.
find_library(GLSHOT_DRACO_LIBRARY draco REQUIRED)
find_package(meshoptimizer REQUIRED)

glshot_library(load)
target_link_libraries(glshot_load PUBLIC glshot_scene PRIVATE nlohmann_json::nlohmann_json PkgConfig::MODELS
                      ${GLSHOT_DRACO_LIBRARY} meshoptimizer::meshoptimizer)
foreach(shader backdrop.frag common.glsl cover.vert display.glsl environment.glsl lighting.glsl model.frag model.vert
        sky.frag surface.glsl)
  glshot_embed(glshot_load shaders/models/${shader})
endforeach()
glshot_embed(glshot_load shaders/builtin/glslviewer.vert)
glshot_embed(glshot_load shaders/builtin/isf.glsl)
