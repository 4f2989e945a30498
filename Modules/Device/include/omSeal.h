#ifndef omSeal_h
#define omSeal_h

// Stored bytes carry their MD5 digest, which shows damage but not forgery.
#include "OpticalMetrologyExport.h"

#include <optional>
#include <string>
#include <string_view>

namespace itk::om
{
/** 32 hexadecimal digits. */
OpticalMetrology_EXPORT std::string
                        Digest(std::string_view bytes);

/** The digest, and then the bytes. */
OpticalMetrology_EXPORT std::string
                        Seal(std::string_view bytes);

/** The part of `sealed` that Seal() was given; none if it is damaged. */
OpticalMetrology_EXPORT std::optional<std::string_view>
                        Unseal(std::string_view sealed);
                        } // namespace itk::om

#endif
