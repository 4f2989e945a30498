itk_module(
  OpticalMetrology
  ENABLE_SHARED
  DEPENDS ITKCommon
  DESCRIPTION "Measurements from camera images: particles from in-line holograms, edges and equalisation, on the CPU, CUDA and OpenCL."
  EXCLUDE_FROM_DEFAULT)
