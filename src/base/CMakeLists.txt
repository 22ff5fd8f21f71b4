find_package(fmt REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(HASHES REQUIRED IMPORTED_TARGET libxxhash libisal)

glshot_library(base)
target_link_libraries(glshot_base PUBLIC fmt::fmt Threads::Threads PRIVATE PkgConfig::HASHES)
