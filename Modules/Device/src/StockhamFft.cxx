#include "StockhamFft.h"

#include "LineFft.h"

#include <utility>

namespace itk::om
{
extern const Program StockhamProgram;

namespace
{
constexpr int groupSize = 128;
constexpr int largestRadix = 32;

/** At most `stages` radices whose product is `size`, as even as can be, in ascending order; or none. */
std::vector<int>
Factorize(int size, int stages, int largest = largestRadix)
{
  for (int radix = 2; radix <= largest && stages > 0; ++radix)
  {
    if (size % radix == 0 && std::pow(radix, stages) >= size)
    {
      if (std::vector<int> radices = Factorize(size / radix, stages - 1, radix); radix == size || !radices.empty())
      {
        radices.push_back(radix);
        return radices;
      }
    }
  }
  return {};
}

/** Each stage is a pass over memory, so the fewest win. */
std::vector<int>
FewestRadices(int size)
{
  std::vector<int> radices;
  for (int stages = 1; stages < 8 && radices.empty(); ++stages)
  {
    radices = Factorize(size, stages);
  }
  return radices;
}

Grid
GridOf(size_t items)
{
  return { int(DivideUp<size_t>(items, groupSize)), 1, groupSize };
}
} // namespace

void
StockhamFft::Plan(Stream & stream, int size, Axis & axis)
{
  if (axis.size == size)
  {
    return;
  }
  Axis planned{ size, size, FewestRadices(size), {}, {} };
  if (size > 1 && planned.radices.empty())
  {
    const LineFft bluestein(size);
    planned.padded = int(bluestein.ChirpSpectrum().size());
    planned.radices = FewestRadices(planned.padded);
    stream.Store(planned.chirp, bluestein.Chirp());
    stream.Store(planned.chirpSpectrum, bluestein.ChirpSpectrum());
  }
  axis = std::move(planned);
}

Buffer
StockhamFft::Run(Stream & stream, const Buffer & frames, int width, int height, int rows, int count)
{
  Plan(stream, height, m_Axes[0]);
  Plan(stream, width, m_Axes[1]);
  const size_t elements = size_t(width) * height * count;
  const size_t room = std::max(elements / height * m_Axes[0].padded, elements / width * m_Axes[1].padded);
  stream.GetDevice().Reserve(m_Scratch[0], sizeof(float2) * room);
  stream.GetDevice().Reserve(m_Scratch[1], room > elements ? sizeof(float2) * room : 0);

  Buffer     data = frames;
  const auto advance = [&]
  {
    const Buffer & other = room > elements ? m_Scratch[1] : frames;
    return std::exchange(data, data.memory == m_Scratch[0].memory ? other : m_Scratch[0]);
  };
  for (const Axis & axis : m_Axes)
  {
    const bool   alongY = &axis == m_Axes.data();
    const int    columns = alongY ? width : 1;
    const size_t lines = elements / axis.size - (alongY ? 0 : height - rows);
    const auto   transform = [&]
    {
      int done = 1;
      for (const int radix : axis.radices)
      {
        const Kernel<const float2 *, float2 *, unsigned, unsigned, unsigned, unsigned> stage{
          { &StockhamProgram, "Stage", radix }, nullptr
        };
        const size_t butterflies = lines * axis.padded / radix;
        const Buffer in = advance();
        stream.Launch(stage, GridOf(butterflies), in, data, butterflies, axis.padded, columns, done);
        done *= radix;
      }
    };
    const auto scale = [&](const Buffer & factors, int inSize, int outSize, bool mirrored)
    {
      const Kernel<const float2 *, float2 *, const float2 *, unsigned, unsigned, unsigned, unsigned, int> kernel{
        { &StockhamProgram, "Scale", axis.radices.front() }, nullptr
      };
      const Buffer in = advance();
      stream.Launch(
        kernel, GridOf(lines * outSize), in, data, factors, lines * outSize, inSize, outSize, columns, mirrored);
    };
    if (axis.padded == axis.size)
    {
      transform();
      continue;
    }
    scale(axis.chirp, axis.size, axis.padded, false);
    transform();
    scale(axis.chirpSpectrum, axis.padded, axis.padded, false);
    transform();
    scale(axis.chirp, axis.padded, axis.size, true);
  }
  return data;
}
} // namespace itk::om
