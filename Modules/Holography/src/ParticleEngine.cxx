#include "DepthMap.h"
#include "EngineState.h"
#include "ParticleSelection.h"
#include "Propagator.h"
#include "kernels/Measure.h"
#include "kernels/Seeds.h"
#include "omError.h"

namespace itk::om
{
extern const Program MeasureProgram;
extern const Program SeedsProgram;

namespace
{
constexpr int   lookAround = MostReach + MostClimb; // the planes on either side of a seed that its measurement reads
constexpr float searchShare = 0.55;                 // of the time, if the images are wanted

/** Of planes. */
struct Span
{
  int first;
  int end;
};

bool
operator==(const ParticleEngine::Job & a, const ParticleEngine::Job & b)
{
  return a.optics == b.optics && a.range.minimum == b.range.minimum && a.range.maximum == b.range.maximum &&
         a.range.planes == b.range.planes && a.sensitivity == b.sensitivity;
}
} // namespace

class ParticleEngine::State
{
public:
  explicit State(Device & device)
    : m_Device(device)
    , m_Propagator(device)
  {
  }

  Device &
  GetDevice() const
  {
    return m_Device;
  }

  struct Findings
  {
    std::vector<Candidate> candidates;
    std::vector<float>     tiles; ///< the noise of the last plane, from the part that has it
  };

  /** Searches one of `parts` runs of planes. */
  Findings
  Find(int                   threads,
       const Job &           job,
       const HologramInput & input,
       int                   part,
       int                   parts,
       bool                  forImages,
       const Progress &      progress)
  {
    if (!m_Plan || !(m_Plan->job == job))
    {
      this->Prepare(job);
    }
    m_Propagator.Begin(job.optics, m_Plan->depths, false, input, threads);

    const int  planes = m_Plan->window.planes;
    const Span own{ planes * part / parts, planes * (part + 1) / parts };
    const auto searched = [&](int plane)
    { progress((forImages ? searchShare : 1) * std::min(float(plane) / float(own.end), 1.0f)); };
    unsigned int count = own.first < own.end ? this->Search(own, forImages, searched) : 0;
    if (count > m_Capacity)
    {
      m_Capacity = 2 * count;
      count = this->Search(own, forImages, searched);
    }
    std::vector<float> tiles;
    if (own.end == planes)
    {
      const size_t start = TilesStart(m_Plan->window, planes - 1);
      tiles = m_Stream.Fetch<float>(m_Tiles, start + this->CountTiles());
      tiles.erase(tiles.begin(), tiles.begin() + std::ptrdiff_t(start));
    }
    return { m_Stream.Fetch<Candidate>(m_Candidates, count), std::move(tiles) };
  }

  Result
  Conclude(int threads, const std::vector<Findings> & findings, const Images * images, const Progress & progress)
  {
    m_Stream.SetThreads(threads);
    const int              planes = m_Plan->window.planes;
    std::vector<Candidate> candidates;
    std::vector<float>     tiles;
    for (const Findings & part : findings)
    {
      candidates.insert(candidates.end(), part.candidates.begin(), part.candidates.end());
      tiles = tiles.empty() ? part.tiles : tiles;
    }
    const Selection                selection = SelectParticles(*m_Plan, candidates, m_Stream.GetThreads());
    const std::vector<Detection> & detections = selection.detections;
    if (images)
    {
      this->Compose(detections,
                    *images,
                    [&](int plane) { progress(searchShare + (1 - searchShare) * float(plane) / float(planes)); });
    }
    Result    result{ {},
                      SmallestDetectableDiameter(*m_Plan, selection.threshold, std::move(tiles)),
                      unsigned(m_Plan->endInRange - m_Plan->firstInRange),
                      SmallestResolvedDiameter(*m_Plan) };
    const int found = static_cast<int>(detections.size());
    result.particles.resize(found);
#pragma omp parallel for num_threads(m_Stream.GetThreads()) if (found > 200)
    for (int i = 0; i < found; ++i)
    {
      result.particles[i] = detections[i].Measure(*m_Plan);
    }
    return result;
  }

private:
  size_t
  CountPixels() const
  {
    return size_t(m_Plan->window.width) * m_Plan->window.height;
  }

  size_t
  CountCells() const
  {
    return size_t(m_Plan->window.cellsX) * m_Plan->window.cellsY;
  }

  size_t
  CountTiles() const
  {
    return size_t(m_Plan->window.tilesX) * m_Plan->window.tilesY;
  }

