#include "Comparer.h"

#include "EngineState.h"

namespace itk::om
{
void
Tools::Set(const Execution & execution, const SpeckleEngine::Job & job, const Progress & progress)
{
  bench.Set(job, execution.threads, progress);
  searcher.evaluations = 0;
  const auto drives = [](const Helper & helper, const Device * device) { return &helper.bench.GetDevice() == device; };
  if (!std::ranges::equal(m_Helpers, execution.helpers, drives))
  {
    m_Helpers.clear();
    for (Device * device : execution.helpers)
    {
      m_Helpers.emplace_back(*device);
    }
  }
  for (Helper & helper : m_Helpers)
  {
    helper.bench.Set(job, 1, [](float) {});
  }
}

void
Tools::Share(const Buffer & buffer, const std::function<Buffer &(Helper &)> & place)
{
  m_Staging.resize(buffer.bytes);
  if (buffer.memory)
  {
    bench.GetStream().Download(m_Staging.data(), buffer, buffer.bytes);
  }
  for (Helper & helper : m_Helpers)
  {
    if (buffer.memory)
    {
      helper.bench.GetStream().Store(place(helper), m_Staging);
    }
    else
    {
      place(helper) = {};
    }
  }
}

void
Tools::RefineOnAll(const Refiner::Request & request, Measurement * measurements)
{
  if (!m_Helpers.empty() && m_Helpers.front().reference.serial != request.reference.serial)
  {
    this->Share(request.reference.values, [](Helper & helper) -> Buffer & { return helper.reference.values; });
    this->Share(request.reference.mask, [](Helper & helper) -> Buffer & { return helper.reference.mask; });
    for (int axis = 0; axis < 3; ++axis)
    {
      this->Share(request.reference.gradients[axis],
                  [axis](Helper & helper) -> Buffer & { return helper.reference.gradients[axis]; });
    }
    m_Helpers.front().reference.serial = request.reference.serial;
  }
  if (!m_Helpers.empty() && m_Helpers.front().target.serial != request.target.serial)
  {
    this->Share(request.target.spline, [](Helper & helper) -> Buffer & { return helper.target.spline; });
    m_Helpers.front().target.serial = request.target.serial;
  }
  const size_t parts = 1 + m_Helpers.size();
  DriveEach(parts,
            [&](size_t part)
            {
              const size_t first = request.count * part / parts;
              Helper *     helper = part == 0 ? nullptr : &*std::next(m_Helpers.begin(), std::ptrdiff_t(part) - 1);
              (helper ? helper->refiner : refiner)
                .Run({ helper ? helper->reference : request.reference,
                       helper ? helper->target : request.target,
                       request.plans,
                       request.count * (part + 1) / parts - first,
                       [&](size_t index) { return request.siteOf(first + index); },
                       request.progress },
                     measurements + first,
                     nullptr);
            });
}
} // namespace itk::om
