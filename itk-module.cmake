itk_module(
  OpticalMetrology
  ENABLE_SHARED
  DEPENDS ITKCommon ITKDisplacementField
  TEST_DEPENDS ITKGoogleTest ITKImageGrid
  DESCRIPTION "Measurements from camera images: particles from in-line holograms, displacement and strain from speckle, edges and equalisation, on the CPU, CUDA and OpenCL."
  EXCLUDE_FROM_DEFAULT)
