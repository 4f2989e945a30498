#ifndef kernels_StepEnds_h
#define kernels_StepEnds_h

// What the first and the last step along an axis do to their elements, through local memory.
#include "kernels/PerPixel.h"
#include "kernels/StepButterfly.h"

#define OM_FOR_SLOTS(n, part) _Pragma("unroll 4") for (int n = 0; n < (part)->radix; ++n)

OM_FUNCTION void
LoadImage(const Part * part, Frame frame, int column, OM_GLOBAL const float * image, float inverseMean)
{
  const int x = SourceIndex(column, frame.width, frame.paddedWidth, frame.border);
  OM_FOR_SLOTS(n, part)
  {
    const int   row = min(part->in + n * part->inStep, frame.paddedHeight - 1);
    const int   y = SourceIndex(row, frame.height, frame.paddedHeight, frame.border);
    const float pixel = image[(size_t)max(y, 0) * frame.width + max(x, 0)];
    part->slots[n * part->stride] = Float2(x < 0 || y < 0 ? 0.0f : Contrast(pixel, inverseMean), 0);
  }
}

OM_FUNCTION void
LoadFiltered(const Part *             part,
             Frame                    frame,
             int                      transfer,
             int                      column,
             OM_GLOBAL const float2 * spectrum,
             OM_GLOBAL const float4 * heads,
             OM_GLOBAL const float2 * tails)
{
  float x[6];
  LoadEntry(heads, tails, Fold(column, frame.paddedWidth), x);
  OM_FOR_SLOTS(n, part)
  {
    const int    row = min(part->in + n * part->inStep, frame.paddedHeight - 1);
    const float2 value = spectrum[row * frame.paddedWidth + column];
    part->slots[n * part->stride] =
      Filtered(value, transfer, x, heads, tails, TableY(frame) + Fold(row, frame.paddedHeight));
  }
}

OM_FUNCTION void
LoadWork(const Part * part, OM_GLOBAL const float2 * line, unsigned columns, int length)
{
  OM_FOR_SLOTS(n, part)
  {
    part->slots[n * part->stride] = line[(size_t)min(part->in + n * part->inStep, length - 1) * columns];
  }
}

/** Multiplies by a table of `length` factors, and by 0 beyond it. */
OM_FUNCTION void
Chirp(const Part * part, OM_GLOBAL const float2 * factors, int length)
{
  OM_FOR_SLOTS(n, part)
  {
    const int    at = part->in + n * part->inStep;
    const float2 value = Product(part->slots[n * part->stride], factors[min(at, length - 1)]);
    part->slots[n * part->stride] = at < length ? value : Float2(0, 0);
  }
}

/** The buffers of one transform. */
typedef struct
{
  OM_GLOBAL const float2 * from;
  OM_GLOBAL float2 *       to;
  OM_GLOBAL const float2 * spectrum;
  OM_GLOBAL float *        image;
  OM_GLOBAL const float4 * level;
  OM_GLOBAL const float4 * heads;
  OM_GLOBAL const float2 * tails;
  OM_GLOBAL const float2 * chirp;
  OM_GLOBAL const float2 * chirpSpectrum;
} Memory;

/** Loads elements that need more than a copy. */
OM_FUNCTION void
Load(const Part *             part,
     const Step *             step,
     Frame                    frame,
     int                      column,
     OM_GLOBAL const float2 * line,
     const Memory *           memory)
{
  if (step->source == InWork)
  {
    LoadWork(part, line, step->columns.value, step->inLength);
  }
  else if (step->source == InImage)
  {
    LoadImage(part, frame, column, memory->image, memory->level->w);
  }
  // A constant argument lets the common case compile to straight-line code.
  else if (frame.transfer == AngularField)
  {
    LoadFiltered(part, frame, AngularField, column, memory->spectrum, memory->heads, memory->tails);
  }
  else if (frame.transfer == WaveletPair)
  {
    LoadFiltered(part, frame, WaveletPair, column, memory->spectrum, memory->heads, memory->tails);
  }
  else
  {
    LoadFiltered(part, frame, AngularPair, column, memory->spectrum, memory->heads, memory->tails);
  }
  if (step->chirpsIn)
  {
    Chirp(part, memory->chirp, step->inLength);
  }
}

/** Stores results that need more than a copy. `to` and `rows` begin at the first element that is kept. */
OM_FUNCTION void
Store(const Part *             part,
      const Step *             step,
      Frame                    frame,
      int                      store,
      OM_GLOBAL const float2 * chirp,
      OM_GLOBAL float2 *       to,
      Rows                     rows)
{
  const int length = step->span.value * RadixOf(step);
  for (int n = 0; n < part->radix; ++n)
  {
    // Transforming twice mirrors a line.
    const int      position = part->out + step->outStart + n * part->outStep;
    const int      index = step->chirpsOut && position > 0 ? length - position : position;
    const unsigned kept = index - step->outStart;
    if (kept >= (unsigned)step->outLength)
    {
      continue;
    }
    const float2 result = part->slots[n * part->stride];
    const float2 value = step->chirpsOut ? Product(result, chirp[index]) : result;
    if (step->sink == InImage)
    {
      StorePixel(rows, store, kept, value.x, value.y);
    }
    else
    {
      to[(size_t)kept * step->columns.value] = step->sink == InSpectrum ? SpectrumOf(value.x, value.y, frame) : value;
    }
  }
}

#endif
