leapfield_library(run PUBLIC leapfield_storage PRIVATE PkgConfig::XXHASH)

# The job templates are built in, so that the program needs no file beside it.
foreach(name slurm pbs body)
  set(file ${PROJECT_SOURCE_DIR}/jobs/${name}.template)
  file(READ ${file} ${name}_template)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
configure_file(job_templates.hpp.in job_templates.hpp @ONLY)
target_include_directories(leapfield_run PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(leapfield_run PRIVATE -O1) # Nothing here is hot, and this shortens its build.
