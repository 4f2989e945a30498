#include "HostEdges.h"
#include "Slices.h"
#include "kernels/Differences.h"
#include "omEdgeEngine.h"
#include "omError.h"

#include <numeric>

namespace itk::om
{
extern const Program DifferencesProgram;
extern const Program EdgesProgram;

namespace
{
using Response = EdgeEnums::Response;
static_assert(ResponseComponent == int(Response::Component) && EdgeZero == int(EdgeEnums::Border::Zero));

int
CountDirections(const EdgeSettings & settings, unsigned int dimension)
{
  return settings.fourDirections ? 4 : int(dimension);
}

/** The weights of the smoothing, and what follows from them. */
struct Weights
{
  explicit Weights(const EdgeJob & job)
    : side(job.settings.op == EdgeEnums::Operator::Scharr ? 3 : 1)
    , middle(job.settings.op == EdgeEnums::Operator::Scharr ? 10 : 1)
  {
    const EdgeSettings & settings = job.settings;
    for (int d = 0; d < CountDirections(settings, job.dimension); ++d)
    {
      const bool diagonal = settings.fourDirections && d >= 2;
      gains[d] = diagonal ? 2 * (side + middle) : 2 * std::pow(2 * side + middle, job.dimension - 1);
      const double step = diagonal ? std::hypot(job.spacing[0], job.spacing[1]) : job.spacing[d];
      // Raw sums count a diagonal step as one pixel.
      scales[d] = settings.normalize ? 1 / (gains[d] * step) : (diagonal ? std::sqrt(2) : 1) / step;
      // Four directions see every slope twice.
      if (settings.normalize && settings.fourDirections && settings.response == Response::Magnitude)
      {
        scales[d] /= std::sqrt(2);
      }
    }
  }

  double                side;
  double                middle;
  std::array<double, 4> gains{};  ///< the raw response to a rise of 1 for each step
  std::array<double, 4> scales{}; ///< from a raw response to the output's
};

/** A GPU kernel's name, and how many pixels side by side each of its items takes. See kernels/Edges.h. */
std::pair<const char *, int>
ChooseKernel(const EdgeTask & task, bool inDouble)
{
  const Int64 starts =
    task.inputRow | task.outputRow | (task.inputOrigin + task.first[0]) | (task.outputOrigin + task.first[0]);
  const bool byFour = !inDouble && starts % 4 == 0;
  const bool plain = !inDouble && task.response == ResponseMagnitude && !task.threshold && task.border != EdgeZero;
  if (plain && task.outputType == PixelFloat && task.directions == 2)
  {
    return byFour ? std::pair("Float2By4", 4) : std::pair("Float2By1", 1);
  }
  if (plain && task.outputType == PixelFloat && task.directions == 3 && byFour)
  {
    return { "Float3By4", 4 };
  }
  if (plain && task.exact && (task.outputType == PixelInt16 || task.outputType == PixelUInt16) && task.directions == 2)
  {
    return starts % 8 == 0 ? std::pair("Short2By8", 8) : std::pair("Short2By1", 1);
  }
  static constexpr const char * general[][2] = { { "Any2By1", "Any2By4" },
                                                 { "Any3By1", "Any3By4" },
                                                 { "Any4By1", "Any4By4" } };
  return { general[task.directions - 2][byFour], byFour ? 4 : 1 };
}

class Detector
{
public:
  Detector(const Execution & execution, const EdgeJob & job, const Progress & progress)
    : m_Job(job)
    , m_Weights(job)
    , m_Slicer(execution, progress)
    , m_Axis(job.dimension - 1)
    , m_Input(job.input.pixels)
    , m_InputBytes(BytesPerPixel(job.input.type))
    , m_OutputBytes(BytesPerPixel(job.output.type))
  {
  }

  double
  Run()
  {
    m_Threshold = m_Job.settings.thresholding == EdgeEnums::Thresholding::Automatic ? this->FindThreshold()
                                                                                    : m_Job.settings.threshold;
    const size_t crossing =
      std::max(m_Slicer.Crosses(m_Input) ? m_InputBytes : 0, m_Slicer.Crosses(m_Job.output.pixels) ? m_OutputBytes : 0);
    m_Slicer.Sweep({ m_Job.outputRegion.GetSize(m_Axis), LayerPixels(m_Job.inputRegion), crossing, 1 },
                   [&](Lane & lane, size_t first, size_t end)
                   {
                     EdgeTask     task = this->Describe(first, end);
                     const Buffer input = this->Read(lane, task);
                     const size_t layer = LayerPixels(m_Job.outputRegion);
                     lane.Write(m_Job.output.pixels,
                                m_OutputBytes,
                                first * layer,
                                end * layer,
                                [&](const View & output)
                                {
                                  task.outputOrigin += output.origin;
                                  const bool inDouble =
                                    m_Job.input.type == PixelType::Double || m_Job.output.type == PixelType::Double;
                                  inDouble ? this->Launch<double>(lane.GetStream(), input, output.buffer, task)
                                           : this->Launch<float>(lane.GetStream(), input, output.buffer, task);
                                });
                   });
    m_Slicer.Main().GetStream().Finish();
    return m_Threshold;
  }

private:
  size_t
  LayerPixels(const ImageRegion<3> & region) const
  {
    return region.GetNumberOfPixels() / region.GetSize(m_Axis);
  }

