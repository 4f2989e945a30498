#include "SpeckleJob.h"

#include "DeviceChoice.h"
#include "ImageFiles.h"
#include "PointList.h"
#include "UsageError.h"
#include "itkCudaSpeckleCorrelationRegistration.h"
#include "itkGPUSpeckleCorrelationRegistration.h"
#include "itkImageBufferRange.h"
#include "itkIndexRange.h"
#include "itkNoiseFloor.h"
#include "itkStrainWindowImageFilter.h"

#include <iomanip>

namespace itk::om
{
namespace
{
template <typename TScalar, typename TImage>
std::vector<TScalar>
ValuesOf(const TImage * image)
{
  const auto * pixels = image->GetBufferPointer();
  return { reinterpret_cast<const TScalar *>(pixels),
           reinterpret_cast<const TScalar *>(pixels + image->GetBufferedRegion().GetNumberOfPixels()) };
}

const char *
UnitOf(const Raster & image)
{
  static const std::map<std::string, const char *> units{ { "", "mm" },       { "mm", "mm" },      { "nm", "nm" },
                                                          { "um", "um" },     { "\u00b5m", "um" }, { "\u03bcm", "um" },
                                                          { "micron", "um" }, { "microns", "um" }, { "cm", "cm" },
                                                          { "m", "m" } };
  const auto                                       known = units.find(image.unit);
  if (known == units.end())
  {
    Fail("The reference's spacing is in \"", image.unit, "\", which is no known unit. Give --pixel-size.");
  }
  return known->second;
}

template <unsigned int VDimension>
class JobIn final : public SpeckleJob
{
public:
  JobIn(const CorrelationSettings & settings, const Raster & reference, Backend backend, ProgressBar & bar)
    : m_Reference(reference)
    , m_Filter(NewFilter<CudaSpeckleCorrelationRegistration<Picture>, GPUSpeckleCorrelationRegistration<Picture>>(
        backend,
        ChooseDevices(backend, settings.devices)))
  {
    if (settings.pitch[0] > 0 && VDimension == 3 && settings.pitch[0] != settings.pitch[1])
    {
      throw UsageError("--pixel-size takes one length for volumes.");
    }
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      m_Spacing[axis] = settings.pitch[0] > 0 ? settings.pitch[axis % 2] : reference.spacing[axis];
      m_Unit = settings.pitch[0] > 0 ? "mm" : m_Spacing[axis] != 1 ? UnitOf(reference) : m_Unit;
    }
    m_Filter->SetFixedImage(this->ToImage<float>(reference));
    if (!settings.mask.empty())
    {
      // It may come from a format that holds no geometry.
      const Raster mask = ReadMask(settings.mask, reference);
      m_Filter->SetMask(
        this->ToImage<unsigned char>(mask.HasGeometryOf({}) ? mask : this->Matching(mask, settings.mask)));
    }
    if (!settings.points.empty())
    {
      std::vector<typename Filter::PointType> points;
      for (const auto & point : ReadPointList(settings.points, VDimension))
      {
        points.emplace_back(point.data());
      }
      m_Filter->SetPoints(points);
    }
    const SpeckleSettings & correlation = settings.correlation;
    m_Filter->SetSubsetSize(correlation.subset);
    m_Filter->SetStep(correlation.step);
    m_Filter->SetOrder(correlation.order);
    m_Filter->SetSearch(correlation.search);
    m_Filter->SetSearchRadius(correlation.radius);
    m_Filter->SetSeed(correlation.seed);
    m_Filter->SetMinimumCorrelation(correlation.leastCorrelation);
    m_Filter->SetRenewalCorrelation(correlation.renewalCorrelation);
    m_Filter->SetSeries(correlation.series);
    if (correlation.series && backend != Backend::Host)
    {
      // The other cores read and write. Threads that share one would wait for each other at every barrier.
      m_Filter->SetNumberOfWorkUnits(std::max(omp_get_max_threads() * 3 / 8, 1));
      m_Strain->SetNumberOfWorkUnits(m_Filter->GetNumberOfWorkUnits());
    }
    m_Strain->SetInput(m_Filter->GetDisplacementImage());
    m_Strain->SetWindowSize(settings.strainWindow);
    m_Strain->SetMeasure(settings.strain);
    m_Filter->SetMovingImage(m_Filter->GetFixedImage());
    m_Strain->UpdateOutputInformation(); // a resumed series may measure no more frames
    bar.Watch(*m_Filter);
  }

  Raster
  Read(const FrameFile & frame) const override
  {
    return Luminance(this->Matching(frame.Read(), frame.Name()), PixelType::Float);
  }

  SpeckleFrame
  Measure(const Raster & frame) override
  {
    m_Filter->SetMovingImage(this->ToImage<float>(frame));
    m_Strain->Update();
    const auto * field = m_Filter->GetDisplacementImage();
    SpeckleFrame result{ VDimension,
                         m_Unit,
                         { 1, 1, 1 },
                         {},
                         ValuesOf<float>(field),
                         ValuesOf<float>(m_Filter->GetCorrelationImage()),
                         ValuesOf<float>(m_Filter->GetUncertaintyImage()),
                         ValuesOf<unsigned char>(m_Filter->GetStatusImage()),
                         ValuesOf<float>(m_Strain->GetOutput()),
                         ValuesOf<float>(m_Strain->GetPrincipalImage()) };
    std::copy_n(field->GetBufferedRegion().GetSize().begin(), VDimension, result.grid.begin());
    result.positions.reserve(result.displacements.size());
    for (const auto & index : ImageRegionIndexRange<VDimension>(field->GetBufferedRegion()))
    {
      const auto point = m_Filter->GetPoints().empty() ? field->template TransformIndexToPhysicalPoint<double>(index)
                                                       : m_Filter->GetPoints()[index[0]];
      std::ranges::copy(point, std::back_inserter(result.positions));
    }
    return result;
  }

