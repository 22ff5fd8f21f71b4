add_executable(glshot_write_manual main.cpp completion.cpp man_page.cpp)
target_link_libraries(glshot_write_manual PRIVATE glshot_cli)
target_compile_definitions(glshot_write_manual PRIVATE GLSHOT_DESCRIPTION="${glshot_DESCRIPTION}")

set(files glshot.1 glshot.bash _glshot glshot.schema.json)
add_custom_command(OUTPUT ${files} COMMAND glshot_write_manual DEPENDS glshot_write_manual)
add_custom_target(glshot_manual ALL DEPENDS ${files})
