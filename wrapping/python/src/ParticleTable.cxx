#include "ParticleTable.h"

#include "Conversions.h"

namespace itk::om::py
{
PyObject *
ParticleColumns(const std::vector<HologramParticle> & particles)
{
  const Owned numpy = Own(PyImport_ImportModule("numpy"));
  Owned       table = Own(PyDict_New());
  const auto  add = [&](const char * name, const auto & field)
  {
    std::vector<double> values(particles.size());
    std::transform(particles.begin(), particles.end(), values.begin(), field);
    const Owned bytes = Own(PyByteArray_FromStringAndSize(reinterpret_cast<const char *>(values.data()),
                                                          Py_ssize_t(values.size() * sizeof(double))));
    PyDict_SetItemString(
      table.get(), name, Own(PyObject_CallMethod(numpy.get(), "frombuffer", "O", bytes.get())).get());
  };
  for (const int axis : { 0, 1, 2 })
  {
    add(std::array{ "x", "y", "z" }[axis],
        [axis](const HologramParticle & particle) { return particle.Position[axis]; });
  }
  add("diameter", std::mem_fn(&HologramParticle::Diameter));
  const Owned names = Own(NameList<HologramEnums::Status>());
  const Owned statuses = Own(PyList_New(0));
  for (const HologramParticle & particle : particles)
  {
    PyList_Append(statuses.get(), PyList_GetItem(names.get(), Py_ssize_t(particle.Status)));
  }
  PyDict_SetItemString(
    table.get(), "status", Own(PyObject_CallMethod(numpy.get(), "array", "Os", statuses.get(), "object")).get());
  add("major_axis", std::mem_fn(&HologramParticle::MajorAxis));
  add("minor_axis", std::mem_fn(&HologramParticle::MinorAxis));
  add("orientation", std::mem_fn(&HologramParticle::Orientation));
  add("contrast", std::mem_fn(&HologramParticle::Contrast));
  add("focus_score", std::mem_fn(&HologramParticle::FocusScore));
  return table.release();
}

std::vector<HologramParticle>
ParticlesFrom(PyObject * table)
{
  const auto                    column = [&](const char * name) { return Own(PyMapping_GetItemString(table, name)); };
  const auto                    statuses = ListFrom<HologramEnums::Status>(column("status").get());
  std::vector<HologramParticle> particles(statuses.size());
  for (const int field : { 0, 1, 2, 3 })
  {
    const auto values = ListFrom<double>(column(std::array{ "x", "y", "z", "diameter" }[field]).get());
    if (values.size() != particles.size())
    {
      Raise(PyExc_ValueError, "The table's columns differ in length.");
    }
    for (size_t row = 0; row < values.size(); ++row)
    {
      (field < 3 ? particles[row].Position[field] : particles[row].Diameter) = values[row];
      particles[row].Status = statuses[row];
    }
  }
  return particles;
}
} // namespace itk::om::py
