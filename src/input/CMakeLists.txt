leapfield_library(input PUBLIC leapfield_tuning PRIVATE tomlplusplus::tomlplusplus)
target_compile_options(leapfield_input PRIVATE -O1) # Nothing here is hot, and this halves its build.
