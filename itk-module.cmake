itk_module(
  OpticalMetrology
  ENABLE_SHARED
  DEPENDS ITKCommon
  DESCRIPTION "Measurements from camera images: particles from in-line holograms, on the CPU, CUDA and OpenCL."
  EXCLUDE_FROM_DEFAULT)
