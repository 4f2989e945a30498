# The library target and its CMake package, against an installed ITK. Packaged ITKs lack
# ITKModuleExternal.cmake, so these are plain targets.
include(CMakePackageConfigHelpers)
include(GenerateExportHeader)
include(GNUInstallDirs)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_LIBDIR})
set(CMAKE_INSTALL_RPATH "$ORIGIN/../${CMAKE_INSTALL_LIBDIR}")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
add_compile_options("$<$<CXX_COMPILER_ID:GNU,Clang>:-Wall;-Wextra>")

# Of ITKDisplacementField only the headers are used. Its libraries would bring in FFTW, which is GPL.
find_package(ITK 5.4 REQUIRED COMPONENTS ITKCommon ITKDisplacementField)
set(ITK_INSTALL_INCLUDE_DIR ${CMAKE_INSTALL_INCLUDEDIR}/OpticalMetrology)

add_library(OpticalMetrology SHARED)
add_library(OpticalMetrology::OpticalMetrology ALIAS OpticalMetrology)
set_target_properties(OpticalMetrology PROPERTIES OUTPUT_NAME itkOpticalMetrology CXX_VISIBILITY_PRESET hidden)
target_include_directories(OpticalMetrology SYSTEM PUBLIC "$<BUILD_INTERFACE:${ITK_INCLUDE_DIRS}>")
target_link_libraries(OpticalMetrology PUBLIC "$<BUILD_INTERFACE:${ITKCommon_LIBRARIES};ITKTransform>")

# Conda's linker does not follow the library's own run path to Highway.
target_link_options(OpticalMetrology INTERFACE
                    "$<BUILD_INTERFACE:$<$<PLATFORM_ID:Linux>:-Wl$<COMMA>-rpath-link=$<TARGET_FILE_DIR:hwy::hwy>>>")

set(export_header ${PROJECT_BINARY_DIR}/include/OpticalMetrologyExport.h)
generate_export_header(OpticalMetrology EXPORT_FILE_NAME ${export_header} EXPORT_MACRO_NAME OpticalMetrology_EXPORT)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/OpticalMetrology)
configure_file(CMake/OpticalMetrologyConfig.cmake.in OpticalMetrologyConfig.cmake @ONLY)
write_basic_package_version_file(OpticalMetrologyConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS OpticalMetrology EXPORT OpticalMetrologyTargets INCLUDES DESTINATION ${ITK_INSTALL_INCLUDE_DIR})
install(EXPORT OpticalMetrologyTargets NAMESPACE OpticalMetrology:: DESTINATION ${package_dir})
install(FILES ${export_header} DESTINATION ${ITK_INSTALL_INCLUDE_DIR})
install(FILES ${PROJECT_BINARY_DIR}/OpticalMetrologyConfig.cmake
              ${PROJECT_BINARY_DIR}/OpticalMetrologyConfigVersion.cmake DESTINATION ${package_dir})
