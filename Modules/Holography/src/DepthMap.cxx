#include "DepthMap.h"

#include <limits>

namespace itk::om
{
namespace
{
template <typename TPaint>
void
Paint(const Window & window, const Footprint & footprint, double margin, const TPaint & paint)
{
  const auto span = [&](double centre, double majorPart, double minorPart, double pixel, int size)
  {
    const double half = std::hypot((footprint.major + margin) * majorPart, (footprint.minor + margin) * minorPart);
    return std::pair{ std::max(0, int((centre - half) / pixel)), std::min(size - 1, int((centre + half) / pixel)) };
  };
  const auto [left, right] = span(footprint.x, footprint.cosine, footprint.sine, window.pixelX, window.width);
  const auto [top, bottom] = span(footprint.y, footprint.sine, footprint.cosine, window.pixelY, window.height);
  for (int y = top; y <= bottom; ++y)
  {
    for (int x = left; x <= right; ++x)
    {
      if (footprint.Holds(x * double{ window.pixelX }, y * double{ window.pixelY }, margin))
      {
        paint(size_t(y) * window.width + x);
      }
    }
  }
}
} // namespace

std::vector<int>
PaintDepths(const SearchPlan &          plan,
            std::vector<Detection>      detections,
            const std::vector<float2> & sharpest,
            float *                     depthMap)
{
  const Window &   window = plan.window;
  std::vector<int> choice(size_t(window.width) * window.height);
  std::fill_n(depthMap, choice.size(), std::numeric_limits<float>::quiet_NaN());
  for (size_t y = 0; y < size_t(window.height); ++y)
  {
    for (size_t x = 0; x < size_t(window.width); ++x)
    {
      choice[y * window.width + x] = int(sharpest[y / CellSize * window.cellsX + x / CellSize].y);
    }
  }

  // Small particles lie on top of large ones, and every particle on top of the others' blurred rims.
  std::stable_sort(detections.begin(),
                   detections.end(),
                   [](const Detection & a, const Detection & b)
                   { return a.footprint.major * a.footprint.minor > b.footprint.major * b.footprint.minor; });
  for (const Detection & detection : detections)
  {
    Paint(window,
          detection.footprint,
          4.0 * plan.infos[detection.plane].blur,
          [&](size_t pixel) { choice[pixel] = detection.plane; });
  }
  for (const Detection & detection : detections)
  {
    Paint(window,
          detection.footprint,
          0,
          [&](size_t pixel)
          {
            choice[pixel] = detection.plane;
            depthMap[pixel] = static_cast<float>(detection.depth);
          });
  }
  return choice;
}
} // namespace itk::om
