cmake_minimum_required(VERSION 3.22)
project(OpticalMetrologyExamples C CXX)

find_package(OpticalMetrology REQUIRED)
add_executable(MeasureParticles MeasureParticles.cxx)
target_link_libraries(MeasureParticles PRIVATE OpticalMetrology::OpticalMetrology)
