# Copy this file to ITK's Modules/Remote and configure ITK with
#   -DModule_OpticalMetrology=ON -DOpticalMetrology_GIT_REPOSITORY=<the URL or path of this repository>
set(OpticalMetrology_GIT_REPOSITORY "" CACHE STRING "URL or path of the ITKOpticalMetrology repository")
mark_as_advanced(OpticalMetrology_GIT_REPOSITORY)

itk_fetch_module(
  OpticalMetrology
  "Measurements from camera images: particles from in-line holograms, displacement and strain from speckle, edges and equalisation, on the CPU, CUDA and OpenCL."
  MODULE_COMPLIANCE_LEVEL 2
  GIT_REPOSITORY "${OpticalMetrology_GIT_REPOSITORY}"
  GIT_TAG main)
