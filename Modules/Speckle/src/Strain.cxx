#include "omStrain.h"

#include "Lattice.h"
#include "Stream.h"
#include "itk_eigen.h"

#include ITK_EIGEN(Dense)
#include <optional>

namespace itk::om
{
namespace
{
template <int VDimension>
class StrainWindows
{
public:
  explicit StrainWindows(const StrainJob & job)
    : m_Job(job)
    , m_Grid{ job.size }
  {
    m_ToIndex =
      Matrix::NullaryExpr([&](Eigen::Index row, Eigen::Index column) { return job.toPhysical[row][column]; }).inverse();
  }

  void
  Write(size_t point) const
  {
    constexpr int components = VDimension * (VDimension + 1) / 2;
    Matrix        tensor = Matrix::Constant(NAN);
    Vector        principal = Vector::Constant(NAN);
    if (const auto gradient = this->FitGradient(point))
    {
      // From the displacement's gradient rather than from F, so that small strains lose no digits.
      const Matrix green = (*gradient + gradient->transpose() + gradient->transpose() * *gradient) / 2;
      const bool   isGreen = m_Job.measure == SpeckleEnums::Strain::GreenLagrange;
      Eigen::SelfAdjointEigenSolver<Matrix> solver;
      solver.computeDirect(green, isGreen ? Eigen::EigenvaluesOnly : Eigen::ComputeEigenvectors);
      principal = solver.eigenvalues().unaryExpr([&](double value) { return this->FromGreen(value); });
      tensor =
        isGreen ? green : Matrix(solver.eigenvectors() * principal.asDiagonal() * solver.eigenvectors().transpose());
    }
    float * component = m_Job.tensors + point * components;
    for (int row = 0; row < VDimension; ++row)
    {
      m_Job.principal[point * VDimension + row] = float(principal[VDimension - 1 - row]);
      for (int column = row; column < VDimension; ++column)
      {
        *component++ = float(tensor(row, column));
      }
    }
  }

private:
  using Vector = Eigen::Matrix<double, VDimension, 1>;
  using Matrix = Eigen::Matrix<double, VDimension, VDimension>;

  double
  FromGreen(double green) const
  {
    return m_Job.measure == SpeckleEnums::Strain::Engineering ? 2 * green / (1 + std::sqrt(1 + 2 * green))
           : m_Job.measure == SpeckleEnums::Strain::Hencky    ? std::log1p(2 * green) / 2
                                                              : green;
  }

  std::optional<Vector>
  DisplacementOf(size_t point) const
  {
    const Vector value = Eigen::Map<const Eigen::Matrix<float, VDimension, 1>>(m_Job.displacements + point * VDimension)
                           .template cast<double>();
    return std::isfinite(value.sum()) && !(m_Job.statuses && m_Job.statuses[point]) ? std::optional(value)
                                                                                    : std::nullopt;
  }

  /** By the physical position. None at a failed point, or where the valid points of the window fix no plane. */
  std::optional<Matrix>
  FitGradient(size_t point) const
  {
    const auto own = this->DisplacementOf(point);
    if (!own)
    {
      return std::nullopt;
    }
    const Int3 centre = m_Grid.CellOf(point);
    double     count = 0;
    Vector     offsets = Vector::Zero();
    Vector     changes = Vector::Zero();
    Matrix     spread = Matrix::Zero();
    Matrix     slope = Matrix::Zero();
    m_Grid.ForAround(centre,
                     m_Job.window / 2,
                     [&](size_t other, const Int3 & cell)
                     {
                       if (const auto value = this->DisplacementOf(other))
                       {
                         const Vector offset =
                           Vector::NullaryExpr([&](Eigen::Index axis) { return double(cell[axis] - centre[axis]); });
                         const Vector change = *value - *own;
                         ++count;
                         offsets += offset;
                         changes += change;
                         spread.noalias() += offset * offset.transpose();
                         slope.noalias() += change * offset.transpose();
                       }
                     });
    spread -= offsets * offsets.transpose() / count;
    slope -= changes * offsets.transpose() / count;
    // Whole-numbered points that are not on one line or plane have a determinant of at least 1 / (VDimension + 1).
    if (count < (1 << VDimension) || spread.determinant() < 0.1)
    {
      return std::nullopt;
    }
    return slope * spread.inverse() * m_ToIndex;
  }

  const StrainJob & m_Job;
  Lattice           m_Grid;
  Matrix            m_ToIndex;
};

template <int VDimension>
void
Sweep(const StrainJob & job, int threads, const Progress & progress)
{
  const StrainWindows<VDimension> windows(job);
  const size_t                    count = Lattice{ job.size }.Size();
  const size_t                    atOnce = threads * (1 + size_t(2e7 / std::pow(job.window, VDimension)));
  for (size_t first = 0; first < count; first += atOnce)
  {
    const size_t some = std::min(atOnce, count - first);
    ForEachInParallel(some, 512, threads, [&](size_t i) { windows.Write(first + i); });
    progress(float(first + some) / float(count));
  }
}
} // namespace

void
ComputeStrain(const StrainJob & job, int threads, const Progress & progress)
{
  (job.dimension == 3 ? Sweep<3> : Sweep<2>)(job, UsableThreads(threads), progress);
}
} // namespace itk::om
