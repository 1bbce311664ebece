# Tests of an installed copy. What they build against it is compiled as this build was.
leapfield_python_tests(LEAPFIELD_BUILD=${PROJECT_BINARY_DIR} LEAPFIELD_CMAKE=${CMAKE_COMMAND}
                       CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER} "CXXFLAGS=${CMAKE_CXX_FLAGS}")
