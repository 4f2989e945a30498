#include "Passes.h"

namespace itk::om
{
extern const Program UnfusedProgram;

namespace
{
constexpr int                                                groupSize = 128;
const Kernel<const float *, const float4 *, float2 *, Frame> pad{ { &UnfusedProgram, "Pad", 0 }, nullptr };
const Kernel<const float2 *, const float4 *, const float2 *, float2 *, Frame, Batch> filter{
  { &UnfusedProgram, "Filter", 0 },
  nullptr
};
const Kernel<const float2 *, float *, Frame, Batch, Target> crop{ { &UnfusedProgram, "Crop", 0 }, nullptr };

class LibraryPasses final : public Passes
{
public:
  explicit LibraryPasses(const Frame & frame)
    : m_Frame(frame)
  {
  }

  size_t
  SpectrumBytes() const override
  {
    return sizeof(float2) * m_Frame.paddedWidth * m_Frame.paddedHeight;
  }

  size_t
  WorkBytes() const override
  {
    return this->SpectrumBytes();
  }

  void
  Forward(Stream & stream, const PassBuffers & buffers) override
  {
    stream.Launch(pad, { m_Frame.paddedHeight, 1, groupSize }, buffers.image, buffers.level, buffers.spectrum, m_Frame);
    stream.Fft2D(buffers.spectrum, m_Frame.paddedWidth, m_Frame.paddedHeight, m_Frame.paddedHeight, 1);
  }

  void
  Invert(Stream & stream, const PassBuffers & buffers, const Batch & batch, const Target & target) override
  {
    stream.Launch(filter,
                  { m_Frame.paddedHeight, batch.count, groupSize },
                  buffers.spectrum,
                  buffers.heads,
                  buffers.tails,
                  buffers.work,
                  m_Frame,
                  batch);
    stream.Fft2D(buffers.work, m_Frame.paddedWidth, m_Frame.paddedHeight, m_Frame.height, batch.count);
    stream.Launch(
      crop, { target.height, batch.count, groupSize }, buffers.work, buffers.output, m_Frame, batch, target);
  }

private:
  Frame m_Frame;
};
} // namespace

std::unique_ptr<Passes>
MakeLibraryPasses(const Frame & frame)
{
  return std::make_unique<LibraryPasses>(frame);
}
} // namespace itk::om
