find_package(glm REQUIRED)

glshot_library(scene)
target_link_libraries(glshot_scene PUBLIC glshot_glsl glshot_media glm::glm)
