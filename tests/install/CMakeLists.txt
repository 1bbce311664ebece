# Tests of an installed copy. What they build against it is compiled as this build was.
leapfield_python_tests(LEAPFIELD_BUILD=${PROJECT_BINARY_DIR} LEAPFIELD_CMAKE=${CMAKE_COMMAND}
                       CC=${CMAKE_C_COMPILER} CXX=${CMAKE_CXX_COMPILER} "CXXFLAGS=${CMAKE_CXX_FLAGS}")

# Only the tests build these, outside the tree. This tells clang-tidy and editors how.
add_library(user_programs OBJECT EXCLUDE_FROM_ALL probe/main.cpp ${PROJECT_SOURCE_DIR}/extension/main.cpp)
target_link_libraries(user_programs PRIVATE leapfield_cli)
