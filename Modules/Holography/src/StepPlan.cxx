#include "StepPlan.h"

#include "Stream.h"

namespace itk::om
{
namespace
{
/** The first of the two most even stages of a step's radix, or 0 if there are none. */
int
FirstStageOf(int radix)
{
#define OM_LISTED(size) size,
  constexpr int radices[] = { OM_STEP_RADICES(OM_LISTED) };
#undef OM_LISTED
  for (const int first : radices)
  {
    if (radix % first == 0 && radix / first <= first &&
        std::count(std::begin(radices), std::end(radices), radix / first))
    {
      return first;
    }
  }
  return 0;
}

/** At most `steps` radices whose product is `size`, as even as can be; or none. */
std::vector<int>
Factorize(int size, int steps, int largest = StepTile / (FewestStepLanes + 1))
{
  for (int radix = 1; radix <= largest && steps > 0; ++radix)
  {
    if (size % radix == 0 && std::pow(radix, steps) >= size && FirstStageOf(radix) > 0)
    {
      if (std::vector<int> radices = Factorize(size / radix, radix == size ? 0 : steps - 1, radix);
          radix == size || !radices.empty())
      {
        radices.push_back(radix);
        return radices;
      }
    }
  }
  return {};
}

/** Each step is a pass over memory, so the fewest win. */
std::vector<int>
FewestRadices(int size)
{
  std::vector<int> radices;
  for (int steps = 1; steps <= 4 && radices.empty(); ++steps)
  {
    radices = Factorize(size, steps);
  }
  return radices;
}

Step
StepOf(int length, int radix, int done)
{
  Step step{};
  step.first = FirstStageOf(radix);
  step.second = radix / FirstStageOf(radix);
  step.span = DivisorOf(length / radix);
  step.done = DivisorOf(done);
  while (2 << step.laneBits <= MostStepLanes && radix * ((2 << step.laneBits) + 1) <= StepTile)
  {
    ++step.laneBits;
  }
  step.inLength = step.outLength = length;
  return step;
}
} // namespace

StepPlan::StepPlan(int size, int outputs)
  : length(size)
{
  std::vector<int> radices = FewestRadices(size);
  if (radices.empty())
  {
    length = LineFft::FastSize(size + outputs - 1);
    chirps = MakeChirps(size, outputs, LineFft(length));
    radices = FewestRadices(length);
  }
  int done = 1;
  for (const int radix : radices)
  {
    steps.push_back(StepOf(length, radix, done));
    done *= radix;
  }
  if (length > size)
  {
    // The second transform begins within the last step of the first.
    steps.back().convolves = 1;
    done = radices.back();
    for (size_t i = 0; i + 1 < radices.size(); done *= radices[i++])
    {
      steps.push_back(StepOf(length, radices[i], done));
    }
    steps.front().chirpsIn = steps.back().chirpsOut = 1;
  }
  steps.front().inLength = size;
  steps.back().outLength = outputs;
}

Divisor
DivisorOf(unsigned int value)
{
  unsigned int shift = 31;
  while (1ULL << (shift - 31) < value)
  {
    ++shift;
  }
  return { value, static_cast<unsigned int>(DivideUp<unsigned long long>(1ULL << shift, value)), shift };
}
} // namespace itk::om
