# glshot_library(NAME): the static library glshot_NAME, from every source file below the current folder.
function(glshot_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  add_library(glshot_${name} STATIC ${sources})
  set_target_properties(glshot_${name} PROPERTIES LINKER_LANGUAGE CXX UNITY_BUILD_MODE GROUP)
  # One unit a folder, so that a new file cannot make private names clash elsewhere.
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  target_include_directories(glshot_${name} PUBLIC ${glshot_SOURCE_DIR}/src)
endfunction()

# glshot_embed(TARGET FILE): lets TARGET write
#   constexpr std::string_view kText =
#   #include "embedded/<FILE's name>.inc"
#   ;
function(glshot_embed target file)
  cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${glshot_SOURCE_DIR})
  cmake_path(GET file FILENAME name)
  file(READ ${file} text)
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/embedded/${name}.inc CONTENT "R\"embedded(@text@)embedded\"\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
