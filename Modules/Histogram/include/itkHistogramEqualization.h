#ifndef itkHistogramEqualization_h
#define itkHistogramEqualization_h

#include "itkEqualizationImageFilter.h"

namespace itk
{
/** \class HistogramEqualization
 * \brief Maps each value to its rank in the image, so that the histogram becomes flat.
 *
 * Integers are equalised on every level. For 8-bit input the result is that of OpenCV's equalizeHist, to the bit.
 * A constant image stays as it is.
 *
 * \sa EqualizationImageFilter
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = TInputImage>
class ITK_TEMPLATE_EXPORT HistogramEqualization : public EqualizationImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(HistogramEqualization);

  using Self = HistogramEqualization;
  using Superclass = EqualizationImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(HistogramEqualization);

protected:
  HistogramEqualization() = default;
  ~HistogramEqualization() override = default;

  std::optional<om::ContrastLimit>
  GetContrastLimit() const override
  {
    return std::nullopt;
  }
};
} // namespace itk

#endif
