#include "ProgressBar.h"

#include "omSystem.h"

#include <algorithm>
#include <utility>

namespace itk::om
{
static bool forSlicer = false;

SlicerProgress::SlicerProgress(std::string name, bool on)
  : m_Name(std::move(name))
{
  forSlicer = on;
  if (on)
  {
    std::cout << "<filter-start>\n<filter-name>" << m_Name << "</filter-name>\n<filter-comment>" << m_Name
              << "</filter-comment>\n</filter-start>" << '\n'
              << std::flush;
  }
}

SlicerProgress::~SlicerProgress()
{
  if (forSlicer)
  {
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - m_Start;
    std::cout << "<filter-end>\n<filter-name>" << m_Name << "</filter-name>\n<filter-time>" << time.count()
              << "</filter-time>\n</filter-end>\n";
  }
}

std::function<void(float)>
ProgressBar::AsProgress()
{
  return [this, last = 0.0f](float fraction) mutable { this->Advance(fraction - std::exchange(last, fraction)); };
}

ProgressBar::ProgressBar(size_t steps)
  : m_Visible(forSlicer || ErrorsGoToTerminal())
  , m_Steps(static_cast<double>(steps))
{
}

ProgressBar::~ProgressBar()
{
  if (m_Percent >= 0 && !forSlicer)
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
  if (const int percent = std::clamp(static_cast<int>(100 * m_Done / m_Steps + 0.01), 0, 100);
      m_Visible && percent > m_Percent)
  {
    m_Percent = percent;
    if (forSlicer)
    {
      std::cout << "<filter-progress>" << percent / 100.0 << "</filter-progress>\n" << std::flush;
      return;
    }
    const int filled = percent * width / 100;
    std::cerr << "\r[" + std::string(filled, '#') + std::string(width - filled, ' ') + "] " + std::to_string(percent) +
                   '%';
  }
}
} // namespace itk::om
