find_package(ITK REQUIRED COMPONENTS ITKIOBMP ITKIOGDCM ITKIOJPEG ITKIOMeta ITKIONIFTI ITKIONRRD ITKIOPNG ITKIOTIFF)
find_package(TIFF 4.5 REQUIRED)
find_package(ZLIB REQUIRED)

add_library(omSeries STATIC FrameFiles.cxx ImageFiles.cxx OutputFile.cxx Overlap.cxx PointList.cxx Raster.cxx
                            SeriesOutputs.cxx TiffPages.cxx)
target_include_directories(omSeries PUBLIC .)
target_link_libraries(omSeries PUBLIC omReport PRIVATE ${ITK_LIBRARIES} TIFF::TIFF ZLIB::ZLIB)
