#ifndef Conversions_h
#define Conversions_h

// From<T>(object) and To(value), for what the filters take and give. Images also need WrappedImages.h.
#include "ParticleTable.h"
#include "itkHologramSimulationSource.h"

#include <sstream>

namespace itk::om::py
{
template <typename T>
inline constexpr bool isVector = false;
template <typename T>
inline constexpr bool isVector<std::vector<T>> = true;

template <typename T>
T
From(PyObject * object);

inline std::string
TextOf(PyObject * object)
{
  return PyUnicode_AsUTF8AndSize(Own(PyObject_Str(object)).get(), nullptr);
}

template <typename T>
T
NumberFrom(PyObject * object)
{
  const double value = PyFloat_AsDouble(object);
  if (PyErr_Occurred())
  {
    throw Raised{};
  }
  if (std::is_integral_v<T> && !(value == std::floor(value) && value >= std::numeric_limits<T>::lowest() &&
                                 value <= std::min<double>(std::numeric_limits<T>::max(), 1e18)))
  {
    Raise(PyExc_ValueError, TextOf(object) + " is not a whole number in the setting's range.");
  }
  return static_cast<T>(value);
}

/** What each value streams as, in order. */
template <typename TEnum>
const std::vector<std::string> &
NamesOf()
{
  static const auto cached = []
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
  }();
  return cached;
}

template <typename TEnum>
PyObject *
NameList()
{
  Owned list = Own(PyList_New(0));
  for (const std::string & name : NamesOf<TEnum>())
  {
    PyList_Append(list.get(), Own(PyUnicode_FromString(name.c_str())).get());
  }
  return list.release();
}

/** From its number, or from the name that the programs use. */
template <typename TEnum>
TEnum
EnumFrom(PyObject * object)
{
  const std::string text = TextOf(object);
  std::string       choices;
  int               value = 0;
  for (const std::string & name : NamesOf<TEnum>())
  {
    if (text == name || text == std::to_string(value))
    {
      return TEnum(value);
    }
    choices += (value++ > 0 ? ", " : "") + name;
  }
  Raise(PyExc_ValueError, "The choices are " + choices + ", not " + text + ".");
}

template <typename TElement>
std::vector<TElement>
ListFrom(PyObject * object)
{
  std::vector<TElement> list;
  const Owned           items = Own(PySequence_List(object));
  list.reserve(static_cast<size_t>(PyList_Size(items.get())));
  for (Py_ssize_t index = 0; index < PyList_Size(items.get()); ++index)
  {
    list.push_back(From<TElement>(PyList_GetItem(items.get(), index)));
  }
  return list;
}

/** A size, vector or point. One number stands for all its elements. */
template <typename TArray>
TArray
ArrayFrom(PyObject * object)
{
  TArray array{};
  using Element = std::decay_t<decltype(array[0])>;
  const auto list =
    PySequence_Check(object) ? ListFrom<Element>(object) : std::vector(array.size(), From<Element>(object));
  if (list.size() != array.size())
  {
    Raise(PyExc_ValueError, "Expected " + std::to_string(array.size()) + " numbers, not " + TextOf(object) + ".");
  }
  std::copy(list.begin(), list.end(), array.begin());
  return array;
}

template <typename T>
T
From(PyObject * object)
{
  if constexpr (std::is_pointer_v<T>)
  {
    const std::string type = stockType<std::remove_cv_t<std::remove_pointer_t<T>>>;
    void *            pointer = Unwrap(object, type.c_str());
    if (!pointer && object != Py_None)
    {
      Raise(PyExc_TypeError,
            "Expected an " + type.substr(0, type.size() - 2) + ", not " + TextOf(Own(PyObject_Type(object)).get()) +
              ".");
    }
    return static_cast<T>(pointer);
  }
  else if constexpr (std::is_enum_v<T>)
  {
    return EnumFrom<T>(object);
  }
  else if constexpr (std::is_arithmetic_v<T>)
  {
    return NumberFrom<T>(object);
  }
  else if constexpr (std::is_same_v<T, std::string>)
  {
    return PyBytes_Check(object) ? std::string(PyBytes_AsString(object), PyBytes_Size(object)) : TextOf(object);
  }
  else if constexpr (std::is_same_v<T, HologramDisc>)
  {
    const auto [x, y, depth, diameter] = ArrayFrom<std::array<double, 4>>(object);
    return { x, y, depth, diameter };
  }
  else if constexpr (std::is_same_v<T, std::vector<HologramParticle>>)
  {
    return ParticlesFrom(object);
  }
  else if constexpr (isVector<T>)
  {
    return ListFrom<typename T::value_type>(object);
  }
  else
  {
    return ArrayFrom<T>(object);
  }
}

template <typename T>
PyObject *
To(const T & value)
{
  if constexpr (std::is_pointer_v<T>)
  {
    return Wrap(value, stockType<std::remove_cv_t<std::remove_pointer_t<T>>>);
  }
  else if constexpr (std::is_enum_v<T> || std::is_integral_v<T>)
  {
    return Checked(PyLong_FromLongLong(static_cast<long long>(value)));
  }
  else if constexpr (std::is_same_v<T, std::string>) // a saved series; names are const char *
  {
    return Checked(PyBytes_FromStringAndSize(value.data(), Py_ssize_t(value.size())));
  }
  else if constexpr (std::is_floating_point_v<T>)
  {
    return Checked(PyFloat_FromDouble(value));
  }
  else if constexpr (std::is_same_v<T, HologramDisc>)
  {
    return To(std::array{ value.X, value.Y, value.Depth, value.Diameter });
  }
  else if constexpr (std::is_same_v<T, std::vector<HologramParticle>>)
  {
    return ParticleColumns(value);
  }
  else if constexpr (std::is_same_v<T, TrackPoint>)
  {
    const auto & [track, frame, at, diameter, velocity] = value;
    return To(std::array<double, 9>{
      double(track), double(frame), at[0], at[1], at[2], diameter, velocity[0], velocity[1], velocity[2] });
  }
  else
  {
    Owned      tuple = Own(PyTuple_New(Py_ssize_t(value.size())));
    Py_ssize_t index = 0;
    for (const auto & element : value)
    {
      PyTuple_SetItem(tuple.get(), index++, To(element));
    }
    return tuple.release();
  }
}
} // namespace itk::om::py

#endif
