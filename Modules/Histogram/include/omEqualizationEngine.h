#ifndef omEqualizationEngine_h
#define omEqualizationEngine_h

#include "itkSize.h"
#include "omDevice.h"

#include <optional>

namespace itk::om
{
/** See ContrastLimitedHistogramEqualization. */
struct ContrastLimit
{
  Size<3> tiles{ { 8, 8, 8 } };
  double  clipLimit = 2;
};

/** A 2D image is one plane deep. The output has the input's pixel type. */
struct EqualizationJob
{
  unsigned int                 dimension = 2;
  Size<3>                      size{};
  TypedPixels                  input;
  Pixels                       mask; ///< bytes; may be empty
  Pixels                       output;
  std::optional<double>        outputMinimum;
  std::optional<double>        outputMaximum;
  std::optional<ContrastLimit> limit; ///< none: one histogram for the whole image
};

OpticalMetrology_EXPORT void
Equalize(const Execution & execution, const EqualizationJob & job, const Progress & progress);
} // namespace itk::om

#endif
