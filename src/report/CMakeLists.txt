leapfield_library(report PUBLIC leapfield_analysis PRIVATE ZLIB::ZLIB)
target_compile_options(leapfield_report PRIVATE -O1) # The time goes into the libraries that it calls.
