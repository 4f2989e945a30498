#ifndef PointList_h
#define PointList_h

#include <array>
#include <string>
#include <vector>

namespace itk::om
{
/** The points of a CSV file as spreadsheets save it, with a row of names that has x, y and for volumes z, or with those
 * numbers alone. Throws an exception that names the line and the cause. */
std::vector<std::array<double, 3>>
ReadPointList(const std::string & path, unsigned int dimension);
} // namespace itk::om

#endif
