#include "Plot.h"

#include "Table.h"
#include "Text.h"
#include "itksys/Base64.h"
#include "omError.h"

#include <algorithm>
#include <cmath>
#include <png.h>

namespace itk::om
{
namespace
{
// Of the page's area around a chart's frame, and the most that the frame takes.
constexpr double left = 66;
constexpr double top = 10;
constexpr double right = 104;
constexpr double bottom = 44;
constexpr double longest = 390;

std::string
Css(const Colour & colour)
{
  return ToText("rgb(", +colour[0], ',', +colour[1], ',', +colour[2], ')');
}

std::string
Text(double x, double y, const char * anchor, const std::string & text, bool upward = false)
{
  return ToText("<text transform='translate(",
                x,
                ' ',
                y,
                upward ? ") rotate(-90)" : ")",
                "' text-anchor='",
                anchor,
                "' dy='.35em'>",
                Escaped(text),
                "</text>");
}

std::string
Box(double x, double y, double width, double height, const std::string & paint)
{
  return ToText("<rect x='", x, "' y='", y, "' width='", width, "' height='", height, "' ", paint, "/>");
}

double
FractionOf(double value, const Range & range)
{
  return (value - range[0]) / (range[1] - range[0]);
}

/** Round numbers, about `count` of them. */
std::vector<double>
Ticks(const Range & range, double count)
{
  const auto [least, most] = std::minmax(range[0], range[1]);
  const double wanted = (most - least) / count;
  const double decade = std::pow(10, std::floor(std::log10(wanted)));
  const double step = decade * (wanted > 7 * decade ? 10 : wanted > 3 * decade ? 5 : wanted > 1.4 * decade ? 2 : 1);
  std::vector<double> ticks;
  for (int k = 0; k < 20 && (std::ceil(least / step) + k) * step <= most; ++k)
  {
    ticks.push_back((std::ceil(least / step) + k) * step);
  }
  return ticks;
}

std::string
PngUrl(const std::vector<Colour> & pixels, size_t width)
{
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.width = width;
  image.height = pixels.size() / width;
  image.format = PNG_FORMAT_RGBA;
  std::vector<unsigned char> bytes(PNG_IMAGE_PNG_SIZE_MAX(image));
  png_alloc_size_t           size = bytes.size();
  if (!png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, nullptr))
  {
    Fail("Cannot make the report's picture: ", image.message, ".");
  }
  std::string text(size / 3 * 4 + 8, '\0');
  text.resize(itksysBase64_Encode(bytes.data(), size, reinterpret_cast<unsigned char *>(text.data()), 0));
  return "data:image/png;base64," + text;
}
} // namespace

Colour
CategoryColour(size_t index)
{
  constexpr std::array<uint32_t, 8> colours{ 0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7,
                                             0xe69f00, 0x56b4e9, 0xf0e442, 0x000000 };
  const uint32_t                    colour = colours[index % colours.size()];
  return { uint8_t(colour >> 16), uint8_t(colour >> 8), uint8_t(colour), 255 };
}

Colour
ScaleColour(double fraction)
{
  constexpr double stops[5][3] = {
    { 60, 10, 90 }, { 55, 85, 145 }, { 30, 145, 140 }, { 100, 200, 95 }, { 250, 230, 40 }
  };
  Colour colour{};
  if (!std::isnan(fraction))
  {
    const double at = 4 * std::clamp(fraction, 0.0, 1.0);
    const int    stop = std::min(int(at), 3);
    for (int i = 0; i < 3; ++i)
    {
      colour[i] = uint8_t(stops[stop][i] + (at - stop) * (stops[stop + 1][i] - stops[stop][i]));
    }
    colour[3] = 225;
  }
  return colour;
}

Range
RangeOf(std::vector<float> values, double fraction)
{
  std::erase_if(values, [](float value) { return !std::isfinite(value); });
  if (values.empty())
  {
    return { 0, 1 };
  }
  std::ranges::sort(values);
  const auto  outer = size_t(fraction * double(values.size()));
  const Range range{ values[outer], values[values.size() - 1 - outer] };
  // Four digits tell the ticks apart.
  const double missing = std::max(std::max(0.005 * std::abs(range[1]), 1e-9) - (range[1] - range[0]), 0.0);
  return { range[0] - missing / 2, range[1] + missing / 2 };
}

Plot::Plot(Axis x, Axis y, bool equal)
  : m_X(std::move(x))
  , m_Y(std::move(y))
{
  const double aspect = equal ? std::abs((m_Y.range[1] - m_Y.range[0]) / (m_X.range[1] - m_X.range[0])) : 0.66;
  m_Size = { longest * std::min(1.0, 1 / aspect), longest * std::min(1.0, aspect) };
}

Range
Plot::OnPage(double x, double y) const
{
  return { m_Size[0] * FractionOf(x, m_X.range), m_Size[1] * (1 - FractionOf(y, m_Y.range)) };
}