  void
  Prepare(const Job & job)
  {
    m_Plan = std::make_unique<SearchPlan>(job);
    Window & window = m_Plan->window;
    // A CPU wants new planes still in its cache; a GPU wants few launches.
    const size_t stepBytes =
      m_Device.GetProperties().isCpu ? 8 << 20 : std::min<size_t>(1200 << 20, m_Device.GetMemoryLimit() / 16);
    m_Step = 2 * int(std::clamp<size_t>(stepBytes / (2 * sizeof(float) * this->CountPixels()), 1, 48));
    window.slots = std::min(m_Step + 2 * lookAround, window.planes);
    m_Capacity = unsigned(this->CountCells());

    m_Device.Reserve(m_Planes, sizeof(float) * this->CountPixels() * window.slots);
    m_Device.Reserve(m_Cells, sizeof(float) * this->CountCells() * window.slots);
    m_Device.Reserve(m_Tiles, sizeof(float) * this->CountTiles() * window.slots);
    m_Device.Reserve(m_Counters, sizeof(Counters));
    m_Device.Reserve(m_Sharpest, sizeof(float2) * this->CountCells());
    // A cell cannot peak in two planes in a row.
    m_Device.Reserve(m_Seeds, sizeof(Seed) * this->CountCells() * DivideUp(m_Step + lookAround, 2));
    m_Stream.Store(m_Infos, m_Plan->infos);
  }

  /** Moves the window through the planes, and calls visit(first, end) for each run of new ones. */
  template <typename TVisit>
  void
  Sweep(const Span & span, const std::function<void(int)> & reached, const TVisit & visit)
  {
    const Window & window = m_Plan->window;
    for (int first = span.first; first < span.end; first += m_Step)
    {
      const int end = std::min(first + m_Step, span.end);
      m_Propagator.Reconstruct(
        m_Planes, { 0, 0, window.width, window.height, first, end, 0, window.slots, StorePair }, reached);
      visit(first, end);
    }
  }

  /** Returns the number of candidates, which may be more than there was room for. */
  unsigned int
  Search(const Span & own, bool trackSharpest, const std::function<void(int)> & reached)
  {
    const Window & window = m_Plan->window;
    m_Device.Reserve(m_Candidates, sizeof(Candidate) * m_Capacity);

    m_Stream.Zero(m_Counters, sizeof(Counters));
    if (trackSharpest)
    {
      m_Stream.Zero(m_Sharpest, sizeof(float2) * this->CountCells());
    }
    const bool   isCpu = m_Device.GetProperties().isCpu;
    const Kernel measure{ KernelName{ &MeasureProgram, "MeasureSeeds", isCpu ? 1 : 0 }, &MeasureSeeds };
    const Grid   measuring = isCpu ? Grid{ 64, 1, 1 } : Grid{ 4096, 1, MeasureGroupSize };
    // Planes are made in pairs.
    const Span needed{ std::max(own.first - lookAround, 0) & ~1, std::min(own.end + lookAround, window.planes) };
    const int  firstSeeded = std::max(own.first, 1);
    int        seeded = firstSeeded;
    this->Sweep(needed,
                reached,
                [&](int first, int end)
                {
                  const int bands = window.cellsY * DivideUp<int>(window.width, BandWidth);
                  m_Stream.Launch(OM_KERNEL_OF(SeedsProgram, MeasureCells),
                                  { bands, end - first, SeedsGroupSize },
                                  m_Planes,
                                  m_Cells,
                                  window,
                                  first);
                  m_Stream.Launch(OM_KERNEL_OF(SeedsProgram, AverageTiles),
                                  { window.tilesY, end - first, TilesGroupSize },
                                  m_Cells,
                                  m_Tiles,
                                  window,
                                  first);
                  if (trackSharpest)
                  {
                    m_Stream.Launch(OM_KERNEL_OF(SeedsProgram, TrackSharpest),
                                    { window.cellsY, 1, SeedsGroupSize },
                                    m_Cells,
                                    m_Sharpest,
                                    window,
                                    std::max(first, m_Plan->firstInRange),
                                    std::min(end, m_Plan->endInRange));
                  }
                  if (const int ready = std::min(end == window.planes ? end - 1 : end - lookAround, own.end);
                      ready > seeded)
                  {
                    if (seeded > firstSeeded)
                    {
                      m_Stream.Zero(m_Counters, sizeof(Counters::seeds));
                    }
                    m_Stream.Launch(OM_KERNEL_OF(SeedsProgram, FindSeeds),
                                    { window.cellsY, ready - seeded, SeedsGroupSize },
                                    m_Planes,
                                    m_Cells,
                                    m_Tiles,
                                    m_Infos,
                                    m_Seeds,
                                    m_Counters,
                                    window,
                                    seeded);
                    m_Stream.Launch(measure,
                                    measuring,
                                    m_Planes,
                                    m_Tiles,
                                    m_Infos,
                                    m_Seeds,
                                    m_Counters,
                                    m_Candidates,
                                    window,
                                    measuring.groupsX,
                                    int(m_Capacity));
                    seeded = ready;
                  }
                });
    m_Propagator.VerifyInput();
    return m_Stream.Fetch<Counters>(m_Counters, 1).front().candidates;
  }

