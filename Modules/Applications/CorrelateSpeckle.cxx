#include "CommandLine.h"
#include "DeviceChoice.h"
#include "ImageFiles.h"
#include "ProgressBar.h"
#include "Table.h"
#include "itkCudaSpeckleCorrelationRegistration.h"
#include "itkGPUSpeckleCorrelationRegistration.h"
#include "itkImageBufferRange.h"
#include "itkNoiseFloor.h"
#include "itkStrainWindowImageFilter.h"

#include <iomanip>
#include <numeric>

namespace itk::om
{
namespace
{
using Search = SpeckleEnums::Search;
using Status = SpeckleEnums::Status;
using Strain = SpeckleEnums::Strain;
constexpr size_t statusCount = size_t(Status::Uncertain) + 1;

struct Settings
{
  std::string              reference;
  std::vector<std::string> frames;
  std::string              mask;
  std::array<double, 2>    pitch{};
  SpeckleSettings          correlation;
  unsigned int             strainWindow = 5;
  Strain                   strain = Strain::GreenLagrange;
  bool                     noiseFloor = false;
  std::string              table;
  std::string              field;
};

template <typename T>
std::string
ToText(const T & value)
{
  std::ostringstream text;
  text << value;
  return text.str();
}

/** The filters see the images along their own axes, as the table has them. */
template <unsigned int VDimension>
class Correlation
{
public:
  Correlation(const Settings & settings, const Raster & reference, Backend backend)
    : m_Settings(settings)
    , m_Reference(reference)
    , m_Filter(
        NewFilter<CudaSpeckleCorrelationRegistration<Picture>, GPUSpeckleCorrelationRegistration<Picture>>(backend))
  {
    if (settings.pitch[0] > 0 && VDimension == 3 && settings.pitch[0] != settings.pitch[1])
    {
      throw UsageError("--pixel-size takes one length for volumes.");
    }
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      m_Spacing[axis] = settings.pitch[0] > 0 ? settings.pitch[axis % 2] : reference.spacing[axis];
      m_Unit = settings.pitch[0] > 0 || m_Spacing[axis] != 1 ? "mm" : m_Unit;
    }
    m_Filter->SetFixedImage(this->ToImage<float>(Luminance(reference, PixelType::Float)));
    if (!settings.mask.empty())
    {
      // It may come from a format that holds no geometry.
      const Raster mask = ReadMask(settings.mask, reference);
      m_Filter->SetMask(
        this->ToImage<unsigned char>(mask.HasGeometryOf({}) ? mask : this->Matching(mask, settings.mask)));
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
    m_Filter->SetSeries(settings.frames.size() > 1);
    m_Strain->SetInput(m_Filter->GetDisplacementImage());
    m_Strain->SetWindowSize(settings.strainWindow);
    m_Strain->SetMeasure(settings.strain);
  }

  /** `table` and `field` may be null. Returns the summary. */
  std::string
  Run(std::ostream * table, const OutputFile * field)
  {
    ProgressBar bar(m_Settings.frames.size());
    bar.Watch(*m_Filter);
    for (size_t frame = 0; frame < m_Settings.frames.size(); ++frame)
    {
      const std::string & path = m_Settings.frames[frame];
      m_Filter->SetMovingImage(
        this->ToImage<float>(Luminance(this->Matching(ReadRaster(path), path), PixelType::Float)));
      m_Strain->Update();
      for (const unsigned char status : ImageBufferRange(*m_Filter->GetStatusImage()))
      {
        ++m_Counts.at(status);
      }
      if (table)
      {
        this->WriteTable(*table, frame);
      }
    }
    if (field)
    {
      this->WriteField(*field);
    }
    return this->Summarize();
  }

private:
  using Picture = Image<float, VDimension>;
  using Filter = SpeckleCorrelationRegistration<Picture>;
  using StrainFilter = StrainWindowImageFilter<typename Filter::DisplacementImageType>;

  /** The tensor's components in the order of their columns. */
  static std::vector<std::array<unsigned int, 2>>
  StrainColumns()
  {
    if (VDimension == 2)
    {
      return { { 0, 0 }, { 1, 1 }, { 0, 1 } };
    }
    return { { 0, 0 }, { 1, 1 }, { 0, 1 }, { 2, 2 }, { 0, 2 }, { 1, 2 } };
  }

  static std::string
  NameOf(const std::array<unsigned int, 2> & component)
  {
    return { 'e', "xyz"[component[0]], "xyz"[component[1]] };
  }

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