void
Plot::AddPicture(const std::array<size_t, 2> &                 size,
                 const Range &                                 x,
                 const Range &                                 y,
                 const std::function<Colour(size_t, size_t)> & cell)
{
  const size_t        step = 1 + (std::max(size[0], size[1]) - 1) / 640;
  const size_t        width = 1 + (size[0] - 1) / step;
  std::vector<Colour> pixels(width * (1 + (size[1] - 1) / step));
  for (size_t i = 0; i < pixels.size(); ++i)
  {
    pixels[i] = cell(i % width * step, i / width * step);
  }
  const Range first = this->OnPage(x[0], y[0]);
  const Range last = this->OnPage(x[1], y[1]);
  m_Inside += ToText("<image width='1' height='1' preserveAspectRatio='none' style='image-rendering:",
                     width < 200 ? "pixelated" : "auto",
                     "' transform='matrix(",
                     last[0] - first[0],
                     " 0 0 ",
                     last[1] - first[1],
                     ' ',
                     first[0],
                     ' ',
                     first[1],
                     ")' href='",
                     PngUrl(pixels, width),
                     "'/>");
}

void
Plot::AddGreyPicture(const std::array<size_t, 2> & size, const Range & x, const Range & y, const float * values)
{
  std::vector<float> sample;
  for (size_t i = 0; i < size[0] * size[1]; i += 1 + size[0] * size[1] / 100003)
  {
    sample.push_back(values[i]);
  }
  const Range range = RangeOf(sample, 0.0002);
  this->AddPicture(size,
                   x,
                   y,
                   [&](size_t column, size_t row)
                   {
                     const double fraction = FractionOf(values[row * size[0] + column], range);
                     const auto   grey = uint8_t(fraction > 0 ? 255 * std::min(fraction, 1.0) : 0);
                     return Colour{ grey, grey, grey, 255 };
                   });
}

void
Plot::AddMark(double x, double y, double radius, const Colour & colour, bool filled)
{
  const Range at = this->OnPage(x, y);
  m_Inside += ToText("<circle cx='",
                     at[0],
                     "' cy='",
                     at[1],
                     "' r='",
                     radius,
                     filled ? "' fill='" : "' fill='none' stroke='",
                     Css(colour),
                     "'/>");
}

void
Plot::AddLine(const std::vector<Range> & points, const Colour & colour)
{
  std::string path;
  bool        joined = false;
  for (const auto & [x, y] : points)
  {
    const Range at = this->OnPage(x, y);
    path += std::isnan(y) ? "" : ToText(joined ? 'L' : 'M', at[0], ' ', at[1], joined ? "" : "h0");
    joined = !std::isnan(y);
  }
  m_Inside += ToText("<path d='",
                     path,
                     "' fill='none' stroke-linecap='round' stroke-width='",
                     points.size() == 1 ? 8 : 2,
                     "' stroke='",
                     Css(colour),
                     "'/>");
}

void
Plot::AddLegend(const std::string & label, const Colour & colour)
{
  const double y = 8 + 18 * m_Legends++;
  m_Beside += Box(8, y - 5, 10, 10, "fill='" + Css(colour) + "'") + Text(22, y, "start", label);
}

void
Plot::AddColourBar(const Axis & scale)
{
  constexpr int steps = 48;
  const double  height = std::max(m_Size[1], 120.0);
  for (int step = 0; step < steps; ++step)
  {
    m_Beside += Box(8,
                    height * (steps - 1 - step) / steps,
                    12,
                    height / steps + 0.5,
                    "fill='" + Css(ScaleColour((step + 0.5) / steps)) + "'");
  }
  for (const double tick : Ticks(scale.range, std::max(2.0, height / 60)))
  {
    m_Beside += Text(24, height * (1 - FractionOf(tick, scale.range)), "start", Rounded(tick));
  }
  m_Beside += Text(right - 10, height / 2, "middle", scale.label, true);
}

std::string
Plot::Svg() const
{
  const auto [width, height] = m_Size;
  std::string svg = ToText(
    "<svg viewBox='", -left, ' ', -top, ' ', left + longest + right, ' ', top + std::max(height + bottom, 140.0), "'>");
  for (const double tick : Ticks(m_X.range, std::max(2.0, width / 70)))
  {
    const double x = this->OnPage(tick, 0)[0];
    svg += Box(x - 0.5, height, 1, 4, "") + Text(x, height + 13, "middle", Rounded(tick));
  }
  for (const double tick : Ticks(m_Y.range, std::max(2.0, height / 55)))
  {
    const double y = this->OnPage(0, tick)[1];
    svg += Box(-4, y - 0.5, 4, 1, "") + Text(-7, y, "end", Rounded(tick));
  }
  return ToText(svg,
                Text(width / 2, height + 32, "middle", m_X.label),
                Text(10 - left, height / 2, "middle", m_Y.label, true),
                "<g>",
                m_Inside,
                "</g>",
                Box(0, 0, width, height, "fill='none' stroke='#1c2430'"),
                "<g transform='translate(",
                width,
                " 0)'>",
                m_Beside,
                "</g></svg>");
}
} // namespace itk::om
