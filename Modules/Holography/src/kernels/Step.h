#ifndef kernels_Step_h
#define kernels_Step_h

#include "kernels/Prelude.h"

OM_BEGIN_KERNELS

// Each radix costs code and compile time, so these are the primes and the most useful products.
#define OM_STEP_RADICES(X)                                                                                             \
  X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(16) X(17) X(19) X(23) X(29) X(31)

enum
{
  StepTile = 4096, // elements: the 32 KB of local memory that every device has
  FewestStepLanes = 16,
  MostStepLanes = 64,
  StepGroupSize = 128,
  LargestStepRadix = 31,
  LargestCommonRadix = 19 // larger ones need the registers of AnyStep
};

/** The variants of the program. Most steps do at most one thing besides transforming. */
enum
{
  PlainStep,
  FirstStep,
  ConvolvingStep,
  LastStep,
  AnyStep
};

/** Where a step reads and writes. */
enum
{
  InWork,
  InImage,
  InSpectrum
};

/** Divides numbers below 2^31 by a multiplication. */
typedef struct
{
  unsigned value;
  unsigned factor;
  unsigned shift;
} Divisor;

/** One pass over memory of Stockham's FFT. The data are [line][element][column]: along y there is one line, and along
 * x one column. The step's radix, first x second, is done as two stages in local memory. */
typedef struct
{
  Int64 from; // places in a transform's share of the work buffer
  Int64 to;
  Int64 share;

  Divisor  columns;
  Divisor  span;       // a line's length over the radix
  Divisor  done;       // the product of the earlier radices
  Divisor  transforms; // of the batch
  int      first;
  int      second;
  int      laneBits;    // a group takes 2^laneBits neighbouring butterflies
  unsigned butterflies; // of one transform
  int      source;
  int      sink;
  int      inLength; // of a line as it is stored; the rest is 0
  int      outStart; // the part of a line that is kept
  int      outLength;
  int      chirpsIn; // the three products of Bluestein's algorithm
  int      convolves;
  int      chirpsOut;
} Step;

OM_FUNCTION int
RadixOf(const Step * step)
{
  return step->first * step->second;
}

OM_END_KERNELS

#endif
