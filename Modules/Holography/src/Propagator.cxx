#include "Propagator.h"

#include "LineFft.h"
#include "TransferTables.h"
#include "kernels/Flatten.h"
#include "omError.h"

namespace itk::om
{
extern const Program FlattenProgram;

namespace
{
using Border = HologramEnums::Border;
static_assert(BorderMean == int(Border::Mean) && BorderEdge == int(Border::Edge) &&
              BorderPeriodic == int(Border::Periodic));

/** The padded length of an axis. `fastSize` gives a fast length from a minimum on, or 0. */
template <typename TFastSize>
int
PaddedSize(const Optics & optics, double depth, int axis, bool field, bool ownSizeIsFast, const TFastSize & fastSize)
{
  const int size = optics.size[axis];
  if (optics.border == Border::Periodic && (field || ownSizeIsFast))
  {
    return size;
  }
  // The field's kernel has no end, so the result depends on the padded size, which is therefore fixed.
  if (field)
  {
    return 2 * size;
  }
  // A mean border's padding serves both sides at once.
  return fastSize(size + (optics.border == Border::Mean ? 1 : 2) * WaveletHalfWidth(optics, depth, axis));
}

double
Area(const Frame & frame)
{
  return 1.0 * frame.paddedWidth * frame.paddedHeight;
}

bool
IsFused(const Device & device, const Frame & frame)
{
  const auto fused = [&](int size) { return size > 0 && FusedSize(device, size) == size; };
  return fused(frame.paddedWidth) && fused(frame.paddedHeight);
}

size_t
BatchBytes(const Stream & stream, size_t transformBytes)
{
  const DeviceProperties & device = stream.GetDevice().GetProperties();
  if (device.isCpu)
  {
    return size_t{ 512 << 10 } * stream.GetThreads();
  }
  // A GPU gains from batches that stay in its cache; where not even two transforms do, from few and large ones.
  const size_t cached = device.cacheBytes / 3;
  return 2 * transformBytes <= cached ? cached : std::min<size_t>(400 << 20, stream.GetDevice().GetMemoryLimit() / 32);
}

void
VerifyLevel(Stream & stream, const Buffer & buffer, const char * name)
{
  float4 level{};
  stream.Download(&level, buffer, sizeof(level));
  if (level.z == 0)
  {
    Fail("The ", name, " has no finite pixel.");
  }
  if (!(level.x > level.y / 2) || !std::isfinite(level.w))
  {
    Fail("The ", name, " has the mean ", level.x, ". It must be an intensity: not black, and with nothing subtracted.");
  }
}

} // namespace

Propagator::Propagator(Device & device)
  : m_Device(device)
  , m_Queues(device.GetProperties().isCpu ? 1 : 2)
  , m_Side(device.CreateStream())
{
  for (Queue & queue : m_Queues)
  {
    queue.stream = device.CreateStream();
  }
}

Frame
Propagator::FrameFor(int transform) const
{
  const int  plane = std::min<int>((transform + 1) * this->PlanesPerTransform(), int(m_Depths.size())) - 1;
  const auto fusedSize = [&](int minimum) { return FusedSize(m_Device, minimum); };
  const auto fused = [&](int axis)
  {
    return PaddedSize(
      m_Optics, m_Depths[plane], axis, m_Field, fusedSize(m_Optics.size[axis]) == m_Optics.size[axis], fusedSize);
  };
  const auto other = [&](int axis)
  {
    return PaddedSize(
      m_Optics, m_Depths[plane], axis, m_Field, LineFft::IsSmooth(m_Optics.size[axis]), LineFft::FastSize);
  };
  const int realTransfer = m_Optics.method == HologramEnums::Method::Wavelet ? WaveletPair : AngularPair;
  Frame     frame{ m_Optics.size[0], m_Optics.size[1],     fused(0),
                   fused(1),         int(m_Optics.border), m_Field ? AngularField : realTransfer };
  if (!IsFused(m_Device, frame))
  {
    frame.paddedWidth = other(0);
    frame.paddedHeight = other(1);
  }
  return frame;
}

void
Propagator::Plan()
{
  // From the far end, a smaller size starts a new group where all nearer planes gain more than a forward transform.
  const double       forwardCost = 1.5;
  const int          perTransform = this->PlanesPerTransform();
  const int          transforms = DivideUp(int(m_Depths.size()), perTransform);
  std::vector<Group> groups;
  for (int transform = transforms - 1; transform >= 0; --transform)
  {
    const Frame  frame = this->FrameFor(transform);
    const double saving = groups.empty() ? 0 : Area(groups.back().frame) / Area(frame) - 1;
    if (groups.empty() ||
        (saving > 0.1 && saving * (transform + 1) > forwardCost && groups.back().endTransform - transform > 2))
    {
      groups.push_back({ transform, transform + 1, frame, nullptr, {}, {} });
    }
    groups.back().firstTransform = transform;
  }
  std::ranges::reverse(groups);

  Stream & stream = this->GetStream();
  for (Group & group : groups)
  {
    const auto depth = [&](int transform)
    { return m_Depths.begin() + std::min(transform * perTransform, int(m_Depths.size())); };
    const TransferTables tables = MakeTransferTables(
      m_Optics, group.frame, { depth(group.firstTransform), depth(group.endTransform) }, stream.GetThreads());
    stream.Store(group.heads, tables.heads);
    stream.Store(group.tails, tables.tails);
    group.passes = m_Device.IsHost()                ? MakeHostPasses(group.frame)
                   : IsFused(m_Device, group.frame) ? MakeFusedPasses(m_Device, group.frame)
                                                    : MakeSteppedPasses(stream, group.frame);
  }
  m_Groups = std::move(groups);
}

void
Propagator::Load(const TypedPixels & pixels, bool divide, Flattened & result)
{
  m_Device.VerifyReads(pixels.type);
  Stream &  stream = this->GetStream();
  const int count = m_Optics.size[0] * m_Optics.size[1];
  const int groups = std::min(DivideUp<int>(count, FlattenBlock), 1024);
  m_Device.Reserve(result.image, sizeof(float) * count);
  m_Device.Reserve(result.level, sizeof(float4));
  m_Device.Reserve(m_Sums, sizeof(float4) * groups);
  const Buffer source = stream.Import(pixels.pixels, BytesPerPixel(pixels.type) * count, result.upload);
  stream.Launch(OM_KERNEL_OF(FlattenProgram, Flatten),
                { groups, 1, FlattenGroupSize },
                source,
                int(pixels.type),
                count,
                groups,
                divide,
                m_Background.image,
                m_Background.level,
                result.image,
                m_Sums);
  stream.Launch(OM_KERNEL_OF(FlattenProgram, FindLevel), { 1, 1, FlattenGroupSize }, m_Sums, groups, result.level);
}

void
Propagator::Begin(const Optics &              optics,
                  const std::vector<double> & depths,
                  bool                        field,
                  const HologramInput &       input,
                  int                         threads)
{
  this->GetStream().SetThreads(threads);
  if (m_Groups.empty() || !(optics == m_Optics) || depths != m_Depths || field != m_Field)
  {
    m_Groups.clear();
    m_Optics = optics;
    m_Depths = depths;
    m_Field = field;
    this->Plan();
  }
  m_Transformed = nullptr;
  m_QueuedPixels = 0;
  m_HasBackground = bool(input.background.pixels);
  if (m_HasBackground)
  {
    this->Load(input.background, false, m_Background);
  }
  this->Load(input.hologram, m_HasBackground, m_Hologram);
}

void
Propagator::Reconstruct(const Buffer & output, const Target & target, const std::function<void(int)> & reached)
{
  for (const Group & group : m_Groups)
  {
    const int first = std::max(group.firstTransform, target.firstPlane / this->PlanesPerTransform());
    const int end = std::min(group.endTransform, DivideUp(target.endPlane, this->PlanesPerTransform()));
    if (first < end)
    {
      this->Reconstruct(group, first, end, output, target, reached);
    }
  }
}

void
Propagator::Reconstruct(const Group &                    group,
                        int                              first,
                        int                              end,
                        const Buffer &                   output,
                        const Target &                   target,
                        const std::function<void(int)> & reached)
{
  Passes &     passes = *group.passes;
  Stream &     main = this->GetStream();
  const size_t workBytes = passes.WorkBytes();
  const int    batchSize = std::clamp(int(BatchBytes(main, workBytes) / workBytes), 1, std::min(end - first, 256));
  const int    queues = std::min(int(m_Queues.size()), DivideUp(end - first, batchSize));
  for (int queue = 0; queue < queues; ++queue)
  {
    m_Device.Reserve(m_Queues[queue].work, workBytes * batchSize);
  }
  m_Device.Reserve(m_Spectrum, passes.SpectrumBytes());

  PassBuffers buffers{ m_Hologram.image, m_Hologram.level, group.heads, group.tails,
                       m_Spectrum,       m_Queues[0].work, output };
  if (m_Transformed != &group)
  {
    passes.Forward(main, buffers);
    m_Transformed = &group;
    m_Side->WaitFor(main);
  }
  for (int queue = 1; queue < queues; ++queue)
  {
    m_Queues[queue].stream->WaitFor(main);
  }
  for (int transform = first, turn = 0; transform < end; transform += batchSize, ++turn)
  {
    const Queue & queue = m_Queues[turn % queues];
    const Batch   batch{ transform - group.firstTransform,
                         transform * this->PlanesPerTransform(),
                         std::min(batchSize, end - transform) };
    buffers.work = queue.work;
    passes.Invert(*queue.stream, buffers, batch, target);

    // A bounded queue keeps progress true and an abort prompt.
    constexpr double mostQueuedPixels = 1 << 30;
    m_QueuedPixels += Area(group.frame) * batch.count;
    if (m_QueuedPixels > mostQueuedPixels)
    {
      queue.stream->Finish();
      m_QueuedPixels = 0;
    }
    reached(std::min(batch.plane + batch.count * this->PlanesPerTransform(), target.endPlane));
  }
  for (int queue = 1; queue < queues; ++queue)
  {
    main.WaitFor(*m_Queues[queue].stream);
  }
}

void
Propagator::VerifyInput()
{
  if (m_HasBackground)
  {
    VerifyLevel(*m_Side, m_Background.level, "background");
  }
  VerifyLevel(*m_Side, m_Hologram.level, "hologram");
}
} // namespace itk::om
