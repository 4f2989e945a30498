#include "Support.h"
#include "itkCudaSpeckleCorrelationRegistration.h"
#include "itkGPUSpeckleCorrelationRegistration.h"
#include "itkImageRegionIteratorWithIndex.h"
#include "itkResampleImageFilter.h"
#include "itkStrainWindowImageFilter.h"

namespace test
{
namespace
{
using Picture = itk::Image<float, 2>;
using Registration = itk::SpeckleCorrelationRegistration<Picture>;
using Field = Registration::DisplacementImageType;
using Strain = itk::StrainWindowImageFilter<Field>;
using Place = itk::Point<double, 2>;

/** Random waves at the places that `from` gives for each pixel's index. */
template <typename TFrom>
Picture::Pointer
Speckle(const TFrom & from)
{
  auto picture = Picture::New();
  picture->SetRegions({ itk::MakeIndex(-13, 5), itk::MakeSize(150, 130) });
  picture->AllocateInitialized();
  std::mt19937                     random(1);
  std::normal_distribution<double> normal;
  for (int wave = 0; wave < 80; ++wave)
  {
    const std::array terms{ 0.5 * normal(random), 0.5 * normal(random), 9 * normal(random) };
    for (itk::ImageRegionIteratorWithIndex<Picture> pixel(picture, picture->GetBufferedRegion()); !pixel.IsAtEnd();
         ++pixel)
    {
      const Place place = from(pixel.GetIndex()[0], pixel.GetIndex()[1]);
      pixel.Value() += std::sin(terms[0] * place[0] + terms[1] * place[1] + terms[2]);
    }
  }
  return picture;
}

template <typename TBackend>
class SpeckleTest : public OnBackend<TBackend>
{
protected:
  SpeckleTest()
  {
    filter->SetFixedImage(fixed);
    filter->SetMovingImage(moving);
  }

  float
  FirstShift() const
  {
    filter->Update();
    return filter->GetOutput()->GetPixel({})[0];
  }

