# Tests that use the program as people do, with h5py and numpy as its clients.
add_library(faults MODULE faults.cpp)
target_link_libraries(faults PRIVATE leapfield_options ${CMAKE_DL_LIBS})
target_compile_options(faults PRIVATE -fno-sanitize=all) # mpirun loads it too, and has no sanitizer.

leapfield_python_tests(LEAPFIELD_FAULTS=$<TARGET_FILE:faults>)
