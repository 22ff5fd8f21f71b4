include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS glshot EXPORT glshotTargets)
install(FILES src/load/scene.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/glshot)
install(DIRECTORY docs/ TYPE DOC)

add_subdirectory(src/cli/manual)
set(manual ${glshot_BINARY_DIR}/src/cli/manual)
install(FILES ${manual}/glshot.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/glshot)
install(FILES ${manual}/glshot.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${manual}/glshot.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME glshot)
# Debian's zsh reads site-functions only under /usr/local, so the package names another folder.
install(CODE [[
  if(NOT glshot_zsh_folder)
    set(glshot_zsh_folder site-functions)
  endif()]])
install(FILES ${manual}/_glshot DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/\${glshot_zsh_folder}")

set(cmake_folder ${CMAKE_INSTALL_DATADIR}/cmake/glshot)
write_basic_package_version_file(glshotConfigVersion.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(EXPORT glshotTargets NAMESPACE glshot:: DESTINATION ${cmake_folder})
install(FILES cmake/glshotConfig.cmake cmake/GoldenTests.cmake ${glshot_BINARY_DIR}/glshotConfigVersion.cmake
        DESTINATION ${cmake_folder})
