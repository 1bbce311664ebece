leapfield_library(tuning PUBLIC leapfield_sampler PRIVATE nlohmann_json::nlohmann_json)
