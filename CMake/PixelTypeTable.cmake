# The one table of input pixel types, as name=C++ type=ITK's mangled name. The kernels' dispatch, the factories and the
# wrapping follow it. The itk package has no images of signed char. Double stays last.
set(OpticalMetrology_PIXEL_TYPES
    "UInt8=unsigned char=UC"
    "Int8=signed char="
    "UInt16=unsigned short=US"
    "Int16=short=SS"
    "Float=float=F"
    "Double=double=D")

list(TRANSFORM OpticalMetrology_PIXEL_TYPES REPLACE ".*=" "" OUTPUT_VARIABLE OpticalMetrology_WRAPPED_PIXELS)
list(REMOVE_ITEM OpticalMetrology_WRAPPED_PIXELS "")
