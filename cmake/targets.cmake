# What every target of the project compiles and links with. A user's program inherits all but the warnings.
set(CMAKE_CXX_EXTENSIONS OFF)

add_library(leapfield_options INTERFACE)
set_target_properties(leapfield_options PROPERTIES EXPORT_NAME options)
target_compile_features(leapfield_options INTERFACE cxx_std_20)
target_include_directories(leapfield_options INTERFACE
                           "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR};${PROJECT_SOURCE_DIR}/src>")
set(warnings -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  list(APPEND warnings -Wno-deprecated-declarations) # It would report what libstdc++ 12 itself uses.
endif()
target_compile_options(leapfield_options INTERFACE "$<BUILD_INTERFACE:${warnings}>" -fno-math-errno
                       $<BUILD_INTERFACE:$<$<BOOL:${LEAPFIELD_WERROR}>:-Werror>>)
target_link_libraries(leapfield_options INTERFACE fmt::fmt)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # The oldest instruction set that Highway vectorises for. Wider ones are chosen at run time.
  target_compile_options(leapfield_options INTERFACE -mssse3)
endif()

# A program must find its libraries in a job that has loaded no modules. CMake records their folders, except
# those that the compiler searches by itself: its own runtime's, and any that a module put in LIBRARY_PATH.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(compiler_folders ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES})
list(FILTER compiler_folders EXCLUDE REGEX "^(/usr)?/lib|/stubs$") # The system's, and CUDA's link-only ones.
list(TRANSFORM compiler_folders PREPEND LINKER:-rpath,)
target_link_options(leapfield_options INTERFACE ${compiler_folders})

# leapfield_library(NAME [PUBLIC libraries...] [PRIVATE libraries...])
# Makes the target leapfield_NAME from every source in the current folder, and installs it with its headers.
function(leapfield_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(leapfield_${name} STATIC ${sources})
  target_link_libraries(leapfield_${name} PUBLIC leapfield_options ${ARGN})
  set_target_properties(leapfield_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS leapfield_${name} EXPORT leapfield ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/leapfield)
  install(DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/leapfield
          FILES_MATCHING PATTERN *.hpp)
endfunction()
