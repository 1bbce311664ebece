# What every target of the project compiles with.
set(CMAKE_CXX_EXTENSIONS OFF)

add_library(leapfield_options INTERFACE)
target_compile_features(leapfield_options INTERFACE cxx_std_20)
target_include_directories(leapfield_options INTERFACE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_compile_options(leapfield_options INTERFACE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                       -fno-math-errno $<$<BOOL:${LEAPFIELD_WERROR}>:-Werror>)
target_link_libraries(leapfield_options INTERFACE fmt::fmt)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # The oldest instruction set that Highway vectorises for. Wider ones are chosen at run time.
  target_compile_options(leapfield_options INTERFACE -mssse3)
endif()

# leapfield_library(NAME [PUBLIC libraries...] [PRIVATE libraries...])
# Makes the target leapfield_NAME from every source in the current folder.
function(leapfield_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(leapfield_${name} STATIC ${sources})
  target_link_libraries(leapfield_${name} PUBLIC leapfield_options ${ARGN})
endfunction()
