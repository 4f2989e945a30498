#ifndef itkHologramFilter_h
#define itkHologramFilter_h

#include "itkImageToImageFilter.h"
#include "omLightPath.h"

namespace itk
{
/** \class HologramFilter
 * \brief Base of the filters that take an in-line hologram: its optics, depth range and background.
 *
 * Every length, the wavelength included, is in the unit of the image's spacing. The hologram is divided by the
 * background, if there is one, and then by its mean. Pixels that are not finite, or whose background is below 1/16 of
 * the background's mean, count as the mean.
 *
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT HologramFilter : public ImageToImageFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(HologramFilter);
  static_assert(TInputImage::ImageDimension == 2, "A hologram is a 2D image.");

  using Self = HologramFilter;
  using Superclass = ImageToImageFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;
  using LayerContainer = std::vector<om::LightPath::Layer>;
  using BorderEnum = HologramEnums::Border;

  itkOverrideGetNameOfClassMacro(HologramFilter);

  /** The same view without particles: an image of the hologram's size, of any supported pixel type. */
  itkSetInputMacro(Background, ImageBase<2>);
  itkGetInputMacro(Background, ImageBase<2>);

  /** In vacuum. */
  itkSetMacro(Wavelength, double);
  itkGetConstMacro(Wavelength, double);

  /** Of the particles' medium. The default is 1. */
  itkSetMacro(RefractiveIndex, double);
  itkGetConstMacro(RefractiveIndex, double);

  /** The thickness and refractive index of each layer, such as air and a window, between the sensor and the medium. */
  void
  SetLayers(const LayerContainer & layers)
  {
    m_Layers = layers;
    this->Modified();
  }
  itkGetConstReferenceMacro(Layers, LayerContainer);

  /** The distances of the first and the last plane from the sensor, or from the last layer if there are any. */
  itkSetMacro(MinimumDepth, double);
  itkGetConstMacro(MinimumDepth, double);
  itkSetMacro(MaximumDepth, double);
  itkGetConstMacro(MaximumDepth, double);

  /** The default, 0, puts the planes half a depth of focus apart. */
  itkSetMacro(NumberOfPlanes, unsigned int);
  itkGetConstMacro(NumberOfPlanes, unsigned int);

  /** The default is Mean. */
  itkSetEnumMacro(Border, BorderEnum);
  itkGetEnumMacro(Border, BorderEnum);

protected:
  HologramFilter();
  ~HologramFilter() override = default;

  void
  VerifyPreconditions() const override;

  /** The background needs the hologram's size, but not its geometry. */
  void
  VerifyInputInformation() const override;

  void
  GenerateInputRequestedRegion() override;

  void
  GenerateData() override
  {
    this->GenerateDataOn(om::Device::Get(om::Backend::Host));
  }

  virtual void
  GenerateDataOn(om::Device & device) = 0;

  om::Optics
  GetOptics(HologramEnums::Method method) const;

  om::DepthRange
  GetDepthRange() const
  {
    return { m_MinimumDepth, m_MaximumDepth, m_NumberOfPlanes };
  }

  om::HologramInput
  GetHologramInput(const om::Device & device) const;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  double         m_Wavelength{ 0 };
  double         m_RefractiveIndex{ 1 };
  LayerContainer m_Layers;
  double         m_MinimumDepth{ 0 };
  double         m_MaximumDepth{ 0 };
  unsigned int   m_NumberOfPlanes{ 0 };
  BorderEnum     m_Border{ BorderEnum::Mean };
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkHologramFilter.hxx"
#endif

#endif
