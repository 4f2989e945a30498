set(unit_tests unit/DeviceImageTest.cxx unit/ParticleFilterTest.cxx unit/ProcessTest.cxx unit/PixelwiseTest.cxx
               unit/SpeckleTest.cxx unit/StackFilterTest.cxx)
if(ITK_SOURCE_DIR)
  itk_module_test()
  find_package(OpenMP REQUIRED COMPONENTS CXX)
  CreateGoogleTestDriver(OpticalMetrology "${OpticalMetrology-Test_LIBRARIES};OpenMP::OpenMP_CXX" "${unit_tests}")
  set_target_properties(OpticalMetrologyGTestDriver PROPERTIES CXX_STANDARD 23 CXX_SCAN_FOR_MODULES OFF)
  return()
endif()

find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(OpticalMetrology_DATA_DIR ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
    "The real images; without them the tests that need them are skipped")

add_executable(OpticalMetrologyTests ${unit_tests})
target_link_libraries(OpticalMetrologyTests PRIVATE OpticalMetrology GTest::gtest_main OpenMP::OpenMP_CXX)
# Hundreds of thin classes take long to optimise, and gain nothing from it.
target_compile_options(OpticalMetrologyTests PRIVATE -Og)
include(GoogleTest)
gtest_discover_tests(OpticalMetrologyTests DISCOVERY_MODE PRE_TEST)

add_library(omBridge MODULE bridge/Edges.cxx bridge/Equalization.cxx bridge/Holograms.cxx bridge/Speckle.cxx)
target_link_libraries(omBridge PRIVATE OpticalMetrology OpenMP::OpenMP_CXX)
target_compile_options(omBridge PRIVATE -O1)

# om_add_pytest(<file> [<device>...])
function(om_add_pytest name)
  set(devices ${ARGN})
  foreach(device IN LISTS devices)
    add_test(NAME ${name}.${device}
             COMMAND Python3::Interpreter -B -m pytest -q ${CMAKE_CURRENT_SOURCE_DIR}/programs/test_${name}.py
                     --device=${device} --data=${OpticalMetrology_DATA_DIR})
    set_tests_properties(${name}.${device} PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT_MODIFICATION
                         PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  endforeach()
endfunction()
om_add_pytest(stack cpu cuda opencl)
om_add_pytest(particles cpu cuda opencl)
om_add_pytest(edges cpu cuda opencl)
om_add_pytest(equalization cpu cuda opencl)
om_add_pytest(pixelwise_programs cpu cuda opencl)
om_add_pytest(speckle cpu cuda opencl)
om_add_pytest(speckle_search cpu cuda opencl)
om_add_pytest(speckle_data cpu cuda opencl)
om_add_pytest(speckle_program cpu)
om_add_pytest(python cpu cuda opencl)
om_add_pytest(python_gpu_arrays cuda)
om_add_pytest(examples cpu)
om_add_pytest(series cpu cuda opencl)
om_add_pytest(hologram_series cpu)
om_add_pytest(reports cpu)
om_add_pytest(slicer cpu)
om_add_pytest(accuracy cpu)
om_add_pytest(files cpu)
om_add_pytest(saved_files cpu)
om_add_pytest(damaged_input cpu)
om_add_pytest(properties cpu cuda opencl)
om_add_pytest(simulation cpu)

add_test(NAME installed_example
         COMMAND ${CMAKE_COMMAND} -DBUILD=${PROJECT_BINARY_DIR} -DSOURCE=${PROJECT_SOURCE_DIR}
                 -DCOMPILER=${CMAKE_CXX_COMPILER} -DGENERATOR=${CMAKE_GENERATOR} -DITK_DIR=${ITK_DIR}
                 -DPYTHON=${Python3_EXECUTABLE}
                 -P ${CMAKE_CURRENT_SOURCE_DIR}/InstalledExample.cmake)
