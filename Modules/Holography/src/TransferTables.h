#ifndef TransferTables_h
#define TransferTables_h

#include "kernels/Frame.h"
#include "omHologramOptics.h"

namespace itk::om
{
/** Six floats for each transform, axis and frequency, split for aligned loads. See kernels/Transfer.h. */
struct TransferTables
{
  std::vector<float4> heads;
  std::vector<float2> tails;
};

/** The wavelet's samples on either side of its centre. */
int
WaveletHalfWidth(const Optics & optics, double depth, int axis);

TransferTables
MakeTransferTables(const Optics & optics, const Frame & frame, const std::vector<double> & depths, int threads);
} // namespace itk::om

#endif
