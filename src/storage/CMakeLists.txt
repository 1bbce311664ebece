leapfield_library(storage PUBLIC leapfield_input PRIVATE HDF5::HDF5)
target_compile_definitions(leapfield_storage PRIVATE LEAPFIELD_VERSION="${PROJECT_VERSION}")
