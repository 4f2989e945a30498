#include "BlurredDisc.h"

#include "itkMath.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace itk::om
{
namespace
{
using Math::pi;

/** How dark a blurred disc is at a distance from its centre: the Gaussian's integral over its chords. */
double
Darkness(double radius, double distance)
{
  constexpr int chords = 24;
  double        sum = 0;
  for (int i = 0; i < chords; ++i)
  {
    const double angle = (i + 0.5) * pi / 2 / chords;
    const double half = radius * std::cos(angle);
    const double across = std::erf((half - distance) / std::sqrt(2)) + std::erf((half + distance) / std::sqrt(2));
    sum += half * std::exp(-std::pow(radius * std::sin(angle), 2) / 2) * across;
  }
  return sum * std::sqrt(pi / 8) / chords;
}

struct Disc
{
  double radius;
  double outline;
  double contrast;
  double slope;
};

Disc
Measure(double radius)
{
  constexpr double probe = 2.6; // how far from the outline the kernels read the interior and the surround
  Disc             disc{ radius, std::max(radius, 1.2), 0, 0 };
  for (int step = 0; step < 4; ++step)
  {
    const double interior = Darkness(radius, std::max(0.0, disc.outline - probe));
    const double surround = Darkness(radius, disc.outline + probe);
    disc.contrast = interior - surround;
    disc.slope = (Darkness(radius, disc.outline - 0.25) - Darkness(radius, disc.outline + 0.25)) / 0.5;
    disc.outline += (Darkness(radius, disc.outline) - (interior + surround) / 2) / disc.slope;
  }
  return disc;
}

const auto &
Discs()
{
  static const auto discs = []
  {
    std::array<Disc, 25> table{};
    for (size_t i = 0; i < table.size(); ++i)
    {
      table[i] = Measure(0.2 * static_cast<double>(i + 1));
    }
    return table;
  }();
  return discs;
}

/** The radius at which a measure first reaches a value; infinity if it never does. */
double
RadiusWhere(double Disc::* measure, double value)
{
  const auto & discs = Discs();
  const auto * above = std::ranges::find_if(discs, [&](const Disc & disc) { return disc.*measure >= value; });
  if (above == discs.begin())
  {
    return 0;
  }
  if (above == discs.end())
  {
    return std::numeric_limits<double>::infinity();
  }
  const Disc & below = above[-1];
  return below.radius + (above->radius - below.radius) * (value - below.*measure) / (above->*measure - below.*measure);
}
} // namespace

double
DiscRadius(double outlineRadius)
{
  // The blur takes a fixed area from a large disc.
  return outlineRadius > Discs().back().outline ? std::hypot(outlineRadius, 1)
                                                : RadiusWhere(&Disc::outline, outlineRadius);
}

double
SmallestDisc(double contrast, double slope)
{
  return std::max({ Discs().front().radius, RadiusWhere(&Disc::contrast, contrast), RadiusWhere(&Disc::slope, slope) });
}
} // namespace itk::om
