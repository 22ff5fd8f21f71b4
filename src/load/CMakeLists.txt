find_package(nlohmann_json 3.11 REQUIRED)
pkg_check_modules(ASSIMP REQUIRED IMPORTED_TARGET assimp)

glshot_library(load)
target_link_libraries(glshot_load PUBLIC glshot_scene PRIVATE nlohmann_json::nlohmann_json PkgConfig::ASSIMP)
