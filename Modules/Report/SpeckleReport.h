#ifndef SpeckleReport_h
#define SpeckleReport_h

#include "SpeckleFrame.h"

#include <map>

namespace itk::om
{
struct SpeckleReport
{
  std::string            name;
  std::string            settings;
  const float *          reference;
  std::array<size_t, 3>  size;
  std::array<double, 3>  spacing;
  unsigned int           step; ///< 0 for a list of points
  double                 gaugeLength;
  const SpeckleFrame &   last;
  const SpeckleDigests & digests;
  size_t                 frames;
};

void
WriteReport(const SpeckleReport & report, std::ostream & out);
} // namespace itk::om

#endif
