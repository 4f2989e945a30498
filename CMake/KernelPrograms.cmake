# Builds kernel sources into the library: as text for OpenCL, and as fat binaries for CUDA.
find_package(CUDAToolkit 12.8 QUIET)
option(OpticalMetrology_USE_CUDA "Build the CUDA back end" ${CUDAToolkit_FOUND})
if(OpticalMetrology_USE_CUDA)
  find_package(CUDAToolkit 12.8 REQUIRED)
  set(OpticalMetrology_CUDA_ARCHITECTURES "sm_90;compute_75" CACHE STRING
      "sm_NN for machine code; compute_NN for PTX, which the driver compiles for any later GPU on first use")
  if(NOT CMAKE_CUDA_HOST_COMPILER AND DEFINED ENV{CUDAHOSTCXX})
    set(CMAKE_CUDA_HOST_COMPILER $ENV{CUDAHOSTCXX} CACHE FILEPATH "The compiler whose headers nvcc reads")
  endif()
  if(NOT CMAKE_CUDA_HOST_COMPILER)
    if(CUDAToolkit_VERSION VERSION_LESS 13)
      message(FATAL_ERROR "CUDA ${CUDAToolkit_VERSION} cannot read GCC 16's headers. Use CUDA 13, name a GCC of 14 or older in "
                          "the environment variable CUDAHOSTCXX, or turn OpticalMetrology_USE_CUDA off.")
    endif()
    set(CMAKE_CUDA_HOST_COMPILER ${CMAKE_CXX_COMPILER})
  endif()
endif()

set(om_kernel_dir ${PROJECT_BINARY_DIR}/kernels)
file(MAKE_DIRECTORY ${om_kernel_dir})

foreach(tool EmbedProgram WriteButterflies)
  add_executable(om${tool} Modules/Device/tools/${tool}.cxx)
  target_compile_features(om${tool} PRIVATE cxx_std_23)
  set_target_properties(om${tool} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${om_kernel_dir})
endforeach()
add_custom_command(OUTPUT ${om_kernel_dir}/Butterflies.h
                   COMMAND omWriteButterflies ${om_kernel_dir}/Butterflies.h DEPENDS omWriteButterflies)
target_sources(OpticalMetrology PRIVATE ${om_kernel_dir}/Butterflies.h)
target_include_directories(OpticalMetrology PRIVATE Modules/Device/src ${om_kernel_dir})

# om_add_program(<name> <source> [FAST_MATH] [NO_FMA] [VARIANTS <integer>... | BY_PIXEL_TYPE])
# Defines itk::om::<name>Program. The source is compiled once for each variant, with OM_VARIANT defined.
# FAST_MATH lets CUDA divide and take roots to 2 ulp, as OpenCL always may. NO_FMA keeps it from fusing operations.
function(om_add_program name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "FAST_MATH;NO_FMA;BY_PIXEL_TYPE" "" VARIANTS)
  if(arg_BY_PIXEL_TYPE)
    math(EXPR last "${OpticalMetrology_PIXEL_TYPE_COUNT} - 1")
    foreach(variant RANGE ${last})
      list(APPEND arg_VARIANTS ${variant})
    endforeach()
  elseif(NOT arg_VARIANTS)
    set(arg_VARIANTS 0)
  endif()
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder PARENT_PATH module_sources)
  set(search_path ${module_sources} ${PROJECT_SOURCE_DIR}/Modules/Device/src ${om_kernel_dir}
                  ${OpticalMetrology_GENERATED_DIR})

  set(binaries)
  set(binary_arguments)
  if(OpticalMetrology_USE_CUDA)
    list(TRANSFORM search_path PREPEND -I OUTPUT_VARIABLE flags)
    if(arg_FAST_MATH)
      list(APPEND flags --prec-div=false --prec-sqrt=false --ftz=true)
    endif()
    if(arg_NO_FMA)
      list(APPEND flags --fmad=false)
    endif()
    foreach(code IN LISTS OpticalMetrology_CUDA_ARCHITECTURES)
      string(REPLACE sm_ compute_ architecture ${code})
      list(APPEND flags -gencode=arch=${architecture},code=${code})
    endforeach()
    foreach(variant IN LISTS arg_VARIANTS)
      set(binary ${om_kernel_dir}/${name}${variant}.fatbin)
      # nvcc refuses a compiler newer than itself, though for a fat binary it uses only its preprocessor and headers.
      add_custom_command(
        OUTPUT ${binary}
        COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -ccbin ${CMAKE_CUDA_HOST_COMPILER} -allow-unsupported-compiler
                -x cu -std=c++17 -fatbin -compress-mode=size --diag-suppress=173,177,186,514
                ${flags} -DOM_VARIANT=${variant} -MD -MF ${binary}.d -o ${binary} ${source}
        DEPENDS ${source} ${om_kernel_dir}/Butterflies.h
        DEPFILE ${binary}.d
        VERBATIM)
      list(APPEND binaries ${binary})
      list(APPEND binary_arguments ${variant} ${binary})
    endforeach()
  endif()

  set(output ${om_kernel_dir}/${name}Program.cxx)
  add_custom_command(
    OUTPUT ${output}
    COMMAND omEmbedProgram ${name} ${source} ${output} ${search_path} -- ${binary_arguments}
    DEPENDS omEmbedProgram ${source} ${om_kernel_dir}/Butterflies.h ${binaries}
    DEPFILE ${output}.d
    VERBATIM)
  target_sources(OpticalMetrology PRIVATE ${output})
endfunction()
