#ifndef itkSpeckleCorrelationRegistration_h
#define itkSpeckleCorrelationRegistration_h

#include "itkDisplacementFieldTransform.h"
#include "itkImageToImageFilter.h"
#include "omImageAccess.h"
#include "omSpeckleEngine.h"

// A setting that lives in the engine's job, and whose change ends a series.
#define omSpeckleSettingMacro(name, type, member)                                                                      \
  void Set##name(type value)                                                                                           \
  {                                                                                                                    \
    if (m_Job.settings.member != value)                                                                                \
    {                                                                                                                  \
      m_Job.settings.member = value;                                                                                   \
      this->EndSeries();                                                                                               \
    }                                                                                                                  \
  }                                                                                                                    \
  type Get##name() const                                                                                               \
  {                                                                                                                    \
    return m_Job.settings.member;                                                                                      \
  }                                                                                                                    \
  ITK_MACROEND_NOOP_STATEMENT

namespace itk
{
template <typename TImage>
using DisplacementImageFor = Image<Vector<float, TImage::ImageDimension>, TImage::ImageDimension>;

/** \class SpeckleCorrelationRegistration
 * \brief Measures the displacement between two speckled images or volumes: fixed(p) = moving(p + u(p)).
 *
 * Each point matches the subset around it by zero-normalised cross-correlation, first to a whole pixel and then by
 * inverse-compositional Gauss-Newton on a quintic B-spline. The outputs have a pixel for each point. Displacements are
 * physical, and NaN unless the status is Ok. docs/speckle.md has the method and its limits.
 *
 * \ingroup OpticalMetrology
 */
template <typename TFixedImage, typename TMovingImage = TFixedImage>
class ITK_TEMPLATE_EXPORT SpeckleCorrelationRegistration
  : public ImageToImageFilter<TFixedImage, DisplacementImageFor<TFixedImage>>
{
public:
  ITK_DISALLOW_COPY_AND_MOVE(SpeckleCorrelationRegistration);

  static constexpr unsigned int ImageDimension = TFixedImage::ImageDimension;
  static_assert(ImageDimension == 2 || ImageDimension == 3, "The images are 2D or 3D.");
  static_assert(ImageDimension == TMovingImage::ImageDimension, "The images have the same dimension.");

  using DisplacementImageType = DisplacementImageFor<TFixedImage>;
  using RealImageType = Image<float, ImageDimension>;
  using StatusImageType = Image<unsigned char, ImageDimension>;
  using MaskImageType = Image<unsigned char, ImageDimension>;
  using TransformType = DisplacementFieldTransform<double, ImageDimension>;
  using PointType = Point<double, ImageDimension>;
  using SearchEnum = SpeckleEnums::Search;
  using StatusEnum = SpeckleEnums::Status;

  using Self = SpeckleCorrelationRegistration;
  using Superclass = ImageToImageFilter<TFixedImage, DisplacementImageType>;
  using Pointer = SmartPointer<Self>;
  using ConstPointer = SmartPointer<const Self>;

  itkNewMacro(Self);
  itkOverrideGetNameOfClassMacro(SpeckleCorrelationRegistration);

  /** The reference, which is the primary input. */
  itkSetInputMacro(FixedImage, TFixedImage);
  itkGetInputMacro(FixedImage, TFixedImage);

  /** The deformed image, with the same size and geometry. */
  itkSetInputMacro(MovingImage, TMovingImage);
  itkGetInputMacro(MovingImage, TMovingImage);

  /** Nonzero on the specimen in the fixed image. A subset uses the pixels in it that are connected to its centre. */
  itkSetInputMacro(Mask, MaskImageType);
  itkGetInputMacro(Mask, MaskImageType);

  /** The subset's side in pixels: odd, and 33 by default. */
  omSpeckleSettingMacro(SubsetSize, unsigned int, subset);

  /** Points lie at the indices that are multiples of the step, wherever a subset fits. The default is 8. */
  omSpeckleSettingMacro(Step, unsigned int, step);

  /** Of the shape function: 1, the default, or for images 2. */
  omSpeckleSettingMacro(Order, unsigned int, order);

  /** Physical points to measure instead of the grid. The outputs are then one row, in this order. */
  void
  SetPoints(const std::vector<PointType> & points)
  {
    m_Points = points;
    this->EndSeries();
  }
  itkGetConstReferenceMacro(Points, std::vector<PointType>);

  /** The default, Auto, needs no seed and no radius. The others search for each point, without rotation. */
  omSpeckleSettingMacro(Search, SearchEnum, search);

  /** The largest shift to search along each axis, in pixels. 0, the default, is the whole image. */
  omSpeckleSettingMacro(SearchRadius, unsigned int, radius);

  /** On by default. Off stops at the whole-pixel peak, which Auto cannot. */
  omSpeckleSettingMacro(Subpixel, bool, subpixel);
  itkBooleanMacro(Subpixel);

  /** Below this a subpixel result is no match, whatever the other tests say. The default is 0.3. */
  omSpeckleSettingMacro(MinimumCorrelation, double, leastCorrelation);

  /** What the main whole-pixel peak reaches: 0.8 by default, and raised for subsets with few speckles. */
  omSpeckleSettingMacro(PeakThreshold, double, peakThreshold);

  /** Between the starts of the cross search's climbers, in pixels. The default is 8. */
  omSpeckleSettingMacro(ClimberSpacing, unsigned int, climberSpacing);

  /** Of the genetic search. The default is 100. */
  omSpeckleSettingMacro(PopulationSize, unsigned int, population);

  /** Of the genetic search, after the random first one. The default is 20. */
  omSpeckleSettingMacro(NumberOfGenerations, unsigned int, generations);

  /** Of the genetic search. The default is 0.8. */
  omSpeckleSettingMacro(CrossoverProbability, double, crossover);

  /** Of the genetic search. The default is 0.3. */
  omSpeckleSettingMacro(MutationProbability, double, mutation);

  /** How many of the fittest each generation keeps. The default is 2. */
  omSpeckleSettingMacro(EliteSize, unsigned int, elite);

  /** Of the genetic search's random numbers. */
  omSpeckleSettingMacro(Seed, unsigned int, seed);

  /** When on, each update is the next frame of a series: it keeps the fixed image's preparation and starts from the
   * last frame. Modifying the fixed image, the mask or a setting begins a new series. Off by default. */
  omSpeckleSettingMacro(Series, bool, series);
  itkBooleanMacro(Series);

  /** A series renews its reference when points fade below this correlation: 0.9 by default, and 0 for never. */
  omSpeckleSettingMacro(RenewalCorrelation, double, renewalCorrelation);

  void
  RestartSeries()
  {
    this->ResumeSeries({});
  }

  /** The series so far, as bytes from which another process on this kind of machine can go on. */
  std::string
  SaveSeries() const
  {
    return m_Engine.SaveSeries();
  }

  /** The next update that succeeds is the frame after those that were saved. The settings, fixed image and mask must be
   * the same. */
  void
  ResumeSeries(const std::string & saved)
  {
    m_Saved = saved;
    this->EndSeries();
  }

  /** The primary output. */
  DisplacementImageType *
  GetDisplacementImage()
  {
    return this->GetOutput();
  }

  /** NaN where nothing converged. */
  RealImageType *
  GetCorrelationImage()
  {
    return static_cast<RealImageType *>(this->ProcessObject::GetOutput(1));
  }

  /** The standard deviation that noise gives each component of the displacement. */
  RealImageType *
  GetUncertaintyImage()
  {
    return static_cast<RealImageType *>(this->ProcessObject::GetOutput(2));
  }

  /** Values of SpeckleEnums::Status; 0 is Ok. */
  StatusImageType *
  GetStatusImage()
  {
    return static_cast<StatusImageType *>(this->ProcessObject::GetOutput(3));
  }

  /** Updates, and returns the transform with which ResampleImageFilter takes the moving image onto the fixed one. It
   * covers the whole image: failed points and the border are filled in from the points that were measured. */
  TransformType *
  GetTransform();

  /** The whole-pixel correlations that the last update computed. */
  SizeValueType
  GetNumberOfEvaluations() const
  {
    return m_Summary.evaluations;
  }

  /** How often the series has renewed its reference. */
  unsigned int
  GetNumberOfRenewals() const
  {
    return m_Summary.renewals;
  }

protected:
  SpeckleCorrelationRegistration();
  ~SpeckleCorrelationRegistration() override = default;

  using Superclass::MakeOutput;
  DataObject::Pointer
  MakeOutput(ProcessObject::DataObjectPointerArraySizeType index) override;

  void
  VerifyInputInformation() const override;

  void
  GenerateOutputInformation() override;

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
  GenerateData() override
  {
    this->GenerateDataOn(om::Device::Get(om::Backend::Host));
  }

  void
  GenerateDataOn(om::Device & device);

  void
  PrintSelf(std::ostream & os, Indent indent) const override;

private:
  void
  EndSeries()
  {
    m_SeriesInputs = {};
    this->Modified();
  }

  void
  DescribeJob();

  om::SpeckleEngine::Job          m_Job;
  std::vector<PointType>          m_Points;
  std::array<ModifiedTimeType, 2> m_SeriesInputs{}; ///< of the fixed image and the mask
  std::string                     m_Saved;
  om::SpeckleEngine::Summary      m_Summary;
  typename TransformType::Pointer m_Transform;
  om::SpeckleEngine               m_Engine;
};
} // namespace itk

#undef omSpeckleSettingMacro

#ifndef ITK_MANUAL_INSTANTIATION
#  include "itkSpeckleCorrelationRegistration.hxx"
#endif

#endif
