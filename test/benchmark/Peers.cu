// Hand-written peers on NVIDIA's libraries, and plain loops. peers.py builds this file. Pointers are on the device
// unless a function says otherwise. Each returns the median by the wall clock in milliseconds, waiting included, or -1.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cub/cub.cuh>
#include <cufft.h>
#include <npp.h>
#include <vector>

namespace
{
/** `run` returns whether it failed. */
template <typename TRun>
double
Time(int repeats, const TRun & run)
{
  std::vector<double> times(repeats);
  for (double & time : times)
  {
    const auto start = std::chrono::steady_clock::now();
    if (run() || cudaStreamSynchronize(nullptr))
    {
      return -1;
    }
    time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(times.begin(), times.end());
  return times[repeats / 2];
}

__global__ void
Multiply(const float2 * spectrum, const float * kernels, float2 * out, size_t count)
{
  const size_t i = blockIdx.x * size_t{ 256 } + threadIdx.x;
  const size_t j = blockIdx.y * count + i;
  if (i < count)
  {
    out[j] = { spectrum[i].x * kernels[j], spectrum[i].y * kernels[j] };
  }
}

__global__ void
Remap(const uchar4 * in, uchar4 * out, const int * histogram, size_t quads)
{
  using Scan = cub::BlockScan<int, 256>;
  __shared__ unsigned char table[256];
  __shared__ Scan::TempStorage scratch;
  int                          rank = 0;
  Scan(scratch).InclusiveSum(histogram[threadIdx.x], rank);
  table[threadIdx.x] = rank * 255.0f / (4 * quads);
  __syncthreads();
  for (size_t i = blockIdx.x * 256 + threadIdx.x; i < quads; i += gridDim.x * 256)
  {
    const uchar4 pixels = in[i];
    out[i] = { table[pixels.x], table[pixels.y], table[pixels.z], table[pixels.w] };
  }
}

cudaDeviceProp
Gpu()
{
  cudaDeviceProp gpu{};
  cudaGetDeviceProperties(&gpu, 0);
  return gpu;
}

NppStreamContext
NppContext()
{
  const cudaDeviceProp gpu = Gpu();
  return { nullptr,
           0,
           gpu.multiProcessorCount,
           gpu.maxThreadsPerMultiProcessor,
           gpu.maxThreadsPerBlock,
           gpu.sharedMemPerBlock,
           gpu.major,
           gpu.minor };
}

template <typename TIn, typename TOut, typename TFunction>
double
TimeNpp(TFunction function, const TIn * in, TOut * out, int width, int height)
{
  const NppStreamContext context = NppContext();
  return Time(51,
              [&]
              {
                return function(in,
                                width * sizeof(TIn),
                                { width, height },
                                { 0, 0 },
                                nullptr,
                                0,
                                nullptr,
                                0,
                                out,
                                width * sizeof(TOut),
                                nullptr,
                                0,
                                { width, height },
                                NPP_MASK_SIZE_3_X_3,
                                nppiNormL2,
                                NPP_BORDER_REPLICATE,
                                context);
              });
}
} // namespace

/** Kernel spectra are cached. It is given the padded hologram and is not asked to crop, which favours it. */
extern "C" double
CufftStack(float *       padded,
           const float * kernels,
           float2 *      spectrum,
           float2 *      work,
           float *       stack,
           long          size,
           long          planes,
           long          batch)
{
  const size_t half = size * (size / 2 + 1);
  int          sizes[] = { int(size), int(size) };
  cufftHandle  forward = 0;
  cufftHandle  inverse = 0;
  if (cufftPlan2d(&forward, size, size, CUFFT_R2C) ||
      cufftPlanMany(&inverse, 2, sizes, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2R, batch))
  {
    return -1;
  }
  const double time =
    Time(size > 2000 ? 7 : 21,
         [&]
         {
           bool failed = cufftExecR2C(forward, padded, spectrum);
           for (long plane = 0; plane < planes && !failed; plane += batch)
           {
             Multiply<<<dim3((half + 255) / 256, batch), 256>>>(spectrum, kernels + plane * half, work, half);
             failed = cufftExecC2R(inverse, work, stack + plane * size * size);
           }
           return failed;
         });
  cufftDestroy(forward);
  cufftDestroy(inverse);
  return time;
}

extern "C" double
NppScharr(const Npp8u * in, Npp16s * out, long width, long height)
{
  return TimeNpp(nppiGradientVectorScharrBorder_8u16s_C1R_Ctx, in, out, width, height);
}

extern "C" double
NppPrewitt(const Npp8u * in, Npp16s * out, long width, long height)
{
  return TimeNpp(nppiGradientVectorPrewittBorder_8u16s_C1R_Ctx, in, out, width, height);
}

extern "C" double
NppScharrFloat(const Npp32f * in, Npp32f * out, long width, long height)
{
  return TimeNpp(nppiGradientVectorScharrBorder_32f_C1R_Ctx, in, out, width, height);
}

/** `scratch` holds a mebibyte or more. */
extern "C" double
CubEqualize(const unsigned char * in, unsigned char * out, int * scratch, long scratchBytes, long count)
{
  const int groups = 8 * Gpu().multiProcessorCount;
  return Time(51,
              [&]
              {
                size_t     bytes = scratchBytes - 1024;
                const bool failed =
                  cub::DeviceHistogram::HistogramEven(scratch + 256, bytes, in, scratch, 257, 0, 256, int(count));
                Remap<<<groups, 256>>>(
                  reinterpret_cast<const uchar4 *>(in), reinterpret_cast<uchar4 *>(out), scratch, count / 4);
                return failed;
              });
}

/** Where a square template correlates best with a square image: x and y of its corner, which the host fetches. */
extern "C" double
NppMatch(const unsigned char * image, long side, const unsigned char * part, long partSide, int * corner)
{
  const NppStreamContext context = NppContext();
  const int              valid = side - partSide + 1;
  const NppiSize         whole{ int(side), int(side) };
  size_t                 bytes[2] = {};
  nppiValidNormLevelGetBufferHostSize_8u32f_C1R_Ctx(whole, bytes, context);
  nppiMaxIndxGetBufferHostSize_32f_C1R_Ctx({ valid, valid }, bytes + 1, context);
  Npp8u * scratch = nullptr;
  float * scores = nullptr;
  cudaMalloc(&scratch, std::max(bytes[0], bytes[1]));
  cudaMalloc(&scores, sizeof(float) * (valid * valid + 1));
  const double ms = Time(31,
                         [&]
                         {
                           int found[2];
                           return nppiCrossCorrValid_NormLevel_8u32f_C1R_Ctx(image,
                                                                             side,
                                                                             whole,
                                                                             part,
                                                                             partSide,
                                                                             { int(partSide), int(partSide) },
                                                                             scores,
                                                                             valid * sizeof(float),
                                                                             scratch,
                                                                             context) ||
                                  nppiMaxIndx_32f_C1R_Ctx(scores,
                                                          valid * sizeof(float),
                                                          { valid, valid },
                                                          scratch,
                                                          scores + valid * valid,
                                                          corner,
                                                          corner + 1,
                                                          context) ||
                                  cudaMemcpy(found, corner, sizeof(found), cudaMemcpyDeviceToHost);
                         });
  cudaFree(scratch);
  cudaFree(scores);
  return ms;
}

extern "C" double
Copy(const void * from, void * to, long bytes)
{
  return Time(51, [&] { return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault); });
}

/** On the host, in 2D, without the border. */
extern "C" double
PlainScharr(const unsigned char * in, float * out, long width, long height)
{
  return Time(3,
              [&]
              {
                for (long i = width + 1; i < width * (height - 1) - 1; ++i)
                {
                  const unsigned char * above = in + i - width;
                  const unsigned char * below = in + i + width;
                  const int x = 3 * (above[1] - above[-1] + below[1] - below[-1]) + 10 * (in[i + 1] - in[i - 1]);
                  const int y = 3 * (below[-1] - above[-1] + below[1] - above[1]) + 10 * (below[0] - above[0]);
                  out[i] = std::sqrt(float(x * x + y * y));
                }
                return false;
              });
}

/** On the host. */
extern "C" double
PlainEqualize(const unsigned char * in, unsigned char * out, long count)
{
  return Time(3,
              [&]
              {
                long          counts[256] = {};
                unsigned char table[256];
                std::for_each(in, in + count, [&](unsigned char value) { ++counts[value]; });
                for (long level = 0, rank = 0; level < 256; ++level)
                {
                  table[level] = (rank += counts[level]) * 255 / count;
                }
                std::transform(in, in + count, out, [&](unsigned char value) { return table[value]; });
                return false;
              });
}
