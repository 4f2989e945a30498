set(src ${CMAKE_CURRENT_LIST_DIR}/src)
foreach(name Bench Comparer Features FieldFill Guide GuideGrowth GuideSites HostKernels PointSearch PoorFits Refiner
             Searcher Seeding SpeckleEngine SpeckleEnums Strain Tracker TrackerState)
  target_sources(OpticalMetrology PRIVATE ${src}/${name}.cxx)
endforeach()
target_include_directories(OpticalMetrology PRIVATE ${src})

om_add_program(Search ${src}/kernels/Search.h FAST_MATH)
om_add_program(Refine ${src}/kernels/Refine.h FAST_MATH VARIANTS 0 2 4)
