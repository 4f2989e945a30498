#ifndef Features_h
#define Features_h

#include "Guide.h"

#include "itk_eigen.h"
#include ITK_EIGEN(Dense)

namespace itk::om
{
/** Finds starts under any rotation and large strain, on the host. A feature is an extremum of the blurred image, and
 * its descriptor the pixels around it, turned towards their centre of brightness. Those of the reference are described
 * under many strains, as in ASIFT (Morel and Yu, doi:10.1137/080732730). */
class Features
{
public:
  /** Describes the target, but for where the guide's solved nodes have gone. `length` is the speckles' correlation
   * length. */
  Features(const Comparer & comparer, const Guide & guide, float length);

  /** A plan for each node, from the best matches of the strongest feature near it. */
  std::vector<Plan>
  Match(const std::vector<size_t> & nodes) const;

private:
  using Vector = Eigen::Vector3f;
  using Matrix = Eigen::Matrix3f;

  struct Feature
  {
    Vector position;
    float  strength;
    Matrix axes; ///< from the descriptor's coordinates to the image's
  };

  /** The strongest first. */
  std::vector<Feature>
  Detect(const std::vector<float> & image, const Int3 & first, const Int3 & last, size_t most) const;

  float
  Sample(const std::vector<float> & image, const Vector & position) const;

  /** Turns the feature's axes, and writes its descriptor at every `stride`th float. */
  void
  Describe(const std::vector<float> & image, Feature & feature, float * descriptor, int stride) const;

  void
  DescribeTarget(const std::vector<float> & image, int blockSide);

  Plan
  MatchNode(const Int3 & at) const;

  const Bench &        m_Bench;
  const Guide &        m_Guide;
  std::vector<Vector>  m_Pattern;
  std::vector<Matrix>  m_Strains;
  std::vector<float>   m_Reference;
  std::vector<Feature> m_Features;
  std::vector<float>   m_Descriptors; ///< in the blocks that CompareDescriptors takes
};
} // namespace itk::om

#endif
