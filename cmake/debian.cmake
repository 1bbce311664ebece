# `cpack` makes one Debian package of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "leapfield")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "The program, its manual and examples, and the library for adding potentials and observables.")

# The shared libraries are read off the program. The file lists what mpirun, `report` and a user's own build need.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
file(STRINGS cmake/debian_depends.txt depends)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cmake/debian_depends.txt)
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

include(CPack)
