#ifndef itkContrastLimitedHistogramEqualization_h
#define itkContrastLimitedHistogramEqualization_h

#include "itkEqualizationImageFilter.h"

namespace itk
{
/** \class ContrastLimitedHistogramEqualization
 * \brief CLAHE: equalises tiles with a limit on the gain in contrast, and blends between their centres.
 *
 * For 8-bit 2D input the result is that of OpenCV's CLAHE, to the bit. Deeper pixels keep every level, and the limit
 * means the same for them, so an image looks like its 8-bit copy.
 *
 * \sa EqualizationImageFilter
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT ContrastLimitedHistogramEqualization
  : public EqualizationImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ContrastLimitedHistogramEqualization);

  using Self = ContrastLimitedHistogramEqualization;
  using Superclass = EqualizationImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ContrastLimitedHistogramEqualization);

  using SizeType = typename TInputImage::SizeType;

  /** The number of tiles along each axis, 8 by default. */
  itkSetMacro(Tiles, SizeType);
  itkGetConstReferenceMacro(Tiles, SizeType);

  /** The most that a bin may hold, in multiples of the mean. The default is 2; 0 is no limit. */
  itkSetMacro(ClipLimit, double);
  itkGetConstMacro(ClipLimit, double);

protected:
  ContrastLimitedHistogramEqualization() = default;
  ~ContrastLimitedHistogramEqualization() override = default;

  std::optional<om::ContrastLimit>
  GetContrastLimit() const override
  {
    om::ContrastLimit limit;
    std::copy(m_Tiles.begin(), m_Tiles.end(), limit.tiles.begin());
    limit.clipLimit = m_ClipLimit;
    return limit;
  }

  void
  PrintSelf(std::ostream & os, Indent indent) const override
  {
    Superclass::PrintSelf(os, indent);
    os << indent << "Tiles: " << m_Tiles << '\n';
    os << indent << "ClipLimit: " << m_ClipLimit << '\n';
  }

private:
  SizeType m_Tiles{ SizeType::Filled(om::ContrastLimit{}.tiles[0]) };
  double   m_ClipLimit{ om::ContrastLimit{}.clipLimit };
};
} // namespace itk

#endif
