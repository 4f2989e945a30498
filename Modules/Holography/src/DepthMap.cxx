#include "DepthMap.h"

#include "Stream.h"

#include <limits>

namespace itk::om
{
namespace
{
template <typename TPaint>
void
Paint(const Window & window, int firstRow, int endRow, const Footprint & footprint, double margin, const TPaint & paint)
{
  const auto span = [&](double centre, double majorPart, double minorPart, double pixel, int size)
  {
    const double half = std::hypot((footprint.major + margin) * majorPart, (footprint.minor + margin) * minorPart);
    return std::pair{ std::max(0, int((centre - half) / pixel)), std::min(size - 1, int((centre + half) / pixel)) };
  };
  const auto [left, right] = span(footprint.x, footprint.cosine, footprint.sine, window.pixelX, window.width);
  const auto [top, bottom] = span(footprint.y, footprint.sine, footprint.cosine, window.pixelY, window.height);
  for (int y = std::max(top, firstRow); y <= std::min(bottom, endRow - 1); ++y)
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

void
PaintDepths(const SearchPlan &          plan,
            std::vector<Detection>      detections,
            const std::vector<float2> & sharpest,
            int                         threads,
            float *                     depthMap,
            int *                       choice)
{
  // Small particles lie on top of large ones, and every particle on top of the others' blurred rims.
  std::ranges::stable_sort(detections,
                           [](const Detection & a, const Detection & b)
                           { return a.footprint.major * a.footprint.minor > b.footprint.major * b.footprint.minor; });
  const Window & window = plan.window;
  const int      band = DivideUp(window.height, 2 * threads);
#pragma omp parallel for num_threads(threads) schedule(dynamic)
  for (int first = 0; first < window.height; first += band)
  {
    const int end = std::min(first + band, window.height);
    for (size_t y = first; y < size_t(end); ++y)
    {
      std::fill_n(depthMap + y * window.width, window.width, std::numeric_limits<float>::quiet_NaN());
      for (size_t x = 0; x < size_t(window.width); ++x)
      {
        choice[y * window.width + x] = int(sharpest[y / CellSize * window.cellsX + x / CellSize].y);
      }
    }
    for (const Detection & detection : detections)
    {
      const double rim = 4.0 * plan.infos[detection.plane].blur;
      Paint(window, first, end, detection.footprint, rim, [&](size_t pixel) { choice[pixel] = detection.plane; });
    }
    for (const Detection & detection : detections)
    {
      Paint(window,
            first,
            end,
            detection.footprint,
            0,
            [&](size_t pixel)
            {
              choice[pixel] = detection.plane;
              depthMap[pixel] = static_cast<float>(detection.depth);
            });
    }
  }
}
} // namespace itk::om
