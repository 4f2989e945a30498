#ifndef itkStrainWindowImageFilter_h
#define itkStrainWindowImageFilter_h

#include "itkImageToImageFilter.h"
#include "itkSpeckleEnums.h"
#include "itkSymmetricSecondRankTensor.h"
#include "omImageAccess.h"

namespace itk
{
template <typename TImage>
using StrainImageFor = Image<SymmetricSecondRankTensor<float, TImage::ImageDimension>, TImage::ImageDimension>;

/** \class StrainWindowImageFilter
 * \brief Strain from a displacement field, by fitting a plane to the valid points in a window around each.
 *
 * A point is valid if its displacement is finite and its status, if statuses are given, is 0. Strain is NaN at other
 * points, and where the valid ones in the window lie on a line or are fewer than 4 (8 in a volume). Tensors are in
 * physical axes.
 *
 * \ingroup OpticalMetrology
 */
template <typename TDisplacementImage>
class ITK_TEMPLATE_EXPORT StrainWindowImageFilter
  : public ImageToImageFilter<TDisplacementImage, StrainImageFor<TDisplacementImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(StrainWindowImageFilter);

  static constexpr unsigned int ImageDimension = TDisplacementImage::ImageDimension;
  using StrainImageType = StrainImageFor<TDisplacementImage>;
  using PrincipalImageType = Image<Vector<float, ImageDimension>, ImageDimension>;
  using StatusImageType = Image<unsigned char, ImageDimension>;
  using MeasureEnum = SpeckleEnums::Strain;
  static_assert((ImageDimension == 2 || ImageDimension == 3) &&
                  std::is_base_of_v<PrincipalImageType, TDisplacementImage>,
                "The displacements are a 2D or 3D image of vectors of float.");

  using Self = StrainWindowImageFilter;
  using Superclass = ImageToImageFilter<TDisplacementImage, StrainImageType>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(StrainWindowImageFilter);

  /** Optional: points where it is not 0 are left out. */
  itkSetInputMacro(StatusImage, StatusImageType);
  itkGetInputMacro(StatusImage, StatusImageType);

  /** The window's side in points: odd, and 5 by default. */
  itkSetMacro(WindowSize, unsigned int);
  itkGetConstMacro(WindowSize, unsigned int);

  /** The default is GreenLagrange. */
  itkSetEnumMacro(Measure, MeasureEnum);
  itkGetEnumMacro(Measure, MeasureEnum);

  /** The physical length that a strain averages over along an axis: the window, plus the subset that measured each
   * point. Give that as the subset size over the step. */
  double
  GetGaugeLength(double subsetInSteps, unsigned int axis = 0) const;

  /** The principal strains, the greatest first. */
  PrincipalImageType *
  GetPrincipalImage()
  {
    return static_cast<PrincipalImageType *>(this->ProcessObject::GetOutput(1));
  }

protected:
  StrainWindowImageFilter();
  ~StrainWindowImageFilter() override = default;

  using Superclass::MakeOutput;
  DataObject::Pointer
  MakeOutput(ProcessObject::DataObjectPointerArraySizeType index) override
  {
    return index == 0 ? Superclass::MakeOutput(index) : DataObject::Pointer(PrincipalImageType::New());
  }

  void
  VerifyPreconditions() const override;

  void
  VerifyInputInformation() const override;

  void
  GenerateInputRequestedRegion() override
  {
    om::RequestWholeInputs(*this);
  }

  void
  EnlargeOutputRequestedRegion(DataObject * output) override
  {
    output->SetRequestedRegionToLargestPossibleRegion();
  }

  void
  GenerateData() override;

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  unsigned int m_WindowSize{ 5 };
  MeasureEnum  m_Measure{ MeasureEnum::GreenLagrange };
};
} // namespace itk

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkStrainWindowImageFilter.hxx"
#endif

#endif
