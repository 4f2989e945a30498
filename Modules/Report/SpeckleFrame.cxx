#include "SpeckleFrame.h"

#include "Table.h"
#include "Text.h"

#include <algorithm>
#include <cmath>

namespace itk::om
{
std::vector<std::string>
SpeckleFrame::StrainNames() const
{
  std::vector<std::string> names{ "exx", "eyy", "exy", "ezz", "exz", "eyz" };
  names.resize(this->CountStrains());
  return names;
}

float
SpeckleFrame::Strain(size_t point, size_t column) const
{
  constexpr size_t places[2][6] = { { 0, 2, 1 }, { 0, 3, 1, 5, 2, 4 } };
  return strains[point * this->CountStrains() + places[dimension - 2][column]];
}

auto
SpeckleFrame::Summarize() const -> Digest
{
  Digest digest;
  double count = 0;
  for (size_t point = 0; point < statuses.size(); ++point)
  {
    ++digest.counts.at(statuses[point]);
    if (std::isfinite(this->Strain(point, 0)))
    {
      ++count;
      for (size_t column = 0; column < this->CountStrains(); ++column)
      {
        digest.meanStrain[column] += this->Strain(point, column);
      }
    }
  }
  for (double & mean : digest.meanStrain)
  {
    mean = count > 0 ? mean / count : NAN;
  }
  return digest;
}

std::array<uint64_t, speckleStatusCount>
CountStatuses(const SpeckleDigests & digests)
{
  std::array<uint64_t, speckleStatusCount> counts{};
  for (const auto & [frame, digest] : digests)
  {
    std::ranges::transform(counts, digest.counts, counts.begin(), std::plus());
  }
  return counts;
}

void
SpeckleFrame::WriteHeader(std::ostream & out) const
{
  out << (dimension == 2 ? "frame,x,y,u,v,zncc,sigma,status" : "frame,x,y,z,u,v,w,zncc,sigma,status");
  for (const std::string & name : this->StrainNames())
  {
    out << ',' << name;
  }
  out << (dimension == 2 ? ",e1,e2,unit\n" : ",e1,e2,e3,unit\n");
}

void
SpeckleFrame::WriteRows(std::ostream & out, size_t frame) const
{
  std::array<std::string, speckleStatusCount> names;
  for (size_t status = 0; status < names.size(); ++status)
  {
    names[status] = ToText(SpeckleEnums::Status(status));
  }
  const std::string number = std::to_string(frame);
  om::WriteRows(out,
                statuses.size(),
                [&](size_t point, Rows & rows)
                {
                  const auto addAxes = [&](const auto & values, int digits)
                  {
                    for (unsigned int axis = 0; axis < dimension; ++axis)
                    {
                      rows.Add(values[point * dimension + axis], digits);
                    }
                  };
                  rows.Add(number);
                  addAxes(positions, 9);
                  addAxes(displacements, 7);
                  rows.Add(correlations[point], 6);
                  rows.Add(uncertainties[point], 3);
                  rows.Add(names[statuses[point]]);
                  for (size_t column = 0; column < this->CountStrains(); ++column)
                  {
                    rows.Add(this->Strain(point, column), 6);
                  }
                  addAxes(principal, 6);
                  rows.Add(unit);
                });
}
} // namespace itk::om
