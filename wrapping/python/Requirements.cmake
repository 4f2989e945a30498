# pip cannot install the C++ packages that the build needs, so name all that are missing at once.
set(missing "")
foreach(requirement "ITK;5.4;libitk-devel=5.4" "hwy;1.4;libhwy" "CLI11;2.7;cli11" "TIFF;4.5;libtiff" "PNG;1.6;libpng")
  list(POP_FRONT requirement name version)
  find_package(${name} ${version} QUIET)
  if(NOT ${name}_FOUND)
    list(APPEND missing ${requirement})
  endif()
endforeach()
find_path(OpticalMetrology_OPENCL_INCLUDE_DIR CL/cl.h)
if(NOT OpticalMetrology_OPENCL_INCLUDE_DIR)
  list(APPEND missing opencl-headers)
endif()
find_package(CUDAToolkit 12.8 QUIET)
find_path(OpticalMetrology_DLPACK_INCLUDE_DIR dlpack/dlpack.h)
if(CUDAToolkit_FOUND AND NOT OpticalMetrology_DLPACK_INCLUDE_DIR)
  list(APPEND missing dlpack)
endif()

if(missing)
  list(JOIN missing " " missing)
  message(FATAL_ERROR "Building itk-opticalmetrology needs C++ packages that were not found. Install them, as with\n"
                      "  conda install -c conda-forge gxx=16 ${missing}\n"
                      "and activate that environment, or name its folder in CMAKE_PREFIX_PATH. "
                      "PyPI's itk has no C++ headers. In a clone, ./dev wheel does all this.")
endif()
