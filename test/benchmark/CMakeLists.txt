# A C interface to the filters and the hand-written peers, which bench.py loads beside the Python peers.
add_library(omBenchmark MODULE Filters.cxx)
target_link_libraries(omBenchmark PRIVATE OpticalMetrology OpenMP::OpenMP_CXX)

if(OpticalMetrology_USE_CUDA AND TARGET CUDA::cufft)
  set(peer ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libomPeers.so)
  add_custom_command(
    OUTPUT ${peer}
    COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -ccbin ${CMAKE_CXX_COMPILER} -O3 -std=c++17 -arch=sm_90 -shared -Xcompiler -fPIC
            -o ${peer} ${CMAKE_CURRENT_SOURCE_DIR}/Peers.cu -L${CUDAToolkit_LIBRARY_DIR} -lcufft
    DEPENDS Peers.cu
    VERBATIM)
  add_custom_target(omPeers ALL DEPENDS ${peer})
endif()
