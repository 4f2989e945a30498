#include "StagedStream.h"

namespace itk::om
{
size_t
StagedStream::PrepareStages(size_t bytes)
{
  const size_t step = std::clamp<size_t>(DivideUp<size_t>(bytes, 4), 1 << 20, 16 << 20);
  if (m_StageBytes < step)
  {
    this->Finish();
    m_Stages = { this->AllocatePinned(step), this->AllocatePinned(step) };
    m_StageBytes = step;
  }
  return step;
}

void
StagedStream::CopyIn(const Buffer & to, const void * from, size_t bytes)
{
  const size_t step = this->PrepareStages(bytes);
  int          stage = 0;
  for (size_t start = 0; start < bytes; start += step, stage = 1 - stage)
  {
    const size_t count = std::min(step, bytes - start);
    this->WaitForStage(stage);
    CopyInParallel(m_Stages[stage].get(), static_cast<const char *>(from) + start, count, this->GetThreads());
    this->Cross(stage, Direction::ToDevice, m_Stages[stage].get(), to, start, count);
  }
}

void
StagedStream::CopyOut(void * to, const Buffer & from, size_t bytes)
{
  if (this->IsPinned(to, bytes))
  {
    this->Cross(0, Direction::ToHost, to, from, 0, bytes);
    this->WaitForStage(0);
    return;
  }
  const size_t step = this->PrepareStages(bytes);
  const auto   request = [&](int stage, size_t start)
  {
    if (start < bytes)
    {
      this->Cross(stage, Direction::ToHost, m_Stages[stage].get(), from, start, std::min(step, bytes - start));
    }
  };
  int stage = 0;
  request(stage, 0);
  for (size_t start = 0; start < bytes; start += step, stage = 1 - stage)
  {
    request(1 - stage, start + step);
    this->WaitForStage(stage);
    CopyInParallel(static_cast<char *>(to) + start,
                   m_Stages[stage].get(),
                   std::min(step, bytes - start),
                   this->GetThreads(),
                   bytes > (1 << 20));
  }
}
} // namespace itk::om
