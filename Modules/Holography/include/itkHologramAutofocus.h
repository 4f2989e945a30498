#ifndef itkHologramAutofocus_h
#define itkHologramAutofocus_h

#include "OpticalMetrologyExport.h"
#include "itkImage.h"

namespace itk
{
/** \class HologramAutofocus
 * \brief Finds the depth at which an extended object is sharpest, from a stack that it asks for a few planes at a time.
 *
 * Sharpness is the Tamura coefficient of the gradient (Zhang et al., doi:10.1364/OL.42.003824): in focus, few pixels
 * hold the edges.
 *
 * \ingroup OpticalMetrology
 */
class OpticalMetrology_EXPORT HologramAutofocus : public Object
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(HologramAutofocus);

  using Self = HologramAutofocus;
  using Superclass = Object;
  using Pointer = SmartPointer<Self>;
  using StackType = Image<float, 3>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(HologramAutofocus);

  /** Returns the depth, between the planes. Throws if the first or the last is the sharpest, or none stands out. */
  double
  FindDepth(StackType * stack);

  /** Of each plane of the last stack. */
  itkGetConstReferenceMacro(Sharpness, std::vector<double>);

protected:
  HologramAutofocus() = default;
  ~HologramAutofocus() override = default;

private:
  std::vector<double> m_Sharpness;
};
} // namespace itk

#endif
