#include "PoorFits.h"

#include <mutex>

namespace itk::om
{
namespace
{
// An affine fit to a step leaves a quarter of its height, and is wrong by half of it at the step.
constexpr float mostMisfit = 0.18; // pixels, root mean square
constexpr float mostOverNoise = 4;
constexpr float mostFainter = 100; // in the gradient's square: a tenth of the contrast
constexpr int   reach = 2;         // in subsets: far enough for a crack's to be the minority
} // namespace

PoorFits::PoorFits(const Bench & bench)
  : m_Side(bench.Side())
  , m_Threads(bench.Threads())
{
  for (int axis = 0; axis < 3; ++axis)
  {
    m_Cells.count[axis] = DivideUp(bench.GetLayout().size[axis], m_Side);
  }
  m_Noted.resize(m_Cells.Size());
}

Int3
PoorFits::CellOf(const Int3 & at) const
{
  return { at[0] / m_Side, at[1] / m_Side, at[2] / m_Side };
}

void
PoorFits::Note(const Int3 & at, const Measurement & measurement)
{
  Noise & noted = m_Noted[m_Cells.IndexOf(this->CellOf(at))];
  if (measurement.status == StatusOk && (noted.residual < 0 || measurement.residual < noted.residual))
  {
    noted = { measurement.residual, measurement.residual / measurement.slope, measurement.slope };
  }
}

float
PoorFits::StrongSlope() const
{
  std::vector<float> slopes;
  for (const Noise & noted : m_Noted)
  {
    if (noted.residual >= 0)
    {
      slopes.push_back(noted.slope);
    }
  }
  const auto quartile = slopes.begin() + std::ptrdiff_t(slopes.size() * 3 / 4);
  std::nth_element(slopes.begin(), quartile, slopes.end());
  return slopes.empty() ? 0 : *quartile;
}

PoorFits::Noise
PoorFits::TypicalAround(size_t cell) const
{
  constexpr int                          most = (2 * reach + 1) * (2 * reach + 1) * (2 * reach + 1);
  std::array<std::array<float, most>, 2> values; // NOLINT: filled below
  int                                    count = 0;
  m_Cells.ForAround(m_Cells.CellOf(cell),
                    reach,
                    [&](size_t other, const Int3 &)
                    {
                      if (m_Noted[other].residual >= 0)
                      {
                        values[0][count] = m_Noted[other].residual;
                        values[1][count++] = m_Noted[other].perSlope;
                      }
                    });
  if (count == 0)
  {
    return {};
  }
  const int middle = (count - 1) / 2;
  for (auto & list : values)
  {
    std::nth_element(list.begin(), list.begin() + middle, list.begin() + count);
  }
  return { values[0][middle], values[1][middle] };
}

void
PoorFits::Flag(const Sites & sites, Measurement * measurements) const
{
  std::vector<Noise>          typical(m_Noted.size());
  std::vector<std::once_flag> known(m_Noted.size());
  const float                 leastSlope = this->StrongSlope() / mostFainter;
  ForEachInParallel(sites.Size(),
                    4096,
                    m_Threads,
                    [&](size_t index)
                    {
                      Measurement & point = measurements[index];
                      if (point.status != StatusMasked && point.status != StatusOutOfView && point.slope < leastSlope)
                      {
                        point.status = StatusNoTexture;
                      }
                      if (point.status != StatusOk || point.residual <= mostMisfit * mostMisfit * point.slope)
                      {
                        return;
                      }
                      const size_t cell = m_Cells.IndexOf(this->CellOf(ToInt3(sites[index].at)));
                      Noise &      noise = typical[cell];
                      std::call_once(known[cell], [&] { noise = this->TypicalAround(cell); });
                      // A sensor's noise is the same everywhere; that of a changing surface follows its contrast.
                      const float explained = std::max(noise.residual, noise.perSlope * point.slope);
                      if (noise.residual >= 0 &&
                          point.residual > mostOverNoise * explained + mostMisfit * mostMisfit * point.slope)
                      {
                        point.status = StatusPoorFit;
                      }
                    });
}
} // namespace itk::om