  void
  WriteTable(std::ostream & out, size_t frame) const
  {
    const auto components = StrainColumns();
    if (frame == 0)
    {
      out << (VDimension == 2 ? "frame,x,y,u,v,zncc,sigma,status" : "frame,x,y,z,u,v,w,zncc,sigma,status");
      for (const auto & component : components)
      {
        out << ',' << NameOf(component);
      }
      out << (VDimension == 2 ? ",e1,e2,unit\n" : ",e1,e2,e3,unit\n");
    }
    std::array<std::string, statusCount> statuses;
    for (size_t status = 0; status < statusCount; ++status)
    {
      statuses[status] = ToText(Status(status));
    }
    const std::string number = std::to_string(frame);
    const auto &      displacements = *m_Filter->GetDisplacementImage();
    const auto *      correlations = m_Filter->GetCorrelationImage()->GetBufferPointer();
    const auto *      uncertainties = m_Filter->GetUncertaintyImage()->GetBufferPointer();
    const auto *      outcomes = m_Filter->GetStatusImage()->GetBufferPointer();
    const auto *      strains = m_Strain->GetOutput()->GetBufferPointer();
    const auto *      principal = m_Strain->GetPrincipalImage()->GetBufferPointer();
    WriteRows(out,
              displacements.GetBufferedRegion().GetNumberOfPixels(),
              [&](size_t point, Rows & rows)
              {
                const auto addEach = [&](const auto & values, int digits)
                {
                  for (const double value : values)
                  {
                    rows.Add(value, digits);
                  }
                };
                rows.Add(number);
                addEach(displacements.template TransformIndexToPhysicalPoint<double>(displacements.ComputeIndex(point)),
                        9);
                addEach(displacements.GetBufferPointer()[point], 7);
                rows.Add(correlations[point], 6);
                rows.Add(uncertainties[point], 3);
                rows.Add(statuses[outcomes[point]]);
                for (const auto & [row, column] : components)
                {
                  rows.Add(strains[point](row, column), 6);
                }
                addEach(principal[point], 6);
                rows.Add(m_Unit);
              });
  }

  /** In the reference's physical space. */
  void
  WriteField(const OutputFile & file) const
  {
    const auto & displacements = *m_Filter->GetDisplacementImage();
    Raster       grid = m_Reference;
    for (unsigned int axis = 0; axis < VDimension; ++axis)
    {
      grid.size[axis] = displacements.GetBufferedRegion().GetSize(axis);
      grid.spacing[axis] = displacements.GetSpacing()[axis];
      for (unsigned int i = 0; i < 3; ++i)
      {
        grid.origin[i] += grid.axes[axis][i] * displacements.GetOrigin()[axis];
      }
    }
    Raster field = grid.Like(PixelType::Float, grid.storedDimension);
    field.isField = true;
    float * value = field.values.As<float>();
    for (const auto & displacement : ImageBufferRange(displacements))
    {
      for (unsigned int i = 0; i < field.channels; ++i, ++value)
      {
        *value = 0;
        for (unsigned int axis = 0; axis < VDimension; ++axis)
        {
          *value += grid.axes[axis][i] * displacement[axis];
        }
      }
    }
    WriteRaster(field, file);
  }

  std::string
  Summarize() const
  {
    std::ostringstream text;
    text << std::accumulate(m_Counts.begin(), m_Counts.end(), size_t{}) << " points";
    for (size_t status = 0; status < statusCount; ++status)
    {
      if (status == 0 || m_Counts[status] > 0)
      {
        text << ", " << m_Counts[status] << ' ' << Status(status);
      }
    }
    text << ". Gauge length: " << m_Strain->GetGaugeLength(double(m_Filter->GetSubsetSize()) / m_Filter->GetStep())
         << ' ' << m_Unit << ".\n";
    if (m_Filter->GetNumberOfRenewals() > 0)
    {
      text << "Renewals of the reference: " << m_Filter->GetNumberOfRenewals() << ".\n";
    }
    if (m_Settings.noiseFloor)
    {
      const auto show = [&](const std::string & name, const NoiseFloor & floor, double scale, const char * unit)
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
          show(NameOf({ row, column }), strain[component++], 1e6, "microstrain");
        }
      }
    }
    return text.str();
  }

  const Settings &                m_Settings;
  const Raster &                  m_Reference;
  typename Picture::SpacingType   m_Spacing;
  const char *                    m_Unit = "px";
  typename Filter::Pointer        m_Filter;
  typename StrainFilter::Pointer  m_Strain = StrainFilter::New();
  std::array<size_t, statusCount> m_Counts{};
};

