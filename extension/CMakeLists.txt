cmake_minimum_required(VERSION 3.20)
project(my_leapfield LANGUAGES CXX)

find_package(leapfield 0.1 REQUIRED)
add_executable(my_leapfield main.cpp)
target_link_libraries(my_leapfield PRIVATE leapfield::leapfield)
