#ifndef omArchive_h
#define omArchive_h

// Plain values, and vectors and strings of them, as this machine's bytes. One function can drive either class.
#include "omError.h"

#include <cstring>
#include <string_view>

namespace itk::om
{
struct ArchiveWriter
{
  static constexpr bool reads = false;

  template <typename... TValues>
  void
  operator()(const TValues &... values)
  {
    (this->Write(values), ...);
  }

  void
  Expect(bool) const
  {
  }

  std::string bytes;

private:
  template <typename T>
  void
  Write(const T & value)
  {
    if constexpr (std::is_trivially_copyable_v<T>)
    {
      bytes.append(reinterpret_cast<const char *>(&value), sizeof(T));
    }
    else
    {
      this->Write(uint64_t{ value.size() });
      bytes.append(reinterpret_cast<const char *>(value.data()), value.size() * sizeof(*value.data()));
    }
  }
};

class ArchiveReader
{
public:
  static constexpr bool reads = true;

  /** `complaint` is the error if the bytes are not what is asked for. */
  ArchiveReader(std::string_view bytes, std::string complaint)
    : m_Bytes(bytes)
    , m_Complaint(std::move(complaint))
  {
  }

  template <typename... TValues>
  void
  operator()(TValues &... values)
  {
    (this->Read(values), ...);
  }

  void
  Expect(bool condition) const
  {
    if (!condition)
    {
      Fail(m_Complaint);
    }
  }

private:
  void
  Take(void * to, size_t count)
  {
    this->Expect(count <= m_Bytes.size());
    m_Bytes.remove_prefix(m_Bytes.copy(static_cast<char *>(to), count));
  }

  template <typename T>
  void
  Read(T & value)
  {
    if constexpr (std::is_trivially_copyable_v<T>)
    {
      this->Take(&value, sizeof(T));
    }
    else
    {
      uint64_t count = 0;
      this->Read(count);
      this->Expect(count <= m_Bytes.size() / sizeof(*value.data()));
      value.resize(count);
      this->Take(value.data(), count * sizeof(*value.data()));
    }
  }

  std::string_view m_Bytes;
  std::string      m_Complaint;
};
} // namespace itk::om

#endif
