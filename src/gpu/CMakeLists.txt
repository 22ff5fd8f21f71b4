pkg_check_modules(GLES REQUIRED IMPORTED_TARGET egl glesv2)

# ANGLE's libraries export a C++ runtime of their own. If they come before ours, exceptions are lost.
set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER runtime INCLUDE REGEX "c\\+\\+|^gcc_s$")

glshot_library(gpu)
target_link_libraries(glshot_gpu PUBLIC glshot_base ${runtime} PkgConfig::GLES)
target_compile_definitions(glshot_gpu PUBLIC EGL_NO_X11)

# --trace prints constants by name. Those below 0x0200 are too easily taken for counts and object names.
find_file(GLSHOT_GLES_HEADER GLES3/gl32.h HINTS ${GLES_glesv2_INCLUDEDIR} REQUIRED)
file(STRINGS ${GLSHOT_GLES_HEADER} constants REGEX "^#define GL_[A-Z0-9_x]+ +0x(0[2-9A-F]|[1-9].)..$")
list(TRANSFORM constants REPLACE "#define ([^ ]+) +(.+)" "{\\2, \"\\1\"},")
list(JOIN constants "\n" constants)
file(CONFIGURE OUTPUT constant_names.inc CONTENT "@constants@\n" @ONLY)
target_include_directories(glshot_gpu PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
