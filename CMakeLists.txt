cmake_minimum_required(VERSION 3.20)
project(leapfield VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Hybrid Monte Carlo for lattice scalar field theory")

option(LEAPFIELD_TESTS "Build the tests" OFF)
option(LEAPFIELD_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

# Includes point one way: a folder may use only those before it.
foreach(folder lattice actions src/kernels src/statistics src/observables src/sampler src/tuning src/input
               src/storage src/run src/analysis src/report src/cli)
  add_subdirectory(${folder})
endforeach()

include(cmake/install.cmake)
include(cmake/debian.cmake)

if(LEAPFIELD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
