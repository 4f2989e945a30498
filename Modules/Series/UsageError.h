#ifndef UsageError_h
#define UsageError_h

#include <stdexcept>

namespace itk::om
{
/** A combination of options that makes no sense. */
struct UsageError : std::runtime_error
{
  using std::runtime_error::runtime_error;
};
} // namespace itk::om

#endif
