#ifndef itkEdgeImageFilter_h
#define itkEdgeImageFilter_h

#include "itkImageToImageFilter.h"
#include "omEdgeEngine.h"

#include <tuple>

namespace itk
{
/** \class EdgeImageFilter
 * \brief Base of ScharrImageFilter and PrewittImageFilter: a central difference along one direction, smoothed across
 * it.
 *
 * For 2D and 3D images whose pixels are 8- or 16-bit integers, float or double. No sum wraps. Integer outputs round,
 * halves to even, and saturate. Directions are the image's own axes. docs/edges.md has the formulas.
 *
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT EdgeImageFilter : public ImageToImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(EdgeImageFilter);

  using Self = EdgeImageFilter;
  using Superclass = ImageToImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using OutputPixelType = typename TOutputImage::PixelType;
  using ResponseEnum = EdgeEnums::Response;
  using BorderEnum = EdgeEnums::Border;
  using ThresholdingEnum = EdgeEnums::Thresholding;
  using BelowEnum = EdgeEnums::Below;

  /** The output pixels that a GPU subclass's factory covers. */
  using FactoryOutputPixels = std::tuple<float, short, typename TInputImage::PixelType>;

  static constexpr unsigned int ImageDimension = TInputImage::ImageDimension;
  static_assert((ImageDimension == 2 || ImageDimension == 3) && TOutputImage::ImageDimension == ImageDimension,
                "Both images are 2D, or both are 3D.");

  itkOverrideGetNameOfClassMacro(EdgeImageFilter);

  /** The default is Magnitude. */
  itkSetEnumMacro(Response, ResponseEnum);
  itkGetEnumMacro(Response, ResponseEnum);

  /** For the response Component: an axis, or with four directions 2 for 45 degrees (+x, +y) and 3 for 135 (-x, +y). */
  itkSetMacro(Component, unsigned int);
  itkGetConstMacro(Component, unsigned int);

  /** In 2D, adds the two diagonals. Off by default. */
  itkSetMacro(FourDirections, bool);
  itkGetConstMacro(FourDirections, bool);
  itkBooleanMacro(FourDirections);

  /** On by default: a ramp of slope 1 gives 1. Off leaves the weighted sums. */
  itkSetMacro(Normalize, bool);
  itkGetConstMacro(Normalize, bool);
  itkBooleanMacro(Normalize);

  /** On by default: slopes are per physical unit, not per pixel. */
  itkSetMacro(UseImageSpacing, bool);
  itkGetConstMacro(UseImageSpacing, bool);
  itkBooleanMacro(UseImageSpacing);

  /** The default is Replicate. */
  itkSetEnumMacro(Border, BorderEnum);
  itkGetEnumMacro(Border, BorderEnum);

  /** Off by default. Automatic takes twice the response to a ramp whose step along each axis is the mean absolute
   * difference of adjacent pixels along it; that needs the whole image. */
  itkSetEnumMacro(Thresholding, ThresholdingEnum);
  itkGetEnumMacro(Thresholding, ThresholdingEnum);

  /** A pixel whose absolute response, rounded if the output is an integer, exceeds it is an edge. Setting it makes
   * the thresholding Fixed. */
  void
  SetThreshold(double threshold)
  {
    this->SetThresholding(ThresholdingEnum::Fixed);
    if (Math::NotExactlyEquals(threshold, m_Threshold))
    {
      m_Threshold = threshold;
      this->Modified();
    }
  }
  itkGetConstMacro(Threshold, double);

  /** The fixed or automatic threshold of the last update. */
  itkGetConstMacro(ThresholdUsed, double);

  /** What an edge becomes. The default is the output type's maximum. */
  itkSetMacro(EdgeValue, OutputPixelType);
  itkGetConstMacro(EdgeValue, OutputPixelType);

  /** The default is Zero. */
  itkSetEnumMacro(BelowThreshold, BelowEnum);
  itkGetEnumMacro(BelowThreshold, BelowEnum);

protected:
  explicit EdgeImageFilter(EdgeEnums::Operator op)
    : m_Operator(op)
  {
  }
  ~EdgeImageFilter() override = default;

  void
  VerifyPreconditions() const override;

  void
  EnlargeOutputRequestedRegion(DataObject * output) override;

  void
  GenerateInputRequestedRegion() override;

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
  om::EdgeSettings
  GetSettings() const;

  EdgeEnums::Operator m_Operator;
  ResponseEnum        m_Response{ ResponseEnum::Magnitude };
  unsigned int        m_Component{ 0 };
  bool                m_FourDirections{ false };
  bool                m_Normalize{ true };
  bool                m_UseImageSpacing{ true };
  BorderEnum          m_Border{ BorderEnum::Replicate };
  ThresholdingEnum    m_Thresholding{ ThresholdingEnum::Off };
  double              m_Threshold{ 0 };
  double              m_ThresholdUsed{ 0 };
  OutputPixelType     m_EdgeValue{ NumericTraits<OutputPixelType>::max() };
  BelowEnum           m_BelowThreshold{ BelowEnum::Zero };
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkEdgeImageFilter.hxx"
#endif

#endif
