#ifndef ParticleTable_h
#define ParticleTable_h

#include "Objects.h"
#include "itkHologramParticle.h"

#include <vector>

namespace itk::om::py
{
/** A dict of NumPy arrays: of doubles, and for the status of names. */
PyObject *
ParticleColumns(const std::vector<HologramParticle> & particles);

/** From columns x, y, z, diameter and status, as of a dict or a DataFrame. */
std::vector<HologramParticle>
ParticlesFrom(PyObject * table);
} // namespace itk::om::py

#endif
