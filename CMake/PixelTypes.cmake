# The one table of input pixel types, as name=C++ type. The kernels' dispatch and the factories follow it.
# Double stays last.
set(OpticalMetrology_PIXEL_TYPES
    "UInt8=unsigned char"
    "Int8=signed char"
    "UInt16=unsigned short"
    "Int16=short"
    "Float=float"
    "Double=double")

list(LENGTH OpticalMetrology_PIXEL_TYPES OpticalMetrology_PIXEL_TYPE_COUNT)
set(rows)
foreach(entry IN LISTS OpticalMetrology_PIXEL_TYPES)
  string(REPLACE "=" ", " entry "${entry}")
  string(APPEND rows " X(${entry})")
endforeach()
file(CONFIGURE OUTPUT ${OpticalMetrology_GENERATED_DIR}/omConfiguration.h CONTENT
"// Generated from CMake/PixelTypes.cmake.
#ifndef omConfiguration_h
#define omConfiguration_h
#define OM_VERSION \"${PROJECT_VERSION}\"
#define OM_PIXEL_TYPE_COUNT ${OpticalMetrology_PIXEL_TYPE_COUNT}
#define OM_PIXEL_TYPES(X)${rows}
#endif
")
install(FILES ${OpticalMetrology_GENERATED_DIR}/omConfiguration.h DESTINATION ${ITK_INSTALL_INCLUDE_DIR}
        COMPONENT Development)
