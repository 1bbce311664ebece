# Tests written for pytest.
function(has_test_modules result python)
  execute_process(COMMAND ${python} -c "import h5py, numpy, pytest" RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
  if(failed)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

# The system's h5py belongs to the system's Python, which need not be the first on PATH.
if(NOT LEAPFIELD_PYTHON)
  find_program(first_python python3)
  foreach(python /usr/bin/python3 ${first_python})
    set(usable TRUE)
    has_test_modules(usable ${python})
    if(usable)
      set(LEAPFIELD_PYTHON ${python} CACHE FILEPATH "A Python with h5py, numpy and pytest")
      break()
    endif()
  endforeach()
endif()
if(NOT LEAPFIELD_PYTHON)
  message(FATAL_ERROR "The tests need a Python with h5py, numpy and pytest. Point LEAPFIELD_PYTHON at one.")
endif()

# leapfield_python_tests([NAME=VALUE...])
# Makes each test_NAME.py of the current folder the test FOLDER_NAME, with these variables set.
function(leapfield_python_tests)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  set(environment ${LEAPFIELD_TEST_ENVIRONMENT} PYTHONDONTWRITEBYTECODE=1 LEAPFIELD=$<TARGET_FILE:leapfield>
                  LEAPFIELD_MPIEXEC=${MPIEXEC_EXECUTABLE} ${ARGN})
  file(GLOB files CONFIGURE_DEPENDS test_*.py)
  foreach(file ${files})
    cmake_path(GET file STEM name)
    string(REPLACE test_ ${folder}_ name ${name})
    add_test(NAME ${name} COMMAND ${LEAPFIELD_PYTHON} -m pytest -q -rs -p no:cacheprovider
                                  --basetemp ${CMAKE_CURRENT_BINARY_DIR}/${name} ${file})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600
                                            SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in ")
  endforeach()
endfunction()
