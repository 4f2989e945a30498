#include "Passes.h"
#include "kernels/FusedSchedule.h"

namespace itk::om
{
extern const Program FusedProgram;

namespace
{
/** One pass's share of the schedule. */
struct Schedule
{
  int radix;
  int lines;
  int groupSize;

  size_t
  LocalBytes() const
  {
    return OM_GROUP_BYTES(radix, lines);
  }

  bool
  Fits(const DeviceProperties & device) const
  {
    return this->LocalBytes() <= device.localMemoryBytes && groupSize <= device.maximumGroupSize;
  }
};

int
CompiledLocalBytes(const DeviceProperties & device)
{
  return device.backend == Backend::OpenCL ? int(device.localMemoryBytes) : OM_LOCAL_BYTES;
}

Schedule
ForColumns(const DeviceProperties & device, int radix)
{
  const int lines = OM_COLUMNS_PER_GROUP(radix, CompiledLocalBytes(device));
  return { radix, lines, OM_COLUMN_GROUP_SIZE(radix, lines) };
}

Schedule
ForRows(const DeviceProperties & device, int radix)
{
  const int lines = OM_ROWS_PER_GROUP(radix, CompiledLocalBytes(device));
  return { radix, lines, OM_ROW_GROUP_SIZE(radix, lines) };
}

class FusedPasses final : public Passes
{
public:
  FusedPasses(const DeviceProperties & device, const Frame & frame)
    : m_Frame(frame)
    , m_Columns(ForColumns(device, frame.paddedHeight / 256))
    , m_Rows(ForRows(device, frame.paddedWidth / 256))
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
    return sizeof(float2) * m_Frame.paddedWidth * m_Frame.height;
  }

  void
  Forward(Stream & stream, const PassBuffers & buffers) override
  {
    const Batch one{ 0, 0, 1 };
    Target      everyRow{};
    everyRow.height = m_Frame.height;
    this->RunRows(stream, buffers, buffers.image, one, everyRow, true);
    this->RunColumns(stream, buffers, buffers.work, buffers.spectrum, one, everyRow, true);
  }

  void
  Invert(Stream & stream, const PassBuffers & buffers, const Batch & batch, const Target & target) override
  {
    this->RunColumns(stream, buffers, buffers.spectrum, buffers.work, batch, target, false);
    this->RunRows(stream, buffers, buffers.output, batch, target, false);
  }

private:
  void
  RunColumns(Stream &            stream,
             const PassBuffers & buffers,
             const Buffer &      in,
             const Buffer &      out,
             const Batch &       batch,
             const Target &      target,
             bool                forward) const
  {
    const Kernel<const float2 *, const float4 *, const float2 *, float2 *, Frame, Batch, Target, int> kernel{
      { &FusedProgram, "ColumnPass", m_Columns.radix }, nullptr
    };
    // Groups that share a strip of the spectrum are neighbours, so that it is read from memory once.
    const Grid grid{ batch.count, m_Frame.paddedWidth / m_Columns.lines, m_Columns.groupSize, m_Columns.LocalBytes() };
    stream.Launch(kernel, grid, in, buffers.heads, buffers.tails, out, m_Frame, batch, target, forward);
  }

  void
  RunRows(Stream &            stream,
          const PassBuffers & buffers,
          const Buffer &      image,
          const Batch &       batch,
          const Target &      target,
          bool                forward) const
  {
    const Kernel<float2 *, float *, const float4 *, Frame, Batch, Target, int, int> kernel{
      { &FusedProgram, "RowPass", m_Rows.radix }, nullptr
    };
    const Grid grid{ DivideUp(target.height, m_Rows.lines), batch.count, m_Rows.groupSize, m_Rows.LocalBytes() };
    stream.Launch(kernel, grid, buffers.work, image, buffers.level, m_Frame, batch, target, m_Columns.lines, forward);
  }

  Frame    m_Frame;
  Schedule m_Columns;
  Schedule m_Rows;
};
} // namespace

int
FusedSize(const Device & device, int minimum)
{
  const DeviceProperties & properties = device.GetProperties();
  for (const int radix : { OM_FUSED_RADICES })
  {
    if (256 * radix >= minimum && ForColumns(properties, radix).Fits(properties) &&
        ForRows(properties, radix).Fits(properties))
    {
      return 256 * radix;
    }
  }
  return 0;
}

std::unique_ptr<Passes>
MakeFusedPasses(const Device & device, const Frame & frame)
{
  return std::make_unique<FusedPasses>(device.GetProperties(), frame);
}
} // namespace itk::om
