find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

# Keeps MPI on this machine, quick to start, and content with more ranks than cores.
set(LEAPFIELD_TEST_ENVIRONMENT
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_hwloc_base_binding_policy=none
    OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_ess_singleton_isolated=1
    OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_mpi_yield_when_idle=1 HWLOC_COMPONENTS=-gl,-opencl
    UCX_MEM_EVENTS=no OMP_NUM_THREADS=1 OMP_WAIT_POLICY=passive)

add_library(leapfield_test_main STATIC support/main.cpp)
target_link_libraries(leapfield_test_main PUBLIC leapfield_lattice GTest::gtest GTest::gmock rapidcheck)
target_include_directories(leapfield_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

# leapfield_tests(NAME LINK libraries... [RANKS counts...])
# Makes one test program from the current folder. Every test runs on one rank; suites whose names
# contain "Distributed" also run on each of RANKS.
function(leapfield_tests name)
  cmake_parse_arguments(ARG "" "" "LINK;RANKS" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE leapfield_test_main ${ARG_LINK})
  target_compile_options(${name}_tests PRIVATE -O1) # Tests take longer to optimise than to run.
  add_test(NAME ${name} COMMAND ${name}_tests)
  set(names ${name})
  foreach(ranks ${ARG_RANKS})
    add_test(NAME ${name}_on_${ranks}_ranks
             COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:${name}_tests>
                     --gtest_filter=*Distributed*)
    list(APPEND names ${name}_on_${ranks}_ranks)
  endforeach()
  foreach(test ${names})
    # Two mpiruns that start at once can fail over a shared session folder.
    set(own RC_PARAMS=seed=1 OMPI_MCA_orte_top_session_dir=${CMAKE_CURRENT_BINARY_DIR}/${test}.mpi)
    set_tests_properties(${test} PROPERTIES ENVIRONMENT "${LEAPFIELD_TEST_ENVIRONMENT};${own}" TIMEOUT 600)
  endforeach()
endfunction()

include(python.cmake)

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
