#ifndef omStrain_h
#define omStrain_h

#include "itkSpeckleEnums.h"
#include "omDevice.h"

namespace itk::om
{
/** A field of strain to make. All arrays are on the host, and have an element for each point of the grid. */
struct StrainJob
{
  int                                  dimension = 2;
  std::array<int, 3>                   size{ 1, 1, 1 };
  std::array<std::array<double, 3>, 3> toPhysical{}; ///< the direction times the spacing
  int                                  window = 5;
  SpeckleEnums::Strain                 measure = SpeckleEnums::Strain::GreenLagrange;
  const float *                        displacements = nullptr;
  const unsigned char *                statuses = nullptr; ///< may be null
  float *                              tensors = nullptr;  ///< upper triangles, row by row
  float *                              principal = nullptr;
};

OpticalMetrology_EXPORT void
ComputeStrain(const StrainJob & job, int threads, const Progress & progress);
} // namespace itk::om

#endif
