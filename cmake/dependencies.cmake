# Every library comes from the system, or from the site's modules through CMAKE_PREFIX_PATH.
include(${CMAKE_CURRENT_LIST_DIR}/linked_libraries.cmake)

# HDF5's own header is asked, since FindHDF5 takes every HDF5 2 for a serial one.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES HDF5::HDF5 MPI::MPI_C)
check_symbol_exists(H5_HAVE_PARALLEL H5pubconf.h LEAPFIELD_HDF5_IS_PARALLEL)
unset(CMAKE_REQUIRED_LIBRARIES)
if(NOT LEAPFIELD_HDF5_IS_PARALLEL)
  message(FATAL_ERROR "The HDF5 found has no MPI support. Load a parallel build, or point HDF5_ROOT at one, and "
                      "start from an empty build folder.")
endif()

# These are only headers. Targets name them as $<BUILD_INTERFACE:...>, so the installed package does without.
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
