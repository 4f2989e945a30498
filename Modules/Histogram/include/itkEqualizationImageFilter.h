#ifndef itkEqualizationImageFilter_h
#define itkEqualizationImageFilter_h

#include "itkImageToImageFilter.h"
#include "omEqualizationEngine.h"

namespace itk
{
/** \class EqualizationImageFilter
 * \brief Base of the histogram equalisations: the mask and the output's range.
 *
 * For 2D and 3D images whose pixels are 8- or 16-bit integers, float or double; the output has the input's pixel type.
 * NaN and infinity are left out of the histograms and passed through. docs/equalization.md has the formulas.
 *
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT EqualizationImageFilter : public ImageToImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(EqualizationImageFilter);

  using Self = EqualizationImageFilter;
  using Superclass = ImageToImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using PixelType = typename TInputImage::PixelType;

  static constexpr unsigned int ImageDimension = TInputImage::ImageDimension;
  using MaskImageType = Image<unsigned char, ImageDimension>;
  static_assert(ImageDimension == 2 || ImageDimension == 3, "The image is 2D or 3D.");
  static_assert(std::is_base_of_v<Image<PixelType, ImageDimension>, TOutputImage>,
                "The output has the input's pixel type and dimension.");

  itkOverrideGetNameOfClassMacro(EqualizationImageFilter);

  /** Only pixels where the mask is not zero are counted. All pixels are mapped. */
  itkSetInputMacro(Mask, MaskImageType);
  itkGetInputMacro(Mask, MaskImageType);

  /** The default, NaN, is the end of an integer type's range, or of a real image's counted values. */
  itkSetMacro(OutputMinimum, double);
  itkGetConstMacro(OutputMinimum, double);
  itkSetMacro(OutputMaximum, double);
  itkGetConstMacro(OutputMaximum, double);

protected:
  EqualizationImageFilter();
  ~EqualizationImageFilter() override = default;

  virtual std::optional<om::ContrastLimit>
  GetContrastLimit() const = 0;

  void
  VerifyInputInformation() const override;

  /** Every output pixel depends on the whole input. */
  void
  EnlargeOutputRequestedRegion(DataObject * output) override;

  void
  GenerateData() override
  {
    this->GenerateDataOn(om::Device::Get(om::Backend::Host));
  }

  void
  GenerateDataOn(om::Device & device);

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  double m_OutputMinimum{ std::numeric_limits<double>::quiet_NaN() };
  double m_OutputMaximum{ std::numeric_limits<double>::quiet_NaN() };
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkEqualizationImageFilter.hxx"
#endif

#endif
