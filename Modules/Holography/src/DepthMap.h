#ifndef DepthMap_h
#define DepthMap_h

#include "Detection.h"

namespace itk::om
{
/** Writes the depth map, and into `choice` the plane that each pixel of the focus image comes from. `sharpest` is what
 * TrackSharpest left for each cell. */
void
PaintDepths(const SearchPlan &          plan,
            std::vector<Detection>      detections,
            const std::vector<float2> & sharpest,
            int                         threads,
            float *                     depthMap,
            int *                       choice);
} // namespace itk::om

#endif
