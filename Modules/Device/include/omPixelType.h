#ifndef omPixelType_h
#define omPixelType_h

#include "omConfiguration.h"

#include <array>
#include <cstddef>
#include <limits>

namespace itk::om
{
/** A pixel type at run time, for engines that are compiled once. */
enum class PixelType
{
#define OM_ENUMERATOR(name, type) name,
  OM_PIXEL_TYPES(OM_ENUMERATOR)
#undef OM_ENUMERATOR
};

template <typename TPixel>
struct PixelTypeOf
{
  static_assert(sizeof(TPixel) == 0, "The pixel type must be an 8- or 16-bit integer, float or double.");
};

#define OM_SPECIALIZATION(name, type)                                                                                  \
  template <>                                                                                                          \
  struct PixelTypeOf<type>                                                                                             \
  {                                                                                                                    \
    static constexpr PixelType value = PixelType::name;                                                                \
  };
OM_PIXEL_TYPES(OM_SPECIALIZATION)
#undef OM_SPECIALIZATION

/** Calls function(TPixel{}) for every supported pixel type. */
template <typename TFunction>
void
ForEachPixelType(const TFunction & function)
{
#define OM_CALL(name, type) function(static_cast<type>(0));
  OM_PIXEL_TYPES(OM_CALL)
#undef OM_CALL
}

/** Calls function(TPixel{}) for one of them. */
template <typename TFunction>
void
WithPixelType(PixelType type, const TFunction & function)
{
  ForEachPixelType(
    [&](auto pixel)
    {
      if (PixelTypeOf<decltype(pixel)>::value == type)
      {
        function(pixel);
      }
    });
}

inline size_t
BytesPerPixel(PixelType type)
{
  size_t bytes = 0;
  WithPixelType(type, [&](auto pixel) { bytes = sizeof(pixel); });
  return bytes;
}

inline bool
IsReal(PixelType type)
{
  return type == PixelType::Float || type == PixelType::Double;
}

/** The lowest and the highest finite value. */
inline std::array<double, 2>
RangeOf(PixelType type)
{
  std::array<double, 2> range{};
  WithPixelType(type,
                [&](auto pixel)
                {
                  using Limits = std::numeric_limits<decltype(pixel)>;
                  range = { 1.0 * Limits::lowest(), 1.0 * Limits::max() };
                });
  return range;
}
} // namespace itk::om

#endif
