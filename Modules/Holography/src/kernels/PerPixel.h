#ifndef kernels_PerPixel_h
#define kernels_PerPixel_h

// What a GPU does to one element before and after the transforms, in two passes or in steps.
#include "kernels/Complex.h"
#include "kernels/Frame.h"
#include "kernels/Transfer.h"

OM_FUNCTION float2
SpectrumOf(float re, float im, Frame frame)
{
  ToSpectrum(frame, &re, &im);
  return Float2(re, im);
}

OM_FUNCTION float2
Filtered(float2                   value,
         int                      transfer,
         const float *            x,
         OM_GLOBAL const float4 * heads,
         OM_GLOBAL const float2 * tails,
         int                      indexY)
{
  float y[6];
  float re, im;
  LoadEntry(heads, tails, indexY, y);
  Transfer(transfer, x, y, &re, &im);
  return Product(value, Float2(re, im));
}

/** The rows that one row of a transform goes to. */
typedef struct
{
  OM_GLOBAL float * first;
  OM_GLOBAL float * second;
  bool              firstWanted;
  bool              secondWanted;
} Rows;

OM_FUNCTION Rows
RowsOf(OM_GLOBAL float * output, Target target, int plane, int row)
{
  Rows rows;
  rows.first = output + RowStart(target, plane, row) * (target.store == StoreComplex ? 2 : 1);
  rows.second = output + RowStart(target, plane + 1, row);
  rows.firstWanted = IsWanted(target, plane);
  rows.secondWanted = IsWanted(target, plane + 1);
  return rows;
}

OM_FUNCTION void
StorePixel(Rows rows, int store, int column, float re, float im)
{
  Finish(store, &re, &im);
  if (store == StoreComplex)
  {
    StoreOnce((OM_GLOBAL float2 *)rows.first + column, Float2(re, im));
  }
  else if (rows.firstWanted)
  {
    StoreOnce(rows.first + column, re);
  }
  if (store == StorePair && rows.secondWanted)
  {
    StoreOnce(rows.second + column, im);
  }
}

#endif
