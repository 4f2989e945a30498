# The wheel's contents. scikit-build-core installs the component Python into site-packages.
find_package(Python REQUIRED COMPONENTS Interpreter Development.SABIModule)
find_package(SWIG 4.3...<4.4 REQUIRED) # the itk package's type table has this runtime's version
find_program(PATCHELF patchelf REQUIRED)
include(Interface.cmake)

set(package itk_opticalmetrology)
set(for_wheel COMPONENT Python EXCLUDE_FROM_ALL)
set(wrapper ${CMAKE_CURRENT_BINARY_DIR}/bindings.cxx)
list(TRANSFORM OpticalMetrology_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE search_path)
add_custom_command(
  OUTPUT ${wrapper} ${CMAKE_CURRENT_BINARY_DIR}/bindings.py
  COMMAND ${SWIG_EXECUTABLE} -c++ -python -doxygen -Werror -I${CMAKE_CURRENT_BINARY_DIR} ${search_path} -MMD -MF ${wrapper}.d
          -o ${wrapper} ${CMAKE_CURRENT_SOURCE_DIR}/src/Bindings.i
  DEPFILE ${wrapper}.d
  VERBATIM)

Python_add_library(_bindings MODULE USE_SABI 3.11 WITH_SOABI ${wrapper} src/Arrays.cxx src/ParticleTable.cxx
                   src/Pipeline.cxx src/Tables.cxx)
target_include_directories(_bindings PRIVATE src ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(_bindings PRIVATE OpticalMetrology)
set_target_properties(_bindings PROPERTIES CXX_VISIBILITY_PRESET hidden)
# Hundreds of thin classes take long to optimise, and gain nothing from it.
set_source_files_properties(${wrapper} PROPERTIES COMPILE_OPTIONS "-Og;-w")
if(OpticalMetrology_USE_CUDA)
  target_sources(_bindings PRIVATE src/DeviceArrays.cxx)
  target_include_directories(_bindings SYSTEM PRIVATE ${OpticalMetrology_DLPACK_INCLUDE_DIR})
else()
  target_sources(_bindings PRIVATE src/NoDeviceArrays.cxx)
endif()

# It claims every version of libstdc++, so a symbol that is still missing is an error at import that names it.
set(versions "GLIBCXX_3.4 {};\nCXXABI_1.3 {};\n")
set(backports_GLIBCXX_3.4.31 "*_M_replace_cold*;")
set(backports_GLIBCXX_3.4.32 "_ZSt21ios_base_library_initv;")
set(backports_CXXABI_1.3.15 "__cxa_call_terminate;")
foreach(minor RANGE 1 40)
  foreach(version GLIBCXX_3.4.${minor} CXXABI_1.3.${minor})
    string(APPEND versions "${version} { ${backports_${version}} };\n")
  endforeach()
endforeach()
om_write(Backports.map "${versions}")
add_library(Backports SHARED src/Backports.cxx)
set_target_properties(Backports PROPERTIES OUTPUT_NAME om-stdc++ SUFFIX .so.6)
target_link_options(Backports PRIVATE LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/Backports.map)

install(TARGETS Backports DESTINATION ${package}/lib ${for_wheel})
install(TARGETS _bindings DESTINATION ${package} ${for_wheel})
install(TARGETS ${OpticalMetrology_PROGRAMS} DESTINATION ${package}/bin ${for_wheel})
install(DIRECTORY ${package} itk DESTINATION . ${for_wheel} PATTERN __pycache__ EXCLUDE)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/bindings.py ${CMAKE_CURRENT_BINARY_DIR}/_built.py DESTINATION ${package}
        ${for_wheel})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/OpticalMetrologyConfig.py
              ${CMAKE_CURRENT_BINARY_DIR}/OpticalMetrology_snake_case.py DESTINATION itk/Configuration ${for_wheel})
install(CODE "set(patchelf [[${PATCHELF}]])
              set(package \"\${CMAKE_INSTALL_PREFIX}/${package}\")
              set(folders [[$<TARGET_FILE_DIR:OpticalMetrology>]] [[${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES}]])
              include([[${CMAKE_CURRENT_SOURCE_DIR}/Bundle.cmake]])" ${for_wheel})
