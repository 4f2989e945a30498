#include "ProgressBar.h"

#include "omSystem.h"

#include <algorithm>

namespace itk::om
{
ProgressBar::ProgressBar(size_t steps)
  : m_Visible(ErrorsGoToTerminal())
  , m_Steps(static_cast<double>(steps))
{
}

ProgressBar::~ProgressBar()
{
  if (m_Percent >= 0)
  {
    std::cerr << "\r\033[K";
  }
}

void
ProgressBar::Watch(ProcessObject & filter)
{
  if (!m_Visible)
  {
    return;
  }
  const auto last = std::make_shared<float>(0);
  filter.AddObserver(StartEvent(), [last](const EventObject &) { *last = 0; });
  filter.AddObserver(ProgressEvent(),
                     [this, &filter, last](const EventObject &)
                     {
                       this->Advance(filter.GetProgress() - *last);
                       *last = filter.GetProgress();
                     });
}

void
ProgressBar::Advance(double steps)
{
  constexpr int          width = 50;
  const std::scoped_lock lock(m_Mutex);
  m_Done += steps;
  if (const int percent = std::clamp(static_cast<int>(100 * m_Done / m_Steps + 0.01), 0, 100); percent > m_Percent)
  {
    m_Percent = percent;
    const int filled = percent * width / 100;
    std::cerr << "\r[" + std::string(filled, '#') + std::string(width - filled, ' ') + "] " + std::to_string(percent) +
                   '%';
  }
}
} // namespace itk::om
