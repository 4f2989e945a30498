set(src ${CMAKE_CURRENT_LIST_DIR}/src)
target_sources(OpticalMetrology PRIVATE ${src}/EdgeEngine.cxx ${src}/HostEdges.cxx)
target_include_directories(OpticalMetrology PRIVATE ${src})

# One variant for each input pixel type.
math(EXPR last "${OpticalMetrology_PIXEL_TYPE_COUNT} - 1")
set(variants)
foreach(variant RANGE ${last})
  list(APPEND variants ${variant})
endforeach()
om_add_program(Edges ${src}/kernels/Edges.h FAST_MATH VARIANTS ${variants})
om_add_program(Differences ${src}/kernels/Differences.h)
