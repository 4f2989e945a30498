#ifndef Plot_h
#define Plot_h

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace itk::om
{
/** Red, green, blue and opacity. */
using Colour = std::array<uint8_t, 4>;
using Range = std::array<double, 2>;

/** Colours that colour-blind readers tell apart too (Okabe and Ito). */
Colour
CategoryColour(size_t index);

/** From dark blue through green to yellow, for 0 to 1. NaN is clear. */
Colour
ScaleColour(double fraction);

/** Of the finite values, without the outermost `fraction` at each end. It is never empty. */
Range
RangeOf(std::vector<float> values, double fraction = 0);

/** A chart in SVG. */
class Plot
{
public:
  struct Axis
  {
    std::string label;
    Range       range; ///< at the left or bottom, and at the other end
  };

  /** With `equal`, both axes have one scale. */
  Plot(Axis x, Axis y, bool equal = false);

  /** A picture of `size` cells, the first at (x[0], y[0]), whose outer edges are the two ranges. A large one is thinned
   * out.
   */
  void
  AddPicture(const std::array<size_t, 2> &                 size,
             const Range &                                 x,
             const Range &                                 y,
             const std::function<Colour(size_t, size_t)> & cell);

  /** The same, in grey between the values' own ends. */
  void
  AddGreyPicture(const std::array<size_t, 2> & size, const Range & x, const Range & y, const float * values);

  /** `radius` is on the page. */
  void
  AddMark(double x, double y, double radius, const Colour & colour, bool filled);

  /** It has gaps at NaN. */
  void
  AddLine(const std::vector<Range> & points, const Colour & colour);

  void
  AddLegend(const std::string & label, const Colour & colour);

  void
  AddColourBar(const Axis & scale);

  std::string
  Svg() const;

private:
  Range
  OnPage(double x, double y) const;

  Axis        m_X;
  Axis        m_Y;
  Range       m_Size;
  int         m_Legends = 0;
  std::string m_Inside;
  std::string m_Beside;
};
} // namespace itk::om

#endif
