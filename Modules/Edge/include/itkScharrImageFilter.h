#ifndef itkScharrImageFilter_h
#define itkScharrImageFilter_h

#include "itkEdgeImageFilter.h"

namespace itk
{
/** \class ScharrImageFilter
 * \brief The gradient with the smoothing weights 3, 10, 3, which makes the gradient nearly independent of an edge's
 * direction.
 * \sa EdgeImageFilter
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = Image<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT ScharrImageFilter : public EdgeImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(ScharrImageFilter);

  using Self = ScharrImageFilter;
  using Superclass = EdgeImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(ScharrImageFilter);

protected:
  ScharrImageFilter()
    : Superclass(EdgeEnums::Operator::Scharr)
  {
  }
  ~ScharrImageFilter() override = default;
};
} // namespace itk

#endif
