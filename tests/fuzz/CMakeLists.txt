# What the fuzzers and unit/fuzz share.
add_library(glshot_fuzz OBJECT documents.cpp sandbox.cpp shader.cpp)
target_include_directories(glshot_fuzz PUBLIC ${glshot_SOURCE_DIR}/tests)
target_compile_definitions(glshot_fuzz PRIVATE GLSHOT_SOURCE_DIR="${glshot_SOURCE_DIR}")
target_link_libraries(glshot_fuzz PUBLIC glshot_load GTest::gtest)

# Sends every call of resolvePath through sandbox.cpp.
set(resolve_path _ZN6glshot11resolvePathERKNSt10filesystem7__cxx114pathESt17basic_string_viewIcSt11char_traitsIcEE)
target_compile_definitions(glshot_fuzz PRIVATE RESOLVE_PATH="${resolve_path}")
target_link_options(glshot_fuzz INTERFACE LINKER:--wrap=${resolve_path})

if(NOT GLSHOT_FUZZ)
  target_link_libraries(glshot_fuzz PUBLIC glshot_cli)
  return()
endif()

# Linking their libraries would double the build, for code that no fuzzer reaches.
foreach(file run/plan/destination run/job_lines cli/run_options cli/tolerance_options cli/values)
  target_sources(glshot_fuzz PRIVATE ${glshot_SOURCE_DIR}/src/${file}.cpp)
endforeach()

foreach(target scene shader shadertoy job options model)
  add_executable(fuzz_${target} main.cpp)
  target_link_libraries(fuzz_${target} PRIVATE glshot_fuzz)
  target_compile_definitions(fuzz_${target} PRIVATE TARGET=${target})
  target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
endforeach()

# Outside the coverage, so that only the readers' code steers the fuzzers.
add_library(json_mutator OBJECT json_mutator.cpp)
target_include_directories(json_mutator PRIVATE ${glshot_SOURCE_DIR}/src)
target_compile_options(json_mutator PRIVATE -fno-sanitize=all)
foreach(target scene shadertoy job)
  target_link_libraries(fuzz_${target} PRIVATE json_mutator)
endforeach()
