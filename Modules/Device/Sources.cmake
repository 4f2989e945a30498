find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(hwy 1.4 REQUIRED)
# Only OpenCL's headers are needed: its loader is opened at run time.
find_path(OpticalMetrology_OPENCL_INCLUDE_DIR CL/cl.h REQUIRED)

set(src ${CMAKE_CURRENT_LIST_DIR}/src)
target_sources(OpticalMetrology PRIVATE ${src}/Device.cxx ${src}/HostDevice.cxx ${src}/LineFft.cxx
                                        ${src}/OpenCLApi.cxx ${src}/OpenCLDevice.cxx ${src}/ProgramCache.cxx
                                        ${src}/OpenCLProgram.cxx ${src}/Seal.cxx ${src}/Slices.cxx ${src}/StagedStream.cxx
                                        ${src}/Stream.cxx ${src}/System.cxx)
target_include_directories(OpticalMetrology SYSTEM PRIVATE ${OpticalMetrology_OPENCL_INCLUDE_DIR})
target_link_libraries(OpticalMetrology PRIVATE OpenMP::OpenMP_CXX hwy::hwy ${CMAKE_DL_LIBS})
target_compile_options(OpticalMetrology PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang>:-fno-math-errno;-ffp-contract=fast>")
# One Highway target for each vector width. Scalable vectors have no operators, which the shared arithmetic uses.
target_compile_definitions(OpticalMetrology PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2|HWY_ALL_SVE|HWY_RVV)")

if(OpticalMetrology_USE_CUDA)
  target_sources(OpticalMetrology PRIVATE ${src}/CudaContext.cxx ${src}/CudaDevice.cxx)
  target_link_libraries(OpticalMetrology PRIVATE CUDA::cudart_static)
  target_compile_definitions(OpticalMetrology PRIVATE OM_USE_CUDA)
endif()
