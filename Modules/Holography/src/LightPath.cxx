#include "omLightPath.h"

#include "omError.h"

namespace itk::om
{
LightPath::LightPath(const std::vector<Layer> & layers, double refractiveIndex, double source)
{
  double thickness = 0;
  for (const auto & [length, index] : layers)
  {
    VerifyPositive("thickness of a layer", length);
    VerifyPositive("refractive index of a layer", index);
    thickness += length;
    m_Layers += length * refractiveIndex / index;
  }
  if (source != 0)
  {
    if (!(source > thickness))
    {
      Fail(
        "The source's distance from the sensor, ", source, ", must exceed the layers' thickness of ", thickness, ".");
    }
    m_Curvature = 1 / (source - thickness + m_Layers);
  }
}

double
LightPath::Magnification(double depth) const
{
  return 1 / (1 - m_Curvature * (depth + m_Layers));
}

double
LightPath::ApparentDepth(double depth) const
{
  return (depth + m_Layers) * this->Magnification(depth);
}

double
LightPath::TrueDepth(double apparent) const
{
  return apparent / (1 + m_Curvature * apparent) - m_Layers;
}

DepthRange
LightPath::Apparent(DepthRange range) const
{
  if (m_Curvature * (range.maximum + m_Layers) >= 1)
  {
    Fail("The depths reach the source: they must end nearer to the sensor than it is.");
  }
  return { this->ApparentDepth(range.minimum), this->ApparentDepth(range.maximum), range.planes };
}
} // namespace itk::om
