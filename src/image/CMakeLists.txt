pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libisal zlib libjpeg libwebp libwebpdemux libexif OpenEXR lcms2)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

glshot_library(image)
target_include_directories(glshot_image SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_link_libraries(glshot_image PUBLIC glshot_base PRIVATE PkgConfig::CODECS)
# Loops that clamp floats are vectorised only if a comparison cannot trap.
target_compile_options(glshot_image PRIVATE -fno-trapping-math)
# Each of these compiles a part of stb with settings of its own.
set_source_files_properties(codecs/png_write.cpp codecs/simple_write.cpp codecs/stb_read.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