  /** For the output's layers `first` to `end`. */
  EdgeTask
  Describe(size_t first, size_t end) const
  {
    const auto layOut = [](const ImageRegion<3> & region, Int64 & origin, Int64 & row, Int64 & plane)
    {
      row = static_cast<Int64>(region.GetSize(0));
      plane = row * static_cast<Int64>(region.GetSize(1));
      origin = -(region.GetIndex(0) + region.GetIndex(1) * row + region.GetIndex(2) * plane);
    };
    const EdgeSettings & settings = m_Job.settings;
    EdgeTask             task{};
    layOut(m_Job.inputRegion, task.inputOrigin, task.inputRow, task.inputPlane);
    layOut(m_Job.outputRegion, task.outputOrigin, task.outputRow, task.outputPlane);
    for (unsigned int axis = 0; axis < 3; ++axis)
    {
      const auto start = m_Job.outputRegion.GetIndex(axis);
      task.size[axis] = int(m_Job.size[axis]);
      task.first[axis] = int(start + (axis == m_Axis ? first : 0));
      task.end[axis] = int(start + (axis == m_Axis ? end : m_Job.outputRegion.GetSize(axis)));
    }
    task.inputType = int(m_Job.input.type);
    task.outputType = int(m_Job.output.type);
    task.border = int(settings.border);
    task.directions = CountDirections(settings, m_Job.dimension);
    task.response = int(settings.response);
    task.component = int(settings.component);
    task.rounds = !IsReal(m_Job.output.type);
    task.exact = task.rounds && !IsReal(m_Job.input.type) &&
                 std::all_of(m_Weights.scales.begin(),
                             m_Weights.scales.begin() + task.directions,
                             [](double scale) { return float(scale) == 1; });
    task.threshold = settings.thresholding != EdgeEnums::Thresholding::Off;
    task.keepBelow = settings.below == EdgeEnums::Below::Gradient;
    return task;
  }

  /** The task's layers and one on either side. */
  Buffer
  Read(Lane & lane, EdgeTask & task) const
  {
    const auto offset = [&](int layer)
    {
      return size_t(std::clamp(layer, 0, task.size[m_Axis]) - m_Job.inputRegion.GetIndex(m_Axis)) *
             LayerPixels(m_Job.inputRegion);
    };
    const View view = lane.Read(0, m_Input, m_InputBytes, offset(task.first[m_Axis] - 1), offset(task.end[m_Axis] + 1));
    task.inputOrigin += view.origin;
    return view.buffer;
  }

  template <typename TScalar>
  void
  Launch(Stream & stream, const Buffer & input, const Buffer & output, EdgeTask task) const
  {
    const auto [lowest, highest] = RangeOf(m_Job.output.type);
    const auto & scales = m_Weights.scales;
    // Rounded down, so that "above" means the same in the working precision.
    auto threshold = TScalar(std::min<double>(m_Threshold, std::numeric_limits<TScalar>::max()));
    threshold = threshold > m_Threshold ? std::nextafter(threshold, TScalar(-1)) : threshold;
    const EdgeConstants<TScalar> constants{
      TScalar(m_Weights.side), TScalar(m_Weights.middle), TScalar(scales[0]), TScalar(scales[1]),
      TScalar(scales[2]),      TScalar(scales[3]),        threshold,          TScalar(m_Job.settings.edgeValue),
      TScalar(lowest),         TScalar(highest)
    };
    constexpr bool inDouble = std::is_same_v<TScalar, double>;
    const auto [name, run] = ChooseKernel(task, inDouble);
    const Kernel<const void *, void *, EdgeTask, EdgeConstants<TScalar>> kernel{
      { &EdgesProgram, name, inDouble ? int(PixelDouble) : task.inputType }, HostEdges
    };

    const Int64 width = task.end[0] - task.first[0];
    const int   height = task.end[1] - task.first[1];
    const int   depth = task.end[2] - task.first[2];
    if (stream.GetDevice().IsHost())
    {
      // Bands long enough that the two extra rows cost little, and enough work to be worth a thread.
      task.rowsPerGroup = int(
        std::clamp<Int64>(Int64{ height } * depth / (4 * stream.GetThreads()), 1 + 32768 / width, 64 + 32768 / width));
      stream.Launch(kernel, { DivideUp(height, task.rowsPerGroup) * depth, 1, 1 }, input, output, task, constants);
      return;
    }
    const Int64 items = width / run * DivideUp<int>(height, RowsPerItem) * depth;
    stream.Launch(
      kernel, { int(DivideUp<Int64>(items, EdgeGroupSize)), 1, EdgeGroupSize }, input, output, task, constants);
  }

