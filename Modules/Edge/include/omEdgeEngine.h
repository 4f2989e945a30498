#ifndef omEdgeEngine_h
#define omEdgeEngine_h

#include "itkEdgeEnums.h"
#include "itkImageRegion.h"
#include "omDevice.h"

namespace itk::om
{
/** See EdgeImageFilter. */
struct EdgeSettings
{
  EdgeEnums::Operator     op = EdgeEnums::Operator::Scharr;
  EdgeEnums::Response     response = EdgeEnums::Response::Magnitude;
  unsigned int            component = 0;
  bool                    fourDirections = false;
  bool                    normalize = true;
  EdgeEnums::Border       border = EdgeEnums::Border::Replicate;
  EdgeEnums::Thresholding thresholding = EdgeEnums::Thresholding::Off;
  double                  threshold = 0;
  double                  edgeValue = 0;
  EdgeEnums::Below        below = EdgeEnums::Below::Zero;
};

/** A 2D image is one plane deep. Regions count from the image's first pixel. */
struct EdgeJob
{
  EdgeSettings          settings;
  unsigned int          dimension = 2;
  Size<3>               size{};
  std::array<double, 3> spacing{ 1, 1, 1 };
  TypedPixels           input;
  ImageRegion<3>        inputRegion; ///< the output's and one pixel around it; everything for an automatic threshold
  TypedPixels           output;
  ImageRegion<3>        outputRegion;
};

OpticalMetrology_EXPORT void
VerifyEdgeSettings(const EdgeSettings & settings, unsigned int dimension);

/** Returns the threshold that it used. */
OpticalMetrology_EXPORT double
DetectEdges(const Execution & execution, const EdgeJob & job, const Progress & progress);
} // namespace itk::om

#endif
