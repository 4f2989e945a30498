find_package(ITK REQUIRED COMPONENTS ITKGDCM ITKJPEG ITKNIFTI ITKNrrdIO ITKIOBMP ITKIOGDCM ITKIOJPEG ITKIOMeta ITKIONIFTI ITKIONRRD ITKIOPNG ITKIOTIFF)
find_package(TIFF 4.5 REQUIRED)
find_package(ZLIB REQUIRED)

add_library(omSeries STATIC FrameFiles.cxx ImageFormats.cxx OutputFile.cxx Overlap.cxx PointList.cxx Raster.cxx
                            ReadImages.cxx SeriesOutputs.cxx TiffPages.cxx WholeFiles.cxx WriteImages.cxx)
target_include_directories(omSeries PUBLIC .)
target_include_directories(omSeries SYSTEM PRIVATE ${ITK_INCLUDE_DIRS})
target_link_libraries(omSeries PUBLIC omReport PRIVATE ${ITK_LIBRARIES} TIFF::TIFF ZLIB::ZLIB)