  std::string
  SaveSeries() const override
  {
    return m_Filter->SaveSeries();
  }

  void
  ResumeSeries(const std::string & saved) override
  {
    m_Filter->ResumeSeries(saved);
  }

  std::array<double, 3>
  Spacing() const override
  {
    return { m_Spacing[0], m_Spacing[1], m_Spacing[VDimension - 1] };
  }

  unsigned int
  CountRenewals() const override
  {
    return m_Filter->GetNumberOfRenewals();
  }

  double
  GaugeLength() const override
  {
    return m_Filter->GetPoints().empty()
             ? m_Strain->GetGaugeLength(double(m_Filter->GetSubsetSize()) / m_Filter->GetStep())
             : NAN;
  }

  std::string
  DescribeNoiseFloor() const override
  {
    std::ostringstream text;
    const auto         show = [&](const std::string & name, const NoiseFloor & floor, double scale, const char * unit)
    {
      text << std::setprecision(3) << "Noise floor of " << name << ": " << floor.StandardDeviation * scale << ' '
           << unit << ", bias " << floor.Bias * scale << ".\n";
    };
    const auto displacement = MeasureNoiseFloor(m_Filter->GetDisplacementImage());
    const auto strain = MeasureNoiseFloor(m_Strain->GetOutput());
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      show({ "uvw"[axis] }, displacement[axis], 1, m_Unit);
    }
    for (unsigned int row = 0, component = 0; row < VDimension; ++row)
    {
      for (unsigned int column = row; column < VDimension; ++column)
      {
        show({ 'e', "xyz"[row], "xyz"[column] }, strain[component++], 1e6, "microstrain");
      }
    }
    return text.str();
  }

  void
  WriteField(const OutputFile & file, bool transform) override
  {
    WriteRaster(transform ? this->Placed(*m_Filter->GetTransform()->GetDisplacementField(), 3)
                          : this->Placed(*m_Filter->GetDisplacementImage(), m_Reference.storedDimension),
                file);
  }

private:
  using Picture = Image<float, VDimension>;
  using Filter = SpeckleCorrelationRegistration<Picture>;
  using StrainFilter = StrainWindowImageFilter<typename Filter::DisplacementImageType>;

  /** Throws unless the image has the reference's geometry. */
  Raster
  Matching(Raster image, const std::string & path) const
  {
    if (image.size != m_Reference.size)
    {
      Fail(
        path, " differs in geometry from the reference: their sizes are ", image.size, " and ", m_Reference.size, ".");
    }
    if (!image.HasGeometryOf(m_Reference))
    {
      Fail(path, " differs in geometry from the reference: in its spacing, origin or direction.");
    }
    return image;
  }

  template <typename TPixel>
  typename Image<TPixel, VDimension>::Pointer
  ToImage(const Raster & raster) const
  {
    auto image = AsImage<TPixel, VDimension>(raster);
    image->SetSpacing(m_Spacing);
    return image;
  }

  /** A field along the image's axes, in the reference's physical space. */
  template <typename TField>
  Raster
  Placed(const TField & displacements, unsigned int dimension) const
  {
    Raster grid = m_Reference;
    grid.storedDimension = dimension;
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      grid.size[axis] = displacements.GetBufferedRegion().GetSize(axis);
      grid.spacing[axis] = displacements.GetSpacing()[axis];
      for (unsigned int i = 0; i < 3; ++i)
      {
        grid.origin[i] += grid.axes[axis][i] * displacements.GetOrigin()[axis];
      }
    }
    Raster field = grid.Like(PixelType::Float, dimension);
    field.isField = true;
    auto * value = field.values.As<float>();
    for (const auto & displacement : ImageBufferRange(displacements))
    {
      for (unsigned int i = 0; i < dimension; ++i, ++value)
      {
        *value = 0;
        for (unsigned int axis = 0; axis < VDimension; ++axis)
        {
          *value += grid.axes[axis][i] * displacement[axis];
        }
      }
    }
    return field;
  }

  const Raster &                 m_Reference;
  typename Picture::SpacingType  m_Spacing;
  const char *                   m_Unit = "px";
  typename Filter::Pointer       m_Filter;
  typename StrainFilter::Pointer m_Strain = StrainFilter::New();
};
} // namespace

std::unique_ptr<SpeckleJob>
SpeckleJob::Create(const CorrelationSettings & settings, const Raster & reference, Backend backend, ProgressBar & bar)
{
  if (reference.Dimension() == 3)
  {
    return std::make_unique<JobIn<3>>(settings, reference, backend, bar);
  }
  return std::make_unique<JobIn<2>>(settings, reference, backend, bar);
}
} // namespace itk::om
