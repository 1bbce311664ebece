leapfield_library(cli PUBLIC leapfield_report leapfield_run
                      PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:CLI11::CLI11>)
target_compile_options(leapfield_cli PRIVATE -O1) # Nothing here is hot, and this halves its build.

add_executable(leapfield ../main.cpp)
target_link_libraries(leapfield PRIVATE leapfield_cli)
set_target_properties(leapfield PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
