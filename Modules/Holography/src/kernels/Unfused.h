// The passes around a library's FFT, for frames of any size. A group works on one row of one transform.
#include "kernels/PerPixel.h"

OM_KERNEL(128)
Pad(OM_GLOBAL const float * image, OM_GLOBAL const float4 * level, OM_GLOBAL float2 * padded, Frame frame)
{
  const int y = SourceIndex(GroupX(), frame.height, frame.paddedHeight, frame.border);
  OM_FOR_ITEMS (x, frame.paddedWidth)
  {
    const int   source = SourceIndex(x, frame.width, frame.paddedWidth, frame.border);
    const float value = y < 0 || source < 0 ? 0.0f : Contrast(image[(size_t)y * frame.width + source], level->w);
    padded[(size_t)GroupX() * frame.paddedWidth + x] = Float2(value, 0);
  }
}

OM_KERNEL(128)
Filter(OM_GLOBAL const float2 * transformed,
       OM_GLOBAL const float4 * heads,
       OM_GLOBAL const float2 * tails,
       OM_GLOBAL float2 *       work,
       Frame                    frame,
       Batch                    batch)
{
  heads += TableStart(frame, batch.table + GroupY());
  tails += TableStart(frame, batch.table + GroupY());
  transformed += (size_t)GroupX() * frame.paddedWidth;
  work += ((size_t)GroupY() * frame.paddedHeight + GroupX()) * frame.paddedWidth;
  OM_FOR_ITEMS (x, frame.paddedWidth)
  {
    float entry[6];
    LoadEntry(heads, tails, Fold(x, frame.paddedWidth), entry);
    const float2 value = SpectrumOf(transformed[x].x, transformed[x].y, frame);
    work[x] = Filtered(value, frame.transfer, entry, heads, tails, TableY(frame) + Fold(GroupX(), frame.paddedHeight));
  }
}

OM_KERNEL(128)
Crop(OM_GLOBAL const float2 * work, OM_GLOBAL float * output, Frame frame, Batch batch, Target target)
{
  const Rows rows = RowsOf(output, target, PlaneOf(target, batch, GroupY()), GroupX());
  work += ((size_t)GroupY() * frame.paddedHeight + target.y + GroupX()) * frame.paddedWidth + target.x;
  OM_FOR_ITEMS (column, target.width)
  {
    StorePixel(rows, target.store, column, work[column].x, work[column].y);
  }
}
