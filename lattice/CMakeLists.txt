leapfield_library(lattice PUBLIC MPI::MPI_CXX hwy::hwy PRIVATE OpenMP::OpenMP_CXX PkgConfig::FFTW)
target_include_directories(leapfield_lattice SYSTEM PRIVATE ${RANDOM123_INCLUDE_DIR})
