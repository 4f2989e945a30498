#ifndef omGridGeometry_h
#define omGridGeometry_h

// An image's geometry as the speckle engines take it: always in three dimensions.
#include "itkImageBase.h"
#include "omError.h"

#include <array>

namespace itk::om
{
template <unsigned int VDimension>
std::array<int, 3>
SizeOf(const ImageBase<VDimension> & image)
{
  std::array<int, 3> size{ 1, 1, 1 };
  for (unsigned int axis = 0; axis < VDimension; ++axis)
  {
    size[axis] = static_cast<int>(
      std::min<SizeValueType>(image.GetLargestPossibleRegion().GetSize(axis), std::numeric_limits<int>::max()));
  }
  return size;
}

/** The direction times the spacing, with zeros for a missing axis. */
template <unsigned int VDimension>
std::array<std::array<double, 3>, 3>
IndexToPhysical(const ImageBase<VDimension> & image)
{
  std::array<std::array<double, 3>, 3> matrix{};
  for (unsigned int row = 0; row < VDimension; ++row)
  {
    for (unsigned int column = 0; column < VDimension; ++column)
    {
      matrix[row][column] = image.GetDirection()(row, column) * image.GetSpacing()[column];
    }
  }
  return matrix;
}

/** Throws unless `other`, if there is one, has the pixels of `image` in the same places. */
template <unsigned int VDimension>
void
VerifySameGeometry(const ImageBase<VDimension> * other,
                   const char *                  otherName,
                   const ImageBase<VDimension> & image,
                   const char *                  name)
{
  if (!other)
  {
    return;
  }
  const auto & region = image.GetLargestPossibleRegion();
  const auto   verify = [&](bool same, const char * what, const auto & theirs, const auto & ours)
  {
    if (!same)
    {
      Fail(
        "The ", otherName, " and the ", name, " differ in geometry. Their ", what, " are ", theirs, " and ", ours, ".");
    }
  };
  const auto & theirs = other->GetLargestPossibleRegion();
  verify(theirs.GetSize() == region.GetSize(), "sizes", theirs.GetSize(), region.GetSize());
  verify(theirs.GetIndex() == region.GetIndex(), "first indices", theirs.GetIndex(), region.GetIndex());
  const double pixel = image.GetSpacing().GetNorm();
  verify((other->GetSpacing() - image.GetSpacing()).GetNorm() <= 1e-6 * pixel,
         "spacings",
         other->GetSpacing(),
         image.GetSpacing());
  verify((other->GetOrigin() - image.GetOrigin()).GetNorm() <= 1e-4 * pixel,
         "origins",
         other->GetOrigin(),
         image.GetOrigin());
  verify((other->GetDirection() - image.GetDirection()).GetVnlMatrix().absolute_value_max() <= 1e-6,
         "directions",
         other->GetDirection(),
         image.GetDirection());
}
} // namespace itk::om

#endif
