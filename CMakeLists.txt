cmake_minimum_required(VERSION 3.22)
project(glshot VERSION 0.2.0 DESCRIPTION "Render OpenGL ES with no display, and check the pictures" LANGUAGES C CXX)

option(GLSHOT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GLSHOT_WERROR "Treat warnings as errors" OFF)
option(GLSHOT_FUZZ "Build the fuzzers, which need Clang" OFF)
set(GLSHOT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
  # To another project glshot is a tool, which must be fast in its debug builds too.
  add_compile_options(-O3)
endif()
# A broken invariant must end a worker, not give a wrong picture.
add_compile_options(-UNDEBUG)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# Most of a small file's compile time is its headers. Editors want -DCMAKE_UNITY_BUILD=OFF.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()

add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${GLSHOT_WERROR}>:-Werror>)
# GCC 12 gives these falsely at -O3, inside std::string and fmt.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-stringop-overflow>")
if(GLSHOT_SANITIZE)
  add_compile_options(-fsanitize=${GLSHOT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${GLSHOT_SANITIZE})
endif()
add_compile_options($<$<BOOL:${GLSHOT_FUZZ}>:-fsanitize=fuzzer-no-link>)

find_package(PkgConfig REQUIRED)
include(cmake/Targets.cmake)

# Each folder uses only those before it.
foreach(folder base image media compare glsl scene load gpu render run verify cli)
  add_subdirectory(src/${folder})
endforeach()

add_executable(glshot::glshot ALIAS glshot)
include(cmake/GoldenTests.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/Install.cmake)
  include(cmake/Package.cmake)
endif()

if(GLSHOT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
