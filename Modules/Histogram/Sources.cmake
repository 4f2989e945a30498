set(src ${CMAKE_CURRENT_LIST_DIR}/src)
set(sources ${src}/EqualizationEngine.cxx ${src}/HostBytes.cxx ${src}/ValueRange.cxx ${src}/WideKernels.cxx)
target_sources(OpticalMetrology PRIVATE ${sources})
target_include_directories(OpticalMetrology PRIVATE ${src})

# Every back end must round after each operation, to give the same bits. Loops that choose between reals vectorise only
# without traps.
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS
                            "$<$<CXX_COMPILER_ID:GNU,Clang>:-ffp-contract=off;-fno-trapping-math>")
om_add_program(GlobalEqualization ${src}/kernels/Global.h NO_FMA BY_PIXEL_TYPE)
om_add_program(TiledEqualization ${src}/kernels/Tiled.h NO_FMA BY_PIXEL_TYPE)
om_add_program(Range ${src}/kernels/Range.h)
