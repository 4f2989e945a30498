find_package(PNG 1.6 REQUIRED)

add_library(omReport STATIC HologramReport.cxx Page.cxx Plot.cxx SpeckleFrame.cxx SpeckleReport.cxx Table.cxx Text.cxx)
target_include_directories(omReport PUBLIC .)
target_link_libraries(omReport PUBLIC OpticalMetrology OpenMP::OpenMP_CXX PRIVATE PNG::PNG)
