cmake_minimum_required(VERSION 3.20)
project(probe LANGUAGES CXX)

# Unoptimised, as a user who is looking for a slip would build it.
set(CMAKE_BUILD_TYPE Debug)
find_package(leapfield REQUIRED)
add_executable(probe main.cpp)
target_link_libraries(probe PRIVATE leapfield::leapfield)
