#include "Tables.h"

#include "Conversions.h"
#include "WrappedImages.h"
#include "itkNoiseFloor.h"
#include "itkSpeckleEnums.h"

namespace itk::om::py
{
PyObject *
SpeckleStatusNames()
{
  return NameList<SpeckleEnums::Status>();
}

PyObject *
NoiseFloorOf(PyObject * field)
{
  return WithImage(field,
                   [](auto * image) -> PyObject *
                   {
                     if constexpr (Elements<typename std::remove_pointer_t<decltype(image)>::PixelType>::count > 1)
                     {
                       std::vector<std::array<double, 3>> rows;
                       for (const NoiseFloor & floor : MeasureNoiseFloor(image))
                       {
                         rows.push_back({ floor.Bias, floor.StandardDeviation, double(floor.NumberOfPoints) });
                       }
                       return To(rows);
                     }
                     Raise(PyExc_TypeError, "A noise floor needs an image of displacements or strains.");
                   });
}
} // namespace itk::om::py
