#ifndef itkPrewittImageFilter_h
#define itkPrewittImageFilter_h

#include "itkEdgeImageFilter.h"

namespace itk
{
/** \class PrewittImageFilter
 * \brief The gradient with the smoothing weights 1, 1, 1.
 * \sa EdgeImageFilter
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage = Image<float, TInputImage::ImageDimension>>
class ITK_TEMPLATE_EXPORT PrewittImageFilter : public EdgeImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(PrewittImageFilter);

  using Self = PrewittImageFilter;
  using Superclass = EdgeImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(PrewittImageFilter);

protected:
  PrewittImageFilter()
    : Superclass(EdgeEnums::Operator::Prewitt)
  {
  }
  ~PrewittImageFilter() override = default;
};
} // namespace itk

#endif
