#include "itkMedianBackground.h"

#include "omError.h"
#include "omPixelType.h"
#include "omSystem.h"

namespace itk
{
namespace
{
constexpr std::ptrdiff_t run = 256;
using Run = std::array<float, run>;

/** Sorts each column, with Batcher's merge exchange (Knuth, algorithm 5.2.2M), which has no branch on the values. */
void
SortColumns(std::vector<Run> & rows)
{
  const size_t count = rows.size();
  size_t       top = 1;
  while (2 * top < count)
  {
    top *= 2;
  }
  for (size_t p = top; p > 0; p /= 2)
  {
    for (size_t q = top, r = 0, d = p; d > 0; d = q - p, q /= 2, r = p)
    {
      for (size_t i = 0; i + d < count; ++i)
      {
        if ((i & p) != r)
        {
          continue;
        }
        float * low = rows[i].data();
        float * high = rows[i + d].data();
#pragma omp simd
        for (std::ptrdiff_t x = 0; x < run; ++x)
        {
          const float a = low[x];
          const float b = high[x];
          low[x] = a < b ? a : b;
          high[x] = a > b ? a : b;
        }
      }
    }
  }
}

MedianBackground::ImageType::Pointer
Like(const ImageBase<2> & frame)
{
  auto image = MedianBackground::ImageType::New();
  image->CopyInformation(&frame);
  image->SetRegions(frame.GetBufferedRegion());
  image->Allocate();
  om::PreferHugePages(image->GetBufferPointer(), sizeof(float) * image->GetPixelContainer()->Size());
  return image;
}
} // namespace

void
MedianBackground::AddFrame(const ImageBase<2> * frame)
{
  if (m_WindowSize < 3 || m_WindowSize > 255)
  {
    om::Fail("The background's window must have from 3 to 255 frames, not ", m_WindowSize, ".");
  }
  ImageType::Pointer copy;
  om::ForEachPixelType(
    [&](auto pixel)
    {
      if (const auto * typed = dynamic_cast<const Image<decltype(pixel), 2> *>(frame))
      {
        copy = Like(*frame);
        // NaN would not sort.
        std::transform(typed->GetBufferPointer(),
                       typed->GetBufferPointer() + copy->GetBufferedRegion().GetNumberOfPixels(),
                       copy->GetBufferPointer(),
                       [](float value) { return std::isnan(value) ? INFINITY : value; });
      }
    });
  if (!copy)
  {
    om::Fail("A frame's pixels must be 8- or 16-bit integers, float or double.");
  }
  const auto size = copy->GetBufferedRegion().GetSize();
  if (!m_Frames.empty() && size != m_Frames.back()->GetBufferedRegion().GetSize())
  {
    om::Fail("The frame has ",
             size,
             " pixels, but those before it have ",
             m_Frames.back()->GetBufferedRegion().GetSize(),
             ".");
  }
  m_Frames.push_back(copy);
  m_Frames.erase(m_Frames.begin(), m_Frames.end() - std::min<std::ptrdiff_t>(m_Frames.size(), m_WindowSize));
  m_Background = nullptr;
  this->Modified();
}

auto
MedianBackground::GetBackground() -> ImageType *
{
  if (m_Frames.size() < 3)
  {
    om::Fail("A median background needs at least 3 frames, not ", m_Frames.size(), ".");
  }
  if (m_Background)
  {
    return m_Background;
  }
  m_Background = Like(*m_Frames.back());
  const auto pixels = std::ptrdiff_t(m_Background->GetBufferedRegion().GetNumberOfPixels());
  float *    median = m_Background->GetBufferPointer();
#pragma omp parallel
  {
    std::vector<Run> rows(m_Frames.size());
#pragma omp for
    for (std::ptrdiff_t first = 0; first < pixels; first += run)
    {
      const std::ptrdiff_t count = std::min(run, pixels - first);
      for (size_t frame = 0; frame < rows.size(); ++frame)
      {
        std::copy_n(m_Frames[frame]->GetBufferPointer() + first, count, rows[frame].begin());
      }
      SortColumns(rows);
      for (std::ptrdiff_t x = 0; x < count; ++x)
      {
        median[first + x] = (rows[(rows.size() - 1) / 2][x] + rows[rows.size() / 2][x]) / 2;
      }
    }
  }
  return m_Background;
}
} // namespace itk
