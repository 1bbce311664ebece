# Each source is a program NAME_benchmark, which is built only when asked for.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(${name}_benchmark EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name}_benchmark PRIVATE leapfield_run)
  target_include_directories(${name}_benchmark PRIVATE ${PROJECT_SOURCE_DIR}/tests)
endforeach()
add_subdirectory(traffic)
