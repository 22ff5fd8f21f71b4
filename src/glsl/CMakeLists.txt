find_package(glm REQUIRED)

glshot_library(glsl)
target_link_libraries(glshot_glsl PUBLIC glshot_base PRIVATE glm::glm)

foreach(shader effect.frag findings.glsl full_screen.vert geometry.vert half.glsl loop_probe.glsl shadertoy.glsl shadertoy_cube.glsl
        shadertoy_sound.glsl trace.glsl)
  glshot_embed(glshot_glsl shaders/builtin/${shader})
endforeach()
