#ifndef Tables_h
#define Tables_h

#include "Objects.h"
#include "itkHologramParticle.h"

#include <sstream>
#include <vector>

namespace itk::om::py
{
#ifndef SWIG
/** What each value streams as, in order. */
template <typename TEnum>
std::vector<std::string>
NamesOf()
{
  std::vector<std::string> names;
  try
  {
    for (;;)
    {
      std::ostringstream name;
      name << TEnum(names.size());
      names.push_back(name.str());
    }
  }
  catch (const std::out_of_range &)
  {
    return names;
  }
}

/** A dict of columns: bytearrays of doubles, and for the status a list of names. */
PyObject *
ParticleColumns(const std::vector<HologramParticle> & particles);
/** From columns x, y, z, diameter and status, as of a dict or a DataFrame. */
std::vector<HologramParticle>
ParticlesFrom(PyObject * table);
#endif

/** In the order of their values. */
PyObject *
SpeckleStatusNames();

/** A tuple of bias, standard deviation and count for each component of a displacement or strain image. */
PyObject *
NoiseFloorOf(PyObject * field);
} // namespace itk::om::py

#endif
