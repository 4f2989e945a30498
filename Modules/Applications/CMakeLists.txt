find_package(CLI11 2.4 REQUIRED)
find_package(ITK REQUIRED COMPONENTS ITKIOBMP ITKIOJPEG ITKIOMeta ITKIONIFTI ITKIONRRD ITKIOPNG ITKIOTIFF)

add_library(omApplication STATIC CommandLine.cxx ImageFiles.cxx Length.cxx OutputFile.cxx ProgressBar.cxx
                                 Raster.cxx Table.cxx)
target_include_directories(omApplication PUBLIC .)
target_link_libraries(omApplication PUBLIC OpticalMetrology OpenMP::OpenMP_CXX PRIVATE CLI11::CLI11 ${ITK_LIBRARIES})

add_custom_target(programs)
set(programs CorrelateSpeckle DetectEdges EqualizeHistogram ReconstructHologram SimulateHologram)
set(OpticalMetrology_PROGRAMS ${programs} PARENT_SCOPE)
foreach(program IN LISTS programs)
  add_executable(${program} ${program}.cxx)
  target_link_libraries(${program} PRIVATE omApplication)
  add_dependencies(programs ${program})
  install(TARGETS ${program})
endforeach()
