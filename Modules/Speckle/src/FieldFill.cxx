#include "Lattice.h"
#include "itk_eigen.h"
#include "omError.h"
#include "omSpeckleEngine.h"

#include ITK_EIGEN(Dense)

namespace itk::om
{
namespace
{
using Vector = Eigen::Vector3d;

/** The least-squares affine field. It has no slope along a direction in which the points do not spread. */
class Trend
{
public:
  Trend(const Lattice & lattice, const std::vector<size_t> & points, const std::vector<Vector> & values)
  {
    for (const size_t point : points)
    {
      m_Centre += Position(lattice.CellOf(point)) / double(points.size());
      m_Mean += values[point] / double(points.size());
    }
    Eigen::Matrix3d spread = 1e-6 * Eigen::Matrix3d::Identity();
    for (const size_t point : points)
    {
      const Vector offset = Position(lattice.CellOf(point)) - m_Centre;
      spread += offset * offset.transpose();
      m_Slope += (values[point] - m_Mean) * offset.transpose();
    }
    m_Slope *= spread.inverse();
  }

  Vector
  At(const Int3 & cell) const
  {
    return m_Mean + m_Slope * (Position(cell) - m_Centre);
  }

private:
  static Vector
  Position(const Int3 & cell)
  {
    return Eigen::Vector3i(cell.data()).cast<double>();
  }

  Vector          m_Centre = Vector::Zero();
  Vector          m_Mean = Vector::Zero();
  Eigen::Matrix3d m_Slope = Eigen::Matrix3d::Zero();
};
} // namespace

void
FillField(const float * field, int dimension, const std::array<int, 3> & size, int margin, double * filled)
{
  const Int3    shift{ margin, margin, dimension == 3 ? margin : 0 };
  const Lattice lattice{ { size[0] + 2 * shift[0], size[1] + 2 * shift[1], size[2] + 2 * shift[2] } };

  std::vector<Vector> values(lattice.Size(), Vector::Zero());
  std::vector<int>    layers(lattice.Size(), -1); // how far a point is from those that were measured
  std::vector<size_t> order;
  Lattice{ size }.ForBox({},
                         size,
                         [&](size_t index, const Int3 & cell)
                         {
                           const size_t point =
                             lattice.IndexOf({ cell[0] + shift[0], cell[1] + shift[1], cell[2] + shift[2] });
                           if (std::isfinite(field[index * dimension]))
                           {
                             std::copy_n(field + index * dimension, dimension, values[point].data());
                             layers[point] = 0;
                             order.push_back(point);
                           }
                         });
  if (order.empty())
  {
    Fail("There is no transform, because no point was measured.");
  }

  const Trend trend(lattice, order, values);
  for (size_t next = 0; next < order.size(); ++next)
  {
    const size_t point = order[next];
    Vector       residual = Vector::Zero();
    int          count = 0;
    lattice.ForAround(lattice.CellOf(point),
                      1,
                      [&](size_t other, const Int3 & cell)
                      {
                        if (layers[other] < 0)
                        {
                          layers[other] = layers[point] + 1;
                          order.push_back(other);
                        }
                        else if (layers[other] < layers[point])
                        {
                          residual += values[other] - trend.At(cell);
                          ++count;
                        }
                      });
    if (count > 0)
    {
      values[point] = trend.At(lattice.CellOf(point)) + residual / count;
    }
    std::copy_n(values[point].data(), dimension, filled + point * dimension);
  }
}
} // namespace itk::om
