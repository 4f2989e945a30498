#ifndef DepthMap_h
#define DepthMap_h

#include "Detection.h"

namespace itk::om
{
/** Writes the depth map, and returns the plane that each pixel of the focus image comes from. `sharpest` is what
 * TrackSharpest left for each cell. */
std::vector<int>
PaintDepths(const SearchPlan &          plan,
            std::vector<Detection>      detections,
            const std::vector<float2> & sharpest,
            float *                     depthMap);
} // namespace itk::om

#endif
