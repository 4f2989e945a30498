set(src ${CMAKE_CURRENT_LIST_DIR}/src)
target_sources(OpticalMetrology PRIVATE ${src}/EdgeEnums.cxx ${src}/EdgeEngine.cxx ${src}/HostEdges.cxx)
target_include_directories(OpticalMetrology PRIVATE ${src})

om_add_program(Edges ${src}/kernels/Edges.h FAST_MATH BY_PIXEL_TYPE)
om_add_program(Differences ${src}/kernels/Differences.h)