double
EstimateSecondsOnCpu(const Settings & settings, const Raster & reference)
{
  const SpeckleSettings & correlation = settings.correlation;
  const double            dimension = reference.Dimension();
  const double            pixels = reference.CountPixels();
  const double            window =
    correlation.radius > 0 ? std::min(pixels, std::pow(2.0 * correlation.radius, dimension)) : pixels;
  const double secondsPerSample =
    (dimension == 3 ? 4e-8 : 1e-8 * correlation.order) + (correlation.search == Search::Auto ? 0 : 3e-11 * window);
  return secondsPerSample * pixels * std::pow(double(correlation.subset) / std::max(correlation.step, 1u), dimension) *
         double(settings.frames.size()) / omp_get_max_threads();
}

void
Correlate(const Settings & settings, std::optional<Backend> choice)
{
  if (settings.frames.size() > 1 && (settings.noiseFloor || !settings.field.empty()))
  {
    throw UsageError("--field and --noise-floor take a single deformed image.");
  }
  std::vector<std::string> inputs = settings.frames;
  inputs.insert(inputs.end(), { settings.reference, settings.mask });
  VerifyDistinct(inputs, { settings.table, settings.field });
  auto table = OutputIfNamed(settings.table);
  auto field = OutputIfNamed(settings.field);
  if (field)
  {
    RequireReals(settings.field);
  }

  const Raster      reference = ReadRaster(settings.reference);
  const Backend     backend = ChooseBackend(choice, EstimateSecondsOnCpu(settings, reference));
  std::ostream *    rows = table ? &table->Text() : field || settings.noiseFloor ? nullptr : &std::cout;
  const auto        run = [&](auto && correlation) { return correlation.Run(rows, field ? &*field : nullptr); };
  const std::string summary = reference.Dimension() == 3 ? run(Correlation<3>(settings, reference, backend))
                                                         : run(Correlation<2>(settings, reference, backend));
  for (auto * file : { &table, &field })
  {
    if (*file)
    {
      (*file)->Commit();
    }
  }
  (settings.noiseFloor ? std::cout : std::cerr) << summary;
  if (!std::cout.flush())
  {
    Fail("Cannot write to standard output.");
  }
}
} // namespace
} // namespace itk::om

int
main(int argc, char ** argv)
{
  using namespace itk::om;
  Settings          settings;
  SpeckleSettings & correlation = settings.correlation;
  return Main(
    argc,
    argv,
    { "CorrelateSpeckle",
      "Measures displacement and strain between speckled images or volumes. With no output named, it prints the table.",
      { { "REFERENCE", &settings.reference, "The specimen at rest", Option::Required },
        { "DEFORMED", &settings.frames, "One or more frames, in order", Option::Required },
        { "--subset", &correlation.subset, "Its side in pixels, odd (default 33)" },
        { "--step", &correlation.step, "Pixels between points (default 8)" },
        { "--order", &correlation.order, "Of the shape function: 1 (default), or 2 for steep gradients" },
        { "--mask", &settings.mask, "Nonzero on the specimen in the reference" },
        { "--pixel-size", AsPixelSize(settings.pitch), "On the specimen, as in 20um; lengths are then in mm" },
        { "--search",
          AsChoice(correlation.search, { Search::Auto, Search::Exhaustive, Search::Cross, Search::Genetic }),
          "For the whole-pixel match (default: auto)" },
        { "--radius", &correlation.radius, "The largest shift to search, in pixels (default: the whole image)" },
        { "--seed", &correlation.seed, "Of the genetic search (default 0)" },
        { "--minimum-correlation", &correlation.leastCorrelation, "Below it nothing matches (default 0.3)" },
        { "--renewal-correlation",
          &correlation.renewalCorrelation,
          "Below it a series renews its reference (default 0.9; 0 for never)" },
        { "--strain-window", &settings.strainWindow, "Its side in points, odd (default 5)" },
        { "--strain",
          AsChoice(settings.strain, { Strain::GreenLagrange, Strain::Engineering, Strain::Hencky }),
          "Default: green" },
        { "--noise-floor",
          &settings.noiseFloor,
          "For two frames at rest: print the scatter of displacement and strain" },
        { "--table", &settings.table, "Write the points as CSV" },
        { "--field", &settings.field, "Write the displacements as an image of vectors" } },
      [&](std::optional<Backend> choice) { Correlate(settings, choice); } });
}
