#ifndef kernels_Prelude_h
#define kernels_Prelude_h

// Lets one kernel source compile as CUDA, OpenCL C and C++. On the host a work group is a single item, so a kernel
// that strides its loops by GroupSize() runs unchanged. No vector operators or swizzles: the three differ there.

#if defined(__CUDACC__)

#  define OM_KERNEL(groupSize) extern "C" __global__ __launch_bounds__(groupSize) void
#  define OM_KERNEL_RESIDENT(groupSize, groups) extern "C" __global__ __launch_bounds__(groupSize, groups) void
#  define OM_FUNCTION __device__ __forceinline__
#  define OM_LARGE_FUNCTION OM_FUNCTION
#  define OM_GLOBAL
#  define OM_LOCAL
#  define OM_LOCAL_ARRAY(type, name, count) __shared__ type name[count]
// For more than 48 KB. The launch gives the size.
#  define OM_LARGE_LOCAL_ARRAY(type, name, count) extern __shared__ type name[]
#  define OM_UNROLL _Pragma("unroll")
#  define OM_UNROLL_ON_GPU OM_UNROLL
#  define OM_BEGIN_KERNELS
#  define OM_END_KERNELS
#  define Barrier() __syncthreads()
#  define GlobalBarrier() __syncthreads()
#  define ItemId() ((int)threadIdx.x)
#  define GroupSize() ((int)blockDim.x)
#  define GroupX() ((int)blockIdx.x)
#  define GroupY() ((int)blockIdx.y)
#  define AtomicAdd atomicAdd
#  define Float2 make_float2
#  define OM_VECTOR_LOOP(clauses)
#  define FloatBits __float_as_int
#  define DoubleBits __double_as_longlong
#  define DoubleFromBits __longlong_as_double
#  define ByteOf(word, index) __byte_perm(word, 0, 0x4440 + (index))
#  define LoadOnce __ldcs
#  define StoreOnce __stcs
#  define CosSin(turns, cosine, sine) __sincosf(6.283185307f * (turns), sine, cosine)

typedef long long Int64;

#elif defined(__OPENCL_VERSION__)

typedef long Int64;

#  ifdef cl_khr_fp64
#    pragma OPENCL EXTENSION cl_khr_fp64 : enable
#    define DoubleBits as_long
#    define DoubleFromBits as_double
#  else
// The host never sends doubles to such a device.
#    define double float
#    define DoubleBits(value) 0
#    define DoubleFromBits(bits) 0.0f
#  endif
#  define OM_KERNEL(groupSize) __kernel __attribute__((reqd_work_group_size(groupSize, 1, 1))) void
#  define OM_KERNEL_RESIDENT(groupSize, groups) OM_KERNEL(groupSize)
#  define OM_FUNCTION static inline __attribute__((always_inline))
// Compilers for CPUs take minutes to wrap several copies of a large function in their loops over the items.
#  if defined(__x86_64__) || defined(__aarch64__)
#    define OM_LARGE_FUNCTION static __attribute__((noinline))
#  else
#    define OM_LARGE_FUNCTION OM_FUNCTION
#  endif
#  define OM_GLOBAL __global
#  define OM_LOCAL __local
#  define OM_LOCAL_ARRAY(type, name, count) __local type name[count]
#  define OM_LARGE_LOCAL_ARRAY OM_LOCAL_ARRAY
#  define OM_UNROLL _Pragma("unroll")
#  define OM_UNROLL_ON_GPU OM_UNROLL
#  define OM_BEGIN_KERNELS
#  define OM_END_KERNELS
#  define __restrict__ restrict
#  define Barrier() barrier(CLK_LOCAL_MEM_FENCE)
// Also orders what the group has written to global memory.
#  define GlobalBarrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#  define ItemId() ((int)get_local_id(0))
#  define GroupSize() ((int)get_local_size(0))
#  define GroupX() ((int)get_group_id(0))
#  define GroupY() ((int)get_group_id(1))
#  define AtomicAdd atomic_add
#  define Float2(x, y) ((float2)(x, y))
#  define OM_VECTOR_LOOP(clauses)
#  define FloatBits as_int
#  define ByteOf(word, index) ((word) >> 8 * (index) & 0xff)
#  define LoadOnce(address) (*(address))
#  define StoreOnce(address, value) (*(address) = (value))
#  define CosSin(turns, cosine, sine) (*(cosine) = cospi(2 * (turns)), *(sine) = sinpi(2 * (turns)))

#else

#  define OM_HOST
#  include <algorithm>
#  include <bit>
#  include <cmath>

#  define OM_KERNEL(groupSize) inline void
#  define OM_KERNEL_RESIDENT(groupSize, groups) inline void
#  define OM_FUNCTION inline
#  define OM_GLOBAL
#  define OM_LOCAL
#  define OM_LOCAL_ARRAY(type, name, count) type name[count]
#  define OM_UNROLL _Pragma("GCC unroll 128")
#  define OM_UNROLL_ON_GPU
#  define ByteOf(word, index) ((word) >> 8 * (index) & 0xff)
#  define OM_PRAGMA(text) _Pragma(#text)
#  define OM_VECTOR_LOOP(clauses) OM_PRAGMA(omp simd clauses)
#  define OM_BEGIN_KERNELS                                                                                             \
    namespace itk::om                                                                                                  \
    {
#  define OM_END_KERNELS }

namespace itk::om
{
using std::exp, std::fabs, std::floor, std::isfinite, std::log, std::max, std::min, std::sqrt;

struct float2
{
  float x, y;
};

struct float4
{
  float x, y, z, w;
};

using Int64 = long long;

inline thread_local int hostGroup[2];

inline int
FloatBits(float value)
{
  return std::bit_cast<int>(value);
}
inline Int64
DoubleBits(double value)
{
  return std::bit_cast<Int64>(value);
}
inline double
DoubleFromBits(Int64 bits)
{
  return std::bit_cast<double>(bits);
}

inline void
Barrier()
{
}
inline void
GlobalBarrier()
{
}
constexpr int
ItemId()
{
  return 0;
}
constexpr int
GroupSize()
{
  return 1;
}
inline int
GroupX()
{
  return hostGroup[0];
}
inline int
GroupY()
{
  return hostGroup[1];
}
inline float2
Float2(float x, float y)
{
  return { x, y };
}

inline unsigned
AtomicAdd(unsigned * counter, unsigned value)
{
  unsigned before = 0;
#  pragma omp atomic capture
  {
    before = *counter;
    *counter += value;
  }
  return before;
}
} // namespace itk::om

#endif

// Strides a loop over the items of a work group.
#define OM_FOR_ITEMS(index, count) for (int index = ItemId(); index < (count); index += GroupSize())

OM_BEGIN_KERNELS

/** The sum over the group, for every item, in a fixed order. `scratch` has a float for each item. */
OM_FUNCTION float
GroupSum(float value, OM_LOCAL float * scratch)
{
  const int parts = min(GroupSize(), 16);
  scratch[ItemId()] = value;
  Barrier();
  if (ItemId() < parts)
  {
    for (int item = ItemId() + parts; item < GroupSize(); item += parts)
    {
      value += scratch[item];
    }
    scratch[ItemId()] = value;
  }
  Barrier();
  float sum = 0;
  for (int part = 0; part < parts; ++part)
  {
    sum += scratch[part];
  }
  Barrier();
  return sum;
}

OM_END_KERNELS

#endif
