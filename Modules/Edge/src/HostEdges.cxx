#include "HostEdges.h"

#include "System.h"

#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "HostEdges.cxx"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace itk::om::HWY_NAMESPACE
{
namespace
{
namespace hn = hwy::HWY_NAMESPACE;

/** Converts each input row once, keeps the last three, and combines them a few vectors at a time. */
template <typename TScalar>
class Walker
{
public:
  using Scalar = TScalar;

  Walker(const void * input, void * output, const EdgeTask & task, const EdgeConstants<Scalar> & constants)
    : m_Input(input)
    , m_Output(output)
    , m_Task(task)
    , m_Constants(constants)
    , m_Width(task.end[0] - task.first[0])
    , m_Pitch(hwy::RoundUpTo(m_Width, step) + 2 * step)
  {
    thread_local hwy::AlignedVector<Scalar> memory;
    memory.resize(std::max(memory.size(), 7 * m_Pitch + lanes));
    m_Rows = memory.data() + lanes;
    // Stores that bypass the cache save reading what is about to be overwritten, but only pay if it would not fit.
    static const size_t cacheBytes = LastLevelCacheBytes();
    m_Streams = sizeof(Scalar) * m_Width * (task.end[1] - task.first[1]) * (task.end[2] - task.first[2]) > cacheBytes;
  }

  template <int VDirections>
  HWY_NOINLINE void
  Walk()
  {
    const int bands = (m_Task.end[1] - m_Task.first[1] + m_Task.rowsPerGroup - 1) / m_Task.rowsPerGroup;
    const int top = m_Task.first[1] + GroupX() % bands * m_Task.rowsPerGroup;
    const int z = m_Task.first[2] + GroupX() / bands;
    for (int y = top - 1; y <= std::min(top + m_Task.rowsPerGroup, m_Task.end[1]); ++y)
    {
      this->LoadRow<VDirections>(y, z);
      if (y > top)
      {
        this->MakeRow<VDirections>(y - 1, z);
      }
    }
    hwy::FlushStream();
  }

private:
  static constexpr hn::ScalableTag<Scalar> tag{};
  using Real = hn::Vec<decltype(tag)>;
  static constexpr int lanes = hn::MaxLanes(tag);
  static constexpr int vectors = 2; // in a run
  static constexpr int step = vectors * lanes;

  static HWY_INLINE Real
  Splat(Scalar value)
  {
    return hn::Set(tag, value);
  }
  static HWY_INLINE bool
  AnyAbove(Real a, Real b)
  {
    return !hn::AllFalse(tag, a > b);
  }
  static HWY_INLINE Real
  IfAbove(Real a, Real b, Real yes, Real no)
  {
    return hn::IfThenElse(a > b, yes, no);
  }

  static HWY_INLINE Real
  IfNaN(Real test, Real yes, Real no)
  {
    return hn::IfThenElse(hn::IsNaN(test), yes, no);
  }

  static HWY_INLINE Real
  ExactRoots(const Real * responses, int directions, Real estimates)
  {
    HWY_ALIGN Scalar values[lanes];
    unsigned         squares[lanes] = {};
    for (int d = 0; d < directions; ++d)
    {
      hn::Store(responses[d], tag, values);
      for (int i = 0; i < lanes; ++i)
      {
        squares[i] += static_cast<unsigned>(static_cast<Int64>(values[i]) * static_cast<Int64>(values[i]));
      }
    }
    hn::Store(estimates, tag, values);
    for (int i = 0; i < lanes; ++i)
    {
      values[i] = static_cast<Scalar>(ExactRoot(squares[i], static_cast<int>(values[i])));
    }
    return hn::Load(tag, values);
  }

#pragma push_macro("OM_FUNCTION")
#undef OM_FUNCTION
#define OM_FUNCTION static HWY_INLINE
#include "kernels/Gradient.h"
#pragma pop_macro("OM_FUNCTION")

  /** Rows 0 to 2 are a ring of the input, 3 to 5 one of its differences along z, and 6 is scratch. */
  Scalar *
  Row(int y, int ring = 0) const
  {
    return m_Rows + ((y + 1) % 3 + 3 * ring) * m_Pitch;
  }

  Scalar *
  Scratch() const
  {
    return m_Rows + 6 * m_Pitch;
  }

  /** Fills to[-1] to to[width], and clears the rest of the last run, whose lanes are computed too. */
  void
  Convert(int y, int z, Scalar * HWY_RESTRICT to) const
  {
    for (int x = 0; x <= step; x += lanes)
    {
      hn::StoreU(Splat(0), tag, to + m_Width + x);
    }
    y = InsideIndex(y, m_Task.size[1], m_Task.border);
    z = InsideIndex(z, m_Task.size[2], m_Task.border);
    if (y < 0 || z < 0)
    {
      std::fill_n(to - 1, m_Width + 2, Scalar{});
      return;
    }
    const int   left = InsideIndex(m_Task.first[0] - 1, m_Task.size[0], m_Task.border);
    const int   right = InsideIndex(m_Task.end[0], m_Task.size[0], m_Task.border);
    const Int64 row = m_Task.inputOrigin + y * m_Task.inputRow + z * m_Task.inputPlane;
    const int   width = m_Width;
#define OM_LOAD(name, Type)                                                                                            \
  if (m_Task.inputType == Pixel##name)                                                                                 \
  {                                                                                                                    \
    const auto *              pixels = static_cast<const Type *>(m_Input);                                             \
    const Type * HWY_RESTRICT from = pixels + (row + m_Task.first[0]);                                                 \
    for (int x = 0; x < width; ++x)                                                                                    \
    {                                                                                                                  \
      to[x] = static_cast<Scalar>(from[x]);                                                                            \
    }                                                                                                                  \
    to[-1] = left < 0 ? 0 : static_cast<Scalar>(pixels[row + left]);                                                   \
    to[width] = right < 0 ? 0 : static_cast<Scalar>(pixels[row + right]);                                              \
  }
    OM_PIXEL_TYPES(OM_LOAD)
#undef OM_LOAD
  }

  template <int VDirections>
  void
  LoadRow(int y, int z) const
  {
    Scalar * row = this->Row(y);
    this->Convert(y, z, row);
    if constexpr (VDirections == 3)
    {
      Scalar * before = this->Scratch();
      Scalar * after = this->Row(y, 1);
      this->Convert(y, z - 1, before);
      this->Convert(y, z + 1, after);
      const EdgeConstants<Scalar> constants = m_Constants;
      for (int x = -lanes, width = m_Width; x <= width; x += lanes)
      {
        const Real first = hn::Load(tag, before + x);
        const Real last = hn::Load(tag, after + x);
        hn::Store(Smooth(constants.data(), first, hn::Load(tag, row + x), last), tag, row + x);
        hn::Store(last - first, tag, after + x);
      }
    }
  }

  static HWY_INLINE void
  LoadAround(const Scalar * const * rows, int x, Real (*values)[3])
  {
    HWY_UNROLL(3)
    for (int k = 0; k < 3; ++k)
    {
      HWY_UNROLL(3)
      for (int i = 0; i < 3; ++i)
      {
        values[k][i] = hn::LoadU(tag, rows[k] + x + i - 1);
      }
    }
  }

  /** Calls store(x, vector) for the runs that start in `first` to `end`. */
  template <int VDirections, typename TStore>
  HWY_INLINE void
  Compute(int y, int first, int end, const TStore & store) const
  {
    const EdgeTask              task = m_Task;
    const EdgeConstants<Scalar> copy = m_Constants;
    const Scalar *              constants = copy.data();
    const Scalar *              rows[] = { this->Row(y - 1), this->Row(y), this->Row(y + 1) };
    const Scalar *              differences[] = { this->Row(y - 1, 1), this->Row(y, 1), this->Row(y + 1, 1) };
    for (int x = first; x < end; x += step)
    {
      Real responses[vectors][4];
      Real values[vectors];
      HWY_UNROLL(2)
      for (int i = 0; i < vectors; ++i)
      {
        Real around[3][3];
        LoadAround(rows, x + i * lanes, around);
        AlongAxes(constants, around[0], around[1], around[2], responses[i]);
        if constexpr (VDirections == 4)
        {
          AlongDiagonals(constants, around[0], around[1], around[2], responses[i]);
        }
        if constexpr (VDirections == 3)
        {
          LoadAround(differences, x + i * lanes, around);
          responses[i][2] = AlongDepth(constants, around[0], around[1], around[2]);
        }
      }
      Combine(&task, constants, vectors, VDirections, responses, values);
      HWY_UNROLL(2)
      for (int i = 0; i < vectors; ++i)
      {
        store(x + i * lanes, values[i]);
      }
    }
  }

  template <int VDirections>
  void
  MakeRow(int y, int z) const
  {
    const Int64           start = m_Task.outputOrigin + m_Task.first[0] + y * m_Task.outputRow + z * m_Task.outputPlane;
    Scalar * HWY_RESTRICT values = this->Scratch();
    const auto            throughScratch = [&](int first, int end) HWY_ATTR
    {
      this->Compute<VDirections>(
        y, first, end, [&](int x, Real value) HWY_ATTR { hn::StoreU(value, tag, values + x); });
#define OM_STORE(name, Type)                                                                                           \
  if (m_Task.outputType == Pixel##name)                                                                                \
  {                                                                                                                    \
    Type * HWY_RESTRICT to = static_cast<Type *>(m_Output) + start;                                                    \
    for (int x = first; x < end; ++x)                                                                                  \
    {                                                                                                                  \
      to[x] = static_cast<Type>(values[x]);                                                                            \
    }                                                                                                                  \
  }
      OM_PIXEL_TYPES(OM_STORE)
#undef OM_STORE
    };
    if (m_Task.outputType != (sizeof(Scalar) == sizeof(float) ? PixelFloat : PixelDouble) || m_Width < 8 * step)
    {
      throughScratch(0, m_Width);
      return;
    }
    // The whole cache lines in the middle go straight to the output.
    Scalar *      to = static_cast<Scalar *>(m_Output) + start;
    constexpr int line = std::max<int>(step, 64 / sizeof(Scalar));
    const int     first = static_cast<int>((line - reinterpret_cast<uintptr_t>(to) / sizeof(Scalar) % line) % line);
    const int     end = first + (m_Width - first) / line * line;
    throughScratch(0, first);
    this->Compute<VDirections>(y,
                               first,
                               end,
                               [to, streams = m_Streams](int x, Real value) HWY_ATTR
                               { streams ? hn::Stream(value, tag, to + x) : hn::Store(value, tag, to + x); });
    throughScratch(end, m_Width);
  }

  const void *                  m_Input;
  void *                        m_Output;
  const EdgeTask &              m_Task;
  const EdgeConstants<Scalar> & m_Constants;
  int                           m_Width;
  size_t                        m_Pitch;
  Scalar *                      m_Rows = nullptr;
  bool                          m_Streams = false;
};

template <typename TScalar>
void
Walk(const void * input, void * output, const EdgeTask & task, const EdgeConstants<TScalar> & constants)
{
  Walker<TScalar> walker(input, output, task, constants);
  task.directions == 2   ? walker.template Walk<2>()
  : task.directions == 3 ? walker.template Walk<3>()
                         : walker.template Walk<4>();
}

void
WalkFloats(const void * input, void * output, const EdgeTask & task, const EdgeConstants<float> & constants)
{
  Walk(input, output, task, constants);
}

void
WalkDoubles(const void * input, void * output, const EdgeTask & task, const EdgeConstants<double> & constants)
{
  Walk(input, output, task, constants);
}
} // namespace
} // namespace itk::om::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace itk::om
{
HWY_EXPORT(WalkFloats);
HWY_EXPORT(WalkDoubles);

void
HostEdges(const void * input, void * output, EdgeTask task, EdgeConstants<float> constants)
{
  HWY_DYNAMIC_DISPATCH(WalkFloats)(input, output, task, constants);
}

void
HostEdges(const void * input, void * output, EdgeTask task, EdgeConstants<double> constants)
{
  HWY_DYNAMIC_DISPATCH(WalkDoubles)(input, output, task, constants);
}
} // namespace itk::om
#endif
