#include "itkHologramAutofocus.h"

#include "omError.h"

namespace itk
{
namespace
{
double
SharpnessOf(const float * plane, std::ptrdiff_t width, std::ptrdiff_t height)
{
  double sum = 0;
  double squares = 0;
  for (std::ptrdiff_t y = 1; y < height - 1; ++y)
  {
    const float * row = plane + y * width;
    float         rowSum = 0;
    float         rowSquares = 0;
#pragma omp simd reduction(+ : rowSum, rowSquares)
    for (std::ptrdiff_t x = 1; x < width - 1; ++x)
    {
      const float across = row[x + 1] - row[x - 1];
      const float down = row[x + width] - row[x - width];
      rowSquares += across * across + down * down;
      rowSum += std::sqrt(across * across + down * down);
    }
    sum += rowSum;
    squares += rowSquares;
  }
  const auto count = double((width - 2) * (height - 2));
  return sum > 0 ? std::pow(std::max(squares * count / (sum * sum) - 1, 0.0), 0.25) : 0;
}
} // namespace

double
HologramAutofocus::FindDepth(StackType * stack)
{
  if (!stack)
  {
    om::Fail("Autofocus needs a stack.");
  }
  stack->UpdateOutputInformation();
  const StackType::RegionType whole = stack->GetLargestPossibleRegion();
  const auto                  width = std::ptrdiff_t(whole.GetSize(0));
  const auto                  height = std::ptrdiff_t(whole.GetSize(1));
  const auto                  planes = std::ptrdiff_t(whole.GetSize(2));
  if (std::min({ width, height, planes }) < 3)
  {
    om::Fail("Autofocus needs at least 3 planes of 3 x 3 pixels.");
  }
  const std::ptrdiff_t atOnce = std::max<std::ptrdiff_t>(2, (1 << 25) / (width * height));
  m_Sharpness.assign(planes, 0);
  for (std::ptrdiff_t first = 0; first < planes; first += atOnce)
  {
    StackType::RegionType part = whole;
    part.SetIndex(2, whole.GetIndex(2) + first);
    part.SetSize(2, std::min(atOnce, planes - first));
    stack->SetRequestedRegion(part);
    stack->Update();
    const float * pixels = stack->GetBufferPointer() + stack->ComputeOffset(part.GetIndex());
#pragma omp parallel for
    for (std::ptrdiff_t plane = 0; plane < std::ptrdiff_t(part.GetSize(2)); ++plane)
    {
      m_Sharpness[first + plane] = SharpnessOf(pixels + plane * width * height, width, height);
    }
  }
  stack->SetRequestedRegionToLargestPossibleRegion();

  const auto peak = std::ranges::max_element(m_Sharpness);
  if (!(*peak > 1.01 * std::max(m_Sharpness.front(), m_Sharpness.back())))
  {
    om::Fail("No plane is clearly sharper than the first and the last: the object is outside the depth range, or there "
             "is none.");
  }
  const double plane = double(whole.GetIndex(2) + (peak - m_Sharpness.begin())) +
                       (peak[1] - peak[-1]) / (2 * (2 * *peak - peak[1] - peak[-1]));
  return stack->GetOrigin()[2] + plane * stack->GetSpacing()[2];
}
} // namespace itk
