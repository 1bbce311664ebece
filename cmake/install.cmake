# What `cmake --install` gives, beside each folder's library and headers. The result may be moved as a whole.
install(TARGETS leapfield)
install(FILES src/leapfield.hpp DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/leapfield)

# The manual's links rely on these lying side by side, as they do here.
set(shared ${CMAKE_INSTALL_DATADIR}/leapfield)
install(FILES README.md DESTINATION ${shared})
install(DIRECTORY docs input extension DESTINATION ${shared} PATTERN build* EXCLUDE)
install(DIRECTORY jobs DESTINATION ${shared} FILES_MATCHING PATTERN *.template)

install(FILES src/cli/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME leapfield)
foreach(folder site-functions vendor-completions) # Under /usr, Debian's zsh looks only in the second.
  install(FILES src/cli/completion.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/${folder} RENAME _leapfield)
endforeach()

# leapfield::leapfield is the whole program but its main().
add_library(leapfield_whole INTERFACE)
set_target_properties(leapfield_whole PROPERTIES EXPORT_NAME leapfield)
target_link_libraries(leapfield_whole INTERFACE leapfield_cli)
# A user's formula is compiled in the user's project, which CMake does not optimise unless it is asked to.
target_compile_options(leapfield_whole INTERFACE $<$<CONFIG:>:-O3>)
install(TARGETS leapfield_whole leapfield_options EXPORT leapfield
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/leapfield)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/leapfield)
install(EXPORT leapfield NAMESPACE leapfield:: FILE targets.cmake DESTINATION ${package})

cmake_path(CONVERT "$ENV{CMAKE_PREFIX_PATH}" TO_CMAKE_PATH_LIST prefixes)
list(PREPEND prefixes ${CMAKE_PREFIX_PATH})
configure_file(cmake/leapfieldConfig.cmake.in package/leapfieldConfig.cmake @ONLY)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(package/leapfieldConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package})
install(FILES cmake/linked_libraries.cmake DESTINATION ${package})
