# What traffic.py needs. Its check of the cost model is a test, in tests/cli.
add_library(traffic_counter MODULE counter.cpp)
target_link_libraries(traffic_counter PRIVATE leapfield_options MPI::MPI_CXX)
add_executable(traffic_model model.cpp)
target_link_libraries(traffic_model PRIVATE leapfield_lattice)
