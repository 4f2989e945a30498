#ifndef itkNoiseFloor_h
#define itkNoiseFloor_h

#include "itkImage.h"

#include <vector>

namespace itk
{
/** Of one component of a field, over the points where it is finite. */
struct NoiseFloor
{
  double        Bias = 0;              ///< the mean
  double        StandardDeviation = 0; ///< about the mean; NaN for fewer than two points
  SizeValueType NumberOfPoints = 0;
};

/** For each component of the displacement or strain that two frames at rest gave. */
template <typename TImage>
std::vector<NoiseFloor>
MeasureNoiseFloor(const TImage * field)
{
  std::vector<NoiseFloor> floors(TImage::PixelType::Length);
  for (unsigned int component = 0; component < floors.size(); ++component)
  {
    NoiseFloor & floor = floors[component];
    double       squares = 0;
    for (SizeValueType point = 0; point < field->GetBufferedRegion().GetNumberOfPixels(); ++point)
    {
      if (const double value = field->GetBufferPointer()[point][component]; std::isfinite(value))
      {
        const double deviation = value - floor.Bias;
        floor.Bias += deviation / double(++floor.NumberOfPoints);
        squares += deviation * (value - floor.Bias);
      }
    }
    floor.Bias = floor.NumberOfPoints > 0 ? floor.Bias : NAN;
    floor.StandardDeviation = floor.NumberOfPoints > 1 ? std::sqrt(squares / double(floor.NumberOfPoints - 1)) : NAN;
  }
  return floors;
}
} // namespace itk

#endif
