#include "Passes.h"
#include "StepPlan.h"

#include <array>

namespace itk::om
{
extern const Program SteppedProgram;

namespace
{
using StepKernel = Kernel<float2 *,
                          float2 *,
                          float *,
                          const float4 *,
                          const float4 *,
                          const float2 *,
                          const float2 *,
                          const float2 *,
                          Step,
                          Frame,
                          Batch,
                          Target>;

int
VariantFor(const Step & step)
{
  const bool first = step.source != InWork || step.chirpsIn;
  const bool last = step.sink != InWork || step.chirpsOut;
  if (step.first > LargestCommonRadix || first + step.convolves + last > 1)
  {
    return AnyStep;
  }
  return first ? FirstStep : last ? LastStep : step.convolves ? ConvolvingStep : PlainStep;
}

/** A plan with its tables on the device. */
struct Axis : StepPlan
{
  Axis(Stream & stream, int size, int outputs)
    : StepPlan(size, outputs)
  {
    if (length > size)
    {
      stream.Store(chirp, chirps.factors);
      stream.Store(chirpSpectrum, chirps.spectrum);
    }
  }

  Buffer chirp;
  Buffer chirpSpectrum;
};

class SteppedPasses final : public Passes
{
public:
  SteppedPasses(Stream & stream, const Frame & frame)
    : m_Frame(frame)
    , m_Forward{ Axis(stream, frame.paddedHeight, frame.paddedHeight),
                 Axis(stream, frame.paddedWidth, frame.paddedWidth) }
    , m_Inverse{ Axis(stream, frame.paddedHeight, frame.height), Axis(stream, frame.paddedWidth, frame.width) }
  {
    const Int64 columns = Int64{ std::max(m_Forward[0].length, m_Inverse[0].length) } * frame.paddedWidth;
    const Int64 rows = Int64{ std::max(m_Forward[1].length, m_Inverse[1].length) } * frame.paddedHeight;
    m_Half = DivideUp<Int64>(std::max(columns, rows), MostStepLanes) * MostStepLanes;
  }

  size_t
  SpectrumBytes() const override
  {
    return sizeof(float2) * m_Frame.paddedWidth * m_Frame.paddedHeight;
  }

  size_t
  WorkBytes() const override
  {
    return 2 * sizeof(float2) * m_Half;
  }

  void
  Forward(Stream & stream, const PassBuffers & buffers) override
  {
    Target all{};
    all.width = m_Frame.paddedWidth;
    all.height = m_Frame.paddedHeight;
    this->Run(stream, buffers, true, { 0, 0, 1 }, all);
  }

  void
  Invert(Stream & stream, const PassBuffers & buffers, const Batch & batch, const Target & target) override
  {
    this->Run(stream, buffers, false, batch, target);
  }

private:
  using Axes = std::array<Axis, 2>; ///< y, then x

  /** Steps alternate between the halves of a transform's share. Only the target's rows are transformed along x. */
  void
  Run(Stream & stream, const PassBuffers & buffers, bool forward, const Batch & batch, const Target & target) const
  {
    const Axes & axes = forward ? m_Forward : m_Inverse;
    Int64        half = 0;
    for (const Axis & axis : axes)
    {
      const bool alongY = &axis == axes.data();
      for (const Step & planned : axis.steps)
      {
        Step step = planned;
        step.from = half;
        step.to = half = m_Half - half;
        step.share = 2 * m_Half;
        step.transforms = DivisorOf(batch.count);
        step.columns = DivisorOf(alongY ? m_Frame.paddedWidth : 1);
        step.butterflies = step.span.value * (alongY ? m_Frame.paddedWidth : target.height);
        if (alongY && &planned == &axis.steps.front())
        {
          step.source = forward ? InImage : InSpectrum;
        }
        if (&planned == &axis.steps.back())
        {
          step.sink = alongY ? InWork : forward ? InSpectrum : InImage;
          step.outStart = alongY ? target.y : target.x;
          step.outLength = alongY ? target.height : target.width;
        }
        stream.Launch(StepKernel{ { &SteppedProgram, "RunStep", VariantFor(step) }, nullptr },
                      { int(DivideUp(step.butterflies, 1u << step.laneBits)) * batch.count, 1, StepGroupSize },
                      buffers.work,
                      buffers.spectrum,
                      forward ? buffers.image : buffers.output,
                      buffers.level,
                      buffers.heads,
                      buffers.tails,
                      axis.chirp,
                      axis.chirpSpectrum,
                      step,
                      m_Frame,
                      batch,
                      target);
      }
    }
  }

  Frame m_Frame;
  Axes  m_Forward;
  Axes  m_Inverse;
  Int64 m_Half = 0; ///< in elements
};
} // namespace

std::unique_ptr<Passes>
MakeSteppedPasses(Stream & stream, const Frame & frame)
{
  return std::make_unique<SteppedPasses>(stream, frame);
}
} // namespace itk::om