  /** Which plane a pixel needs is known only after the search, so the focus image takes a sweep of its own. */
  void
  Compose(const std::vector<Detection> & detections, const Images & images, const std::function<void(int)> & reached)
  {
    const Window & window = m_Plan->window;
    const size_t   bytes = sizeof(int) * this->CountPixels();
    Device::Get(Backend::Host).Reserve(m_HostChoice, bytes);
    PaintDepths(*m_Plan,
                detections,
                m_Stream.Fetch<float2>(m_Sharpest, this->CountCells()),
                m_Stream.GetThreads(),
                static_cast<float *>(images.depth.host),
                m_HostChoice.As<int>());
    const Buffer choice = m_Stream.Import({ m_HostChoice.memory.get(), {} }, bytes, m_Choice);
    m_Stream.Produce(images.focus,
                     sizeof(float) * this->CountPixels(),
                     m_Focus,
                     [&](const Buffer & focus)
                     {
                       this->Sweep({ 0, window.planes },
                                   reached,
                                   [&](int first, int end)
                                   {
                                     m_Stream.Launch(OM_KERNEL_OF(SeedsProgram, GatherFocus),
                                                     { window.height, 1, SeedsGroupSize },
                                                     m_Planes,
                                                     choice,
                                                     focus,
                                                     window,
                                                     first,
                                                     end);
                                   });
                     });
  }

  Device &                    m_Device;
  std::unique_ptr<SearchPlan> m_Plan;
  int                         m_Step = 0; ///< planes by which the window moves
  unsigned int                m_Capacity = 0;
  Buffer                      m_Planes;
  Buffer                      m_Cells;
  Buffer                      m_Tiles;
  Buffer                      m_Infos;
  Buffer                      m_Seeds;
  Buffer                      m_Counters;
  Buffer                      m_Candidates;
  Buffer                      m_Sharpest;
  Buffer                      m_HostChoice;
  Buffer                      m_Choice;
  Buffer                      m_Focus;
  Propagator                  m_Propagator;
  Stream &                    m_Stream = m_Propagator.GetStream();
};

ParticleEngine::ParticleEngine() = default;

ParticleEngine::~ParticleEngine() = default;

void
ParticleEngine::Verify(const Job & job)
{
  const Optics & optics = job.optics;
  VerifyOptics(optics, job.range, true);
  VerifyPositive("sensitivity", job.sensitivity);
  if (job.range.minimum == job.range.maximum)
  {
    Fail("Particles need a range of depths, but both ends are ", job.range.minimum, ".");
  }
  const double side = std::min(optics.size[0] * optics.pitch[0], optics.size[1] * optics.pitch[1]);
  if (std::min(optics.size[0], optics.size[1]) < 2 * CellSize || 8 * optics.Blur(job.range.maximum) > side)
  {
    Fail("A hologram of ",
         optics.size[0],
         " x ",
         optics.size[1],
         " pixels, ",
         side,
         " across, is too small to resolve particles at depth ",
         job.range.maximum,
         " with wavelength ",
         optics.wavelength,
         ". Are all lengths in the same unit?");
  }
}

ParticleEngine::Result
ParticleEngine::Run(const Execution &     execution,
                    const Job &           job,
                    const HologramInput & input,
                    const Images *        images,
                    const Progress &      progress)
{
  // The focus image compares all planes at each pixel, so it stays on one device.
  std::vector<State::Findings> findings(1 + execution.helpers.size());
  RunOnEach(m_States,
            execution,
            !images && input.IsOnHost(),
            [&](State & state, int part, int parts)
            {
              findings[part] =
                state.Find(execution.threads, job, input, part, parts, images, part == 0 ? progress : [](float) {});
            });
  Result result;
  RunWithState(m_States.front(),
               *execution.device,
               [&](State & state) { result = state.Conclude(execution.threads, findings, images, progress); });
  return result;
}
} // namespace itk::om
