#ifndef Bench_h
#define Bench_h

#include "HostKernels.h"
#include "Sites.h"
#include "Stream.h"

#include <optional>

namespace itk::om
{
extern const Program SearchProgram;

/** An image as the kernels read it. See Standardize in kernels/Frames.h. */
struct Frame
{
  Buffer values;
  bool   hasGaps = false; ///< pixels that were not finite
};

/** The frame that subsets are taken from. */
struct Reference
{
  Buffer                     values;
  std::array<Buffer, 3>      gradients;
  Buffer                     mask;
  std::vector<unsigned char> hostMask;   ///< 0 and 1; empty where there is no mask
  size_t                     serial = 0; ///< of its preparation
};

/** The frame that they are looked for in. */
struct Target : Frame
{
  Buffer spline;
  size_t serial = 0; ///< of its preparation
};

/** What every stage of a correlation works with: the stream, the settings and the frames' layout. Prepares frames. */
class Bench
{
public:
  explicit Bench(Device & device)
    : m_Stream(device.CreateStream())
  {
  }

  void
  Set(const SpeckleEngine::Job & job, int threads, Progress progress);

  static Layout
  LayoutOf(const SpeckleEngine::Job & job);

  Stream &
  GetStream() const
  {
    return *m_Stream;
  }

  Device &
  GetDevice() const
  {
    return m_Stream->GetDevice();
  }

  int
  Threads() const
  {
    return m_Stream->GetThreads();
  }

  const SpeckleSettings &
  Settings() const
  {
    return m_Settings;
  }

  const Layout &
  GetLayout() const
  {
    return m_Layout;
  }

  int
  Dimension() const
  {
    return m_Layout.dimension;
  }

  int
  Side() const
  {
    return static_cast<int>(m_Settings.subset);
  }

  /** Of the search; 0 for the whole image. */
  int
  Radius() const
  {
    return int(std::min(m_Settings.radius, 1u << 30));
  }

  Lattice
  Pixels() const
  {
    return { ToInt3(m_Layout.size) };
  }

  /** The nearest centre at which a subset of this side fits the image. */
  Int3
  Inside(Int3 at, int side) const;

  /** The site of a point, if its subset fits the image. */
  std::optional<Site>
  SiteOf(const std::array<double, 3> & point) const;

  /** Reports progress, which never goes back, and so lets the caller abort. */
  void
  Report(float fraction = 0);

  /** 1 where the kernels run with groups of one item. */
  int
  Variant() const
  {
    return this->GetDevice().GetProperties().isCpu ? 1 : 0;
  }

  int
  GroupSize(int onGpu) const
  {
    return this->Variant() == 1 ? 1 : onGpu;
  }

  /** How many multiply-adds one launch should have: a fraction of a second's worth. */
  double
  WorkPerLaunch() const;

  template <typename... TParameters, typename... TArguments>
  void
  Launch(const char * name, void (*host)(TParameters...), int groups, const TArguments &... arguments)
  {
    m_Stream->Launch(Kernel{ KernelName{ &SearchProgram, name, this->Variant() }, host },
                     { groups, 1, this->GroupSize(LineGroupSize) },
                     arguments...);
  }

  void
  Load(const TypedPixels & pixels, Frame & frame);

  /** The reference shares the frame's values. Its hostMask must be set, and loses the frame's gaps. */
  void
  PrepareReference(const Frame & frame, Reference & reference);

  void
  PrepareTarget(Target & target);

  /** The values after a Gaussian blur, on the host. */
  std::vector<float>
  FetchBlurred(const Buffer & values, float sigma);

  size_t
  FrameBytes() const;

private:
  int
  Rows() const;

  void
  Filter(const Buffer & values, int axis, const Taps & taps, Buffer & result);

  void
  FilterAllAxes(const Buffer & values, const Taps & taps, Buffer & result);

  SpeckleSettings         m_Settings;
  Layout                  m_Layout{};
  Progress                m_Progress;
  float                   m_Done = 0;
  size_t                  m_Preparations = 0;
  Buffer                  m_Upload;
  Buffer                  m_Levels;
  Buffer                  m_Between;
  std::unique_ptr<Stream> m_Stream;
};

/** A kernel of SearchProgram, as the first two arguments of Bench::Launch. */
#define OM_SEARCH_KERNEL(name) #name, GetHostKernels().name
} // namespace itk::om

#endif
