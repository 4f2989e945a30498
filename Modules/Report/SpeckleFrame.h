#ifndef SpeckleFrame_h
#define SpeckleFrame_h

#include "itkSpeckleEnums.h"

#include <array>
#include <map>
#include <string>
#include <vector>

namespace itk::om
{
constexpr size_t speckleStatusCount = size_t(SpeckleEnums::Status::Uncertain) + 1;

/** The results of one frame, along the image's own axes. Each vector has an element, or a few, for each point. */
struct SpeckleFrame
{
  /** What is kept of every frame. */
  struct Digest
  {
    std::array<uint64_t, speckleStatusCount> counts{};
    std::array<double, 6>                    meanStrain{}; ///< in the order of StrainNames()
    uint64_t                                 renewals = 0;
  };

  unsigned int               dimension = 2;
  std::string                unit;
  std::array<size_t, 3>      grid{ 1, 1, 1 }; ///< a list of points is one row
  std::vector<double>        positions;
  std::vector<float>         displacements;
  std::vector<float>         correlations;
  std::vector<float>         uncertainties;
  std::vector<unsigned char> statuses;
  std::vector<float>         strains; ///< upper triangles, row by row
  std::vector<float>         principal;

  size_t
  CountStrains() const
  {
    return dimension == 2 ? 3 : 6;
  }

  /** In the table's order. */
  std::vector<std::string>
  StrainNames() const;

  float
  Strain(size_t point, size_t column) const;

  Digest
  Summarize() const;

  void
  WriteHeader(std::ostream & out) const;

  void
  WriteRows(std::ostream & out, size_t frame) const;
};

/** By frame. */
using SpeckleDigests = std::map<size_t, SpeckleFrame::Digest>;

/** In all frames. */
std::array<uint64_t, speckleStatusCount>
CountStatuses(const SpeckleDigests & digests);
} // namespace itk::om

#endif
