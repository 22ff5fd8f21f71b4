find_package(cereal REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

glshot_library(run)
target_link_libraries(glshot_run PUBLIC glshot_compare glshot_load glshot_media glshot_render
                      PRIVATE cereal::cereal nlohmann_json::nlohmann_json)
target_compile_definitions(glshot_run PUBLIC GLSHOT_VERSION="${glshot_VERSION}")
