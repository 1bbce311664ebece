leapfield_library(tuning PUBLIC leapfield_sampler leapfield_statistics
                         PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_compile_options(leapfield_tuning PRIVATE -O1) # Nothing here is hot, and this shortens its build.