  /** The mean absolute difference of adjacent pixels along each axis. Rows are summed in order, whatever the slices. */
  std::array<double, 3>
  MeanDifferences()
  {
    const ImageRegion<3> & whole = m_Job.inputRegion;
    m_Input = m_Slicer.Resident(m_Input, m_InputBytes * whole.GetNumberOfPixels(), m_Slicer.Main().Scratch(1));
    const size_t   rows = whole.GetSize(1) * whole.GetSize(2);
    const size_t   layerRows = rows / whole.GetSize(m_Axis);
    const Buffer & buffer = m_Slicer.Main().Scratch(0, sizeof(float2) * 3 * rows);
    m_Slicer.Sweep({ whole.GetSize(m_Axis), LayerPixels(whole), m_Slicer.Crosses(m_Input) ? m_InputBytes : 0, 0.4f },
                   [&](Lane & lane, size_t first, size_t end)
                   {
                     EdgeTask     task = this->Describe(first, end);
                     const Buffer input = this->Read(lane, task);
                     lane.GetStream().Launch(OM_KERNEL_OF(DifferencesProgram, SumDifferences),
                                             { int((end - first) * layerRows), int(m_Job.dimension), EdgeGroupSize },
                                             input,
                                             buffer,
                                             task,
                                             Int64(first * layerRows));
                   });
    const std::vector<float2> sums = m_Slicer.Main().GetStream().Fetch<float2>(buffer, 3 * rows);
    std::array<double, 3>     means{};
    for (size_t axis = 0; axis < m_Job.dimension; ++axis)
    {
      double count = 0;
      for (size_t row = 0; row < rows; ++row)
      {
        means[axis] += sums[3 * row + axis].x;
        count += sums[3 * row + axis].y;
      }
      means[axis] /= std::max(count, 1.0);
    }
    return means;
  }

  /** Twice the response to a ramp with those differences. Either diagonal takes them as independent. */
  double
  FindThreshold()
  {
    const EdgeSettings &        settings = m_Job.settings;
    const std::array<double, 3> steps = this->MeanDifferences();
    std::array<double, 4>       r{};
    for (int d = 0; d < CountDirections(settings, m_Job.dimension); ++d)
    {
      r[d] = 2 * m_Weights.gains[d] * m_Weights.scales[d] *
             (settings.fourDirections && d >= 2 ? std::hypot(steps[0], steps[1]) : steps[d]);
    }
    switch (settings.response)
    {
      case Response::Magnitude:
        return std::sqrt(std::inner_product(r.begin(), r.end(), r.begin(), 0.0));
      case Response::Sum:
        return std::accumulate(r.begin(), r.end(), 0.0);
      case Response::Maximum:
        return *std::ranges::max_element(r);
      default:
        return r[settings.component];
    }
  }

  const EdgeJob & m_Job;
  Weights         m_Weights;

  Slicer       m_Slicer;
  unsigned int m_Axis; ///< along which the image is sliced
  Pixels       m_Input;
  size_t       m_InputBytes;
  size_t       m_OutputBytes;
  double       m_Threshold = 0;
};
} // namespace

void
VerifyEdgeSettings(const EdgeSettings & settings, unsigned int dimension)
{
  if (settings.fourDirections && dimension != 2)
  {
    Fail("Four directions need a 2D image, but this one is ", dimension, "D.");
  }
  if (const unsigned int directions = CountDirections(settings, dimension);
      settings.response == Response::Component && settings.component >= directions)
  {
    Fail("The component is ", settings.component, ", but there are only ", directions, " directions, counted from 0.");
  }
  if (settings.thresholding == EdgeEnums::Thresholding::Fixed && !(settings.threshold >= 0))
  {
    Fail("The threshold is ", settings.threshold, ", but must be zero or more.");
  }
}

double
DetectEdges(const Execution & execution, const EdgeJob & job, const Progress & progress)
{
  VerifyEdgeSettings(job.settings, job.dimension);
  VerifySides(job.size);
  execution.device->VerifyReads(job.input.type);
  execution.device->VerifyReads(job.output.type);
  return job.outputRegion.GetNumberOfPixels() == 0 ? 0 : Detector(execution, job, progress).Run();
}
} // namespace itk::om
