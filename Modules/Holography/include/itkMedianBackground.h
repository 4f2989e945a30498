#ifndef itkMedianBackground_h
#define itkMedianBackground_h

#include "OpticalMetrologyExport.h"
#include "itkImage.h"

#include <deque>

namespace itk
{
/** \class MedianBackground
 * \brief The median of the last frames of a series at each pixel: the view without the particles that move.
 * \ingroup OpticalMetrology
 */
class OpticalMetrology_EXPORT MedianBackground : public Object
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(MedianBackground);

  using Self = MedianBackground;
  using Superclass = Object;
  using Pointer = SmartPointer<Self>;
  using ImageType = Image<float, 2>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(MedianBackground);

  /** How many frames it keeps: from 3 to 255, and 31 by default. */
  itkSetMacro(WindowSize, unsigned int);
  itkGetConstMacro(WindowSize, unsigned int);

  /** Copies an image of any supported pixel type, whose pixels are up to date, and drops the oldest if need be. */
  void
  AddFrame(const ImageBase<2> * frame);

  /** It needs three frames. The image is new after each AddFrame(), and has the last frame's geometry. */
  ImageType *
  GetBackground();

protected:
  MedianBackground() = default;
  ~MedianBackground() override = default;

private:
  unsigned int                   m_WindowSize{ 31 };
  std::deque<ImageType::Pointer> m_Frames;
  ImageType::Pointer             m_Background;
};
} // namespace itk

#endif