  using Filter = FilterFor<TBackend,
                           itk::CudaSpeckleCorrelationRegistration<Picture>,
                           itk::GPUSpeckleCorrelationRegistration<Picture>>;
  const typename Filter::Pointer filter = Filter::New();
  const Picture::Pointer         fixed =
    Speckle([](double x, double y) { return itk::MakePoint(1.02 * x + 1.5, y + 0.03 * x - 2); });
  const Picture::Pointer moving = Speckle([](double x, double y) { return itk::MakePoint(x, y); });
};
TYPED_TEST_SUITE(SpeckleTest, AllBackends);

TYPED_TEST(SpeckleTest, TransformResamplesMovingOntoFixedInAnyGeometry)
{
  Picture::DirectionType direction; // turned and flipped
  direction(0, 0) = 0.6;
  direction(0, 1) = direction(1, 0) = 0.8;
  direction(1, 1) = -0.6;
  const auto mask = Registration::MaskImageType::New();
  mask->SetRegions(this->fixed->GetBufferedRegion());
  mask->Allocate();
  mask->FillBuffer(1);
  mask->SetPixel({ 64, 64 }, 0);
  for (itk::ImageBase<2> * image : std::array<itk::ImageBase<2> *, 3>{ this->fixed, this->moving, mask })
  {
    image->SetSpacing(itk::MakeVector(0.02, 0.03));
    image->SetOrigin(itk::MakePoint(-4.0, 7.0));
    image->SetDirection(direction);
  }
  this->filter->SetMask(mask);

  const auto * transform = this->filter->GetTransform();
  const auto   statuses = PixelsOf(this->filter->GetStatusImage());
  EXPECT_EQ(std::ranges::count(statuses, 0) + 1, statuses.size());
  for (const auto & [x, y] : { std::pair{ 64, 64 }, { -13, 5 }, { 136, 134 }, { 30, 99 } })
  {
    const auto expected = this->fixed->template TransformContinuousIndexToPhysicalPoint<double>(
      itk::ContinuousIndex<double, 2>(itk::MakePoint(1.02 * x + 1.5, y + 0.03 * x - 2).data()));
    const auto point = this->fixed->template TransformIndexToPhysicalPoint<double>(itk::MakeIndex(x, y));
    EXPECT_LT(transform->TransformPoint(point).EuclideanDistanceTo(expected), 0.02 * 0.02) << x << ' ' << y;
  }

  const auto resample = itk::ResampleImageFilter<Picture, Picture>::New();
  resample->SetInput(this->moving);
  resample->SetTransform(transform);
  resample->SetOutputParametersFromImage(this->fixed);
  resample->Update();
  for (int x = -10; x < 130; ++x)
  {
    EXPECT_NEAR(resample->GetOutput()->GetPixel({ x, 64 }), this->fixed->GetPixel({ x, 64 }), 1.5); // of about 6
  }
}

TYPED_TEST(SpeckleTest, SeesPixelsWrittenBetweenRunsAndRestartsASeries)
{
  for (const bool series : { false, true })
  {
    this->filter->SetSeries(series);
    this->filter->SetMovingImage(this->moving);
    const float before = this->FirstShift();
    const auto  original = PixelsOf(this->fixed.GetPointer());
    std::copy_n(this->moving->GetBufferPointer(), original.size(), this->fixed->GetBufferPointer());
    series ? this->fixed->Modified() : this->moving->Modified();
    EXPECT_NEAR(this->FirstShift(), 0, 1e-3);
    EXPECT_NEAR(before, 1.66, 0.01);
    std::ranges::copy(original, this->fixed->GetBufferPointer());
    this->fixed->Modified();
  }
}

TYPED_TEST(SpeckleTest, AbortsAndRunsAgain)
{
  const auto tag = this->filter->AddObserver(itk::ProgressEvent(),
                                             [&](const itk::EventObject &) { this->filter->AbortGenerateDataOn(); });
  EXPECT_THROW(this->filter->Update(), itk::ProcessAborted);
  this->filter->RemoveObserver(tag);
  EXPECT_NEAR(this->FirstShift(), 1.66, 0.01);
  this->filter->SetStep(3);
  this->filter->Update();
  EXPECT_EQ(this->filter->GetStatusImage()->GetBufferedRegion().GetSize(), itk::MakeSize(40, 33));
}

TYPED_TEST(SpeckleTest, SplitsAJobOfSecondsIntoShortLaunches)
{
  const auto image = RandomImage<Picture>({ 1500, 1500 }, 0, 255, 1);
  this->filter->SetFixedImage(image);
  this->filter->SetMovingImage(image);
  this->filter->SetSubsetSize(101);
  this->filter->SetStep(1);
  float done = 0;
  this->filter->AddObserver(itk::ProgressEvent(),
                            [&](const itk::EventObject &)
                            {
                              done = done > 0.001f ? done : this->filter->GetProgress();
                              this->filter->SetAbortGenerateData(done > 0.001f);
                            });
  EXPECT_THROW(this->filter->Update(), itk::ProcessAborted);
  EXPECT_LT(done, 0.05f);
}

TYPED_TEST(SpeckleTest, WorksAgainAfterRunningOutOfMemory)
{
  this->filter->SetStep(4);
  ExpectRecoveryFromEachShortage<TypeParam>(this->filter, [&] { EXPECT_NEAR(this->FirstShift(), 1.58, 0.01); });
}

TYPED_TEST(SpeckleTest, ErrorsNameTheirCause)
{
  this->moving->SetSpacing(2);
  EXPECT_TRUE(FailsWith(this->filter, "differ in geometry. Their spacings"));
  this->moving->SetSpacing(1);
  this->filter->SetSubsetSize(131);
  EXPECT_TRUE(FailsWith(this->filter, "larger than the image"));
  this->filter->SetSubsetSize(33);
  this->filter->SubpixelOff();
  EXPECT_TRUE(FailsWith(this->filter, "choose another search"));
  this->filter->SubpixelOn();
  this->moving->FillBuffer(3);
  EXPECT_THROW(this->filter->GetTransform(), itk::ExceptionObject);
}

TEST(SpeckleFactory, GivesTheSubclass)
{
  if (!itk::om::Device::IsAvailable(itk::om::Backend::OpenCL))
  {
    GTEST_SKIP() << "no such device";
  }
  const auto factory = itk::GPUSpeckleCorrelationRegistrationFactory::New();
  itk::ObjectFactoryBase::RegisterFactory(factory);
  EXPECT_STREQ(Registration::New()->GetNameOfClass(), "GPUSpeckleCorrelationRegistration");
  itk::ObjectFactoryBase::UnRegisterFactory(factory);
}

/** The field u = (F - I) p on an oblique grid. */
Field::Pointer
LinearField(const itk::Matrix<double, 2, 2> & deformation)
{
  auto field = Field::New();
  field->SetRegions(itk::MakeSize(9, 7));
  field->SetSpacing(itk::MakeVector(0.02, 0.05));
  Field::DirectionType direction;
  direction(0, 1) = direction(1, 0) = 1;
  field->SetDirection(direction);
  field->Allocate();
  for (itk::ImageRegionIteratorWithIndex<Field> point(field, field->GetBufferedRegion()); !point.IsAtEnd(); ++point)
  {
    const Place place = field->TransformIndexToPhysicalPoint<double>(point.GetIndex());
    point.Set(deformation * place - place);
  }
  return field;
}

TEST(StrainWindow, IsThatOfTheStretchAloneAndComesFromValidPoints)
{
  itk::Matrix<double, 2, 2> deformation; // 10% along x, then turned by 30 degrees
  deformation(0, 0) = 1.1 * std::sqrt(0.75);
  deformation(1, 0) = 1.1 * 0.5;
  deformation(0, 1) = -0.5;
  deformation(1, 1) = std::sqrt(0.75);
  const auto field = LinearField(deformation);
  const auto status = Strain::StatusImageType::New();
  status->CopyInformation(field);
  status->SetRegions(field->GetBufferedRegion());
  status->AllocateInitialized();
  field->GetPixel({ 4, 3 }).Fill(NAN);
  field->GetPixel({ 5, 3 }).Fill(99);
  status->SetPixel({ 5, 3 }, 4);

  const auto strain = Strain::New();
  strain->SetInput(field);
  strain->SetStatusImage(status);
  using Measure = Strain::MeasureEnum;
  for (const auto & [measure, expected] : { std::pair{ Measure::GreenLagrange, 0.105 },
                                            { Measure::Engineering, 0.1 },
                                            { Measure::Hencky, std::log(1.1) } })
  {
    strain->SetMeasure(measure);
    strain->Update();
    for (const auto & index : { itk::MakeIndex(0, 0), itk::MakeIndex(4, 4), itk::MakeIndex(8, 3) })
    {
      const auto tensor = strain->GetOutput()->GetPixel(index);
      EXPECT_NEAR(tensor(0, 0), expected, 1e-6);
      EXPECT_NEAR(std::hypot(tensor(1, 1), tensor(0, 1)), 0, 1e-6);
      EXPECT_NEAR(strain->GetPrincipalImage()->GetPixel(index)[0], expected, 1e-6);
    }
    EXPECT_TRUE(std::isnan(strain->GetOutput()->GetPixel({ 4, 3 })[0]) &&
                std::isnan(strain->GetOutput()->GetPixel({ 5, 3 })[0]));
  }
  EXPECT_DOUBLE_EQ(strain->GetGaugeLength(33.0 / 8, 1), 65.0 / 8 * 0.05);

  // Points on one line fix no plane.
  status->FillBuffer(1);
  for (int i = 0; i < 7; ++i)
  {
    status->SetPixel({ i, i }, 0);
  }
  status->Modified();
  strain->Update();
  EXPECT_TRUE(std::isnan(strain->GetOutput()->GetPixel({ 3, 3 })[0]));
}
} // namespace
} // namespace test
