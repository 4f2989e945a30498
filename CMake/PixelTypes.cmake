# Writes omConfiguration.h.
include(${CMAKE_CURRENT_LIST_DIR}/PixelTypeTable.cmake)

list(LENGTH OpticalMetrology_PIXEL_TYPES OpticalMetrology_PIXEL_TYPE_COUNT)
set(rows)
foreach(entry IN LISTS OpticalMetrology_PIXEL_TYPES)
  string(REGEX REPLACE "(.*)=(.*)=.*" "\\1, \\2" entry "${entry}")
  string(APPEND rows " X(${entry})")
endforeach()
file(CONFIGURE OUTPUT ${OpticalMetrology_GENERATED_DIR}/omConfiguration.h CONTENT
"// Generated from CMake/PixelTypeTable.cmake.
#ifndef omConfiguration_h
#define omConfiguration_h
#define OM_VERSION \"${PROJECT_VERSION}\"
#define OM_PIXEL_TYPE_COUNT ${OpticalMetrology_PIXEL_TYPE_COUNT}
#define OM_PIXEL_TYPES(X)${rows}
#endif
")
install(FILES ${OpticalMetrology_GENERATED_DIR}/omConfiguration.h DESTINATION ${ITK_INSTALL_INCLUDE_DIR}
        COMPONENT Development)
