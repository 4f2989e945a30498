#ifndef kernels_Pixel_h
#define kernels_Pixel_h

// Pixel types in kernels. A kernel dispatches with OM_PIXEL_TYPES and a macro of (name, Type), outside its loops.
#include "kernels/Prelude.h"
#include "omConfiguration.h"

OM_BEGIN_KERNELS

/** In the order of om::PixelType. */
enum
{
#define OM_ENUMERATOR(name, type) Pixel##name,
  OM_PIXEL_TYPES(OM_ENUMERATOR)
#undef OM_ENUMERATOR
};

#define OM_IS_REAL(Type) ((Type)0.5f != 0)

#ifndef OM_HOST
/** Pixels side by side, for moving in one aligned access. */
#  define OM_RUN(Type, count)                                                                                          \
    union                                                                                                              \
    {                                                                                                                  \
      Type  pixels[count];                                                                                             \
      uint4 alignment[2];                                                                                              \
    }

/** Copies up to 32 bytes, a power of two known to the compiler, between addresses that are aligned to that many or 16.
 */
#  define OM_COPY_RUN(to, ToSpace, from, FromSpace, bytes)                                                             \
    switch (bytes)                                                                                                     \
    {                                                                                                                  \
      case 1:                                                                                                          \
        *(ToSpace unsigned char *)(to) = *(FromSpace const unsigned char *)(from);                                     \
        break;                                                                                                         \
      case 2:                                                                                                          \
        *(ToSpace unsigned short *)(to) = *(FromSpace const unsigned short *)(from);                                   \
        break;                                                                                                         \
      case 4:                                                                                                          \
        *(ToSpace unsigned *)(to) = *(FromSpace const unsigned *)(from);                                               \
        break;                                                                                                         \
      case 8:                                                                                                          \
        *(ToSpace uint2 *)(to) = *(FromSpace const uint2 *)(from);                                                     \
        break;                                                                                                         \
      case 32:                                                                                                         \
        ((ToSpace uint4 *)(to))[1] = ((FromSpace const uint4 *)(from))[1]; /* falls through */                         \
      default:                                                                                                         \
        *(ToSpace uint4 *)(to) = *(FromSpace const uint4 *)(from);                                                     \
    }

/** The low bits of a float that holds a whole number below 2^22, without a conversion instruction. */
#  define WholeNumber(value) FloatBits((float)(value) + 12582912.0f)
#endif

OM_END_KERNELS

#endif
