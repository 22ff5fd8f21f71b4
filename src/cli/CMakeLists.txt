find_package(CLI11 REQUIRED)

# All but main(), so that tests and the generator of the man page can link it.
glshot_library(cli)
get_target_property(sources glshot_cli SOURCES)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$|/src/cli/manual/")
set_target_properties(glshot_cli PROPERTIES SOURCES "${sources}")
target_link_libraries(glshot_cli PUBLIC glshot_verify CLI11::CLI11)
foreach(file scene.json picture.vert picture.frag)
  glshot_embed(glshot_cli src/cli/starter/${file})
endforeach()
glshot_embed(glshot_cli src/load/scene.schema.json)

add_executable(glshot main.cpp)
target_link_libraries(glshot PRIVATE glshot_cli)
set_target_properties(glshot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${glshot_BINARY_DIR})
