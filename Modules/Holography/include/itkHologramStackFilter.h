#ifndef itkHologramStackFilter_h
#define itkHologramStackFilter_h

#include "itkHologramFilter.h"
#include "omStackEngine.h"

namespace itk
{
/** \class HologramStackFilter
 * \brief Base of the filters that turn a hologram into a stack of planes.
 *
 * The stack has the hologram's geometry in x and y; its third axis is the distance from the sensor. Only the requested
 * region is computed, with the same values as in the whole stack.
 *
 * \ingroup OpticalMetrology
 */
template <typename TInputImage, typename TOutputImage>
class ITK_TEMPLATE_EXPORT HologramStackFilter : public HologramFilter<TInputImage, TOutputImage>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(HologramStackFilter);
  static_assert(TOutputImage::ImageDimension == 3, "A stack is a 3D image.");

  using Self = HologramStackFilter;
  using Superclass = HologramFilter<TInputImage, TOutputImage>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkOverrideGetNameOfClassMacro(HologramStackFilter);

protected:
  HologramStackFilter() = default;
  ~HologramStackFilter() override = default;

  /** The optics and the value to compute. */
  virtual om::StackEngine::Job
  DescribeJob() const = 0;

  void
  GenerateOutputInformation() override;

  void
  GenerateDataOn(om::Device & device) override;

private:
  om::StackEngine::Job m_Job;
  om::StackEngine      m_Engine;
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkHologramStackFilter.hxx"
#endif

#endif
