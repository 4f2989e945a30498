// The hand-written cuFFT baseline: kernel spectra cached, one multiplication and one batched C2R for each batch.
// It is given the padded hologram and is not asked to crop, which favours it.
#include <algorithm>
#include <chrono>
#include <cufft.h>
#include <vector>

namespace
{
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
} // namespace

/** All pointers are on the device; `batch` divides `planes`. Returns the median in seconds, or -1. */
extern "C" double
TimeCufftStack(float *       padded,
               const float * kernels,
               float2 *      spectrum,
               float2 *      work,
               float *       stack,
               int           size,
               int           planes,
               int           batch,
               int           repeats)
{
  const size_t half = size_t(size) * (size / 2 + 1);
  int          sizes[] = { size, size };
  cufftHandle  forward = 0;
  cufftHandle  inverse = 0;
  bool         failed = cufftPlan2d(&forward, size, size, CUFFT_R2C) ||
                cufftPlanMany(&inverse, 2, sizes, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2R, batch);
  std::vector<double> times(repeats);
  for (double & time : times)
  {
    const auto start = std::chrono::steady_clock::now();
    failed = failed || cufftExecR2C(forward, padded, spectrum);
    for (int plane = 0; plane < planes && !failed; plane += batch)
    {
      Multiply<<<dim3((half + 255) / 256, batch), 256>>>(spectrum, kernels + plane * half, work, half);
      failed = cufftExecC2R(inverse, work, stack + size_t(plane) * size * size);
    }
    failed = cudaDeviceSynchronize() || failed;
    time = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  cufftDestroy(forward);
  cufftDestroy(inverse);
  std::sort(times.begin(), times.end());
  return failed ? -1 : times[repeats / 2];
}
