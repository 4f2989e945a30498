#ifndef Lattice_h
#define Lattice_h

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>

namespace itk::om
{
using Int3 = std::array<int, 3>;

inline Int3
ToInt3(const int * values)
{
  return { values[0], values[1], values[2] };
}

/** The largest difference on any axis. */
inline int
Separation(const Int3 & one, const Int3 & other)
{
  return std::max({ std::abs(one[0] - other[0]), std::abs(one[1] - other[1]), std::abs(one[2] - other[2]) });
}

/** A box of cells, numbered with x fastest. */
struct Lattice
{
  Int3 count{ 1, 1, 1 };

  size_t
  Size() const
  {
    return size_t(count[0]) * count[1] * count[2];
  }

  size_t
  IndexOf(const Int3 & cell) const
  {
    return (size_t(cell[2]) * count[1] + cell[1]) * count[0] + cell[0];
  }

  Int3
  CellOf(size_t index) const
  {
    const size_t row = index / count[0];
    return { int(index - row * count[0]), int(row % count[1]), int(row / count[1]) };
  }

  bool
  Contains(const Int3 & cell) const
  {
    return unsigned(cell[0]) < unsigned(count[0]) && unsigned(cell[1]) < unsigned(count[1]) &&
           unsigned(cell[2]) < unsigned(count[2]);
  }

  /** Calls visit(index, cell) for the cells of the lattice from `first` to `last`. */
  template <typename TVisit>
  void
  ForBox(const Int3 & first, const Int3 & last, const TVisit & visit) const
  {
    Int3 cell{};
    for (cell[2] = std::max(first[2], 0); cell[2] <= std::min(last[2], count[2] - 1); ++cell[2])
    {
      for (cell[1] = std::max(first[1], 0); cell[1] <= std::min(last[1], count[1] - 1); ++cell[1])
      {
        for (cell[0] = std::max(first[0], 0); cell[0] <= std::min(last[0], count[0] - 1); ++cell[0])
        {
          visit(this->IndexOf(cell), cell);
        }
      }
    }
  }

  /** The same for the cells within `reach` of `centre`, which is one of them. */
  template <typename TVisit>
  void
  ForAround(const Int3 & centre, int reach, const TVisit & visit) const
  {
    this->ForBox({ centre[0] - reach, centre[1] - reach, centre[2] - reach },
                 { centre[0] + reach, centre[1] + reach, centre[2] + reach },
                 visit);
  }
};

/** Calls work(index) for indices below `count`, on several threads where there are at least `worthwhile`. */
template <typename TWork>
void
ForEachInParallel(size_t count, size_t worthwhile, int threads, const TWork & work)
{
  const auto chunk = static_cast<std::ptrdiff_t>(1 + count / (16 * threads));
#pragma omp parallel for num_threads(threads) schedule(dynamic, chunk) if (count >= worthwhile)
  for (std::ptrdiff_t index = 0; index < static_cast<std::ptrdiff_t>(count); ++index)
  {
    work(static_cast<size_t>(index));
  }
}
} // namespace itk::om

#endif
