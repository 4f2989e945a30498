// Makes frames: real copies of the images with mirrored margins, and their filtered versions. A group for each row.

OM_FUNCTION int
Mirror(int index, int size)
{
  if (index >= 0 && index < size)
  {
    return index;
  }
  const int period = max(2 * size - 2, 1);
  const int folded = (index < 0 ? -index : index) % period;
  return folded < size ? folded : period - folded;
}

/** The row and the slice of the image that this group's row of the frame shows. */
OM_FUNCTION void
FindRow(const Layout * layout, int * y, int * z)
{
  const int rows = layout->size[1] + 2 * layout->margin[1];
  *y = Mirror(GroupX() % rows - layout->margin[1], layout->size[1]);
  *z = Mirror(GroupX() / rows - layout->margin[2], layout->size[2]);
}

/** levels[0] and [1]: the mean and the mean deviation of a sample of the finite pixels. levels[2], a counter, is 0. */
OM_KERNEL(OM_GROUP(LineGroupSize))
MeasureLevels(OM_GLOBAL const void * pixels, int type, int count, OM_GLOBAL float * levels)
{
  OM_LOCAL_ARRAY(float, scratch, OM_GROUP(LineGroupSize));
  float found[2] = { 0, 0 };
  for (int pass = 0; pass < 2; ++pass)
  {
    float sum = 0;
    float finite = 0;
    OM_FOR_ITEMS (i, 1024)
    {
      const int index = (int)((Int64)((unsigned)i * 2654435769u) * count >> 32);
      float     value = 0;
#define OM_READ(name, Type) value = type == Pixel##name ? (float)((OM_GLOBAL const Type *)pixels)[index] : value;
      OM_PIXEL_TYPES(OM_READ)
#undef OM_READ
      if (isfinite(value))
      {
        sum += (pass == 0 ? value : fabs(value - found[0])) / 1024;
        finite += 1.0f / 1024;
      }
    }
    sum = GroupSum(sum, scratch);
    finite = GroupSum(finite, scratch);
    found[pass] = finite > 0 ? sum / finite : 0;
  }
  if (ItemId() == 0)
  {
    levels[0] = found[0];
    levels[1] = found[1] > 1e-5f * fabs(found[0]) + 1e-30f ? found[1] : max(fabs(found[0]), 1.0f);
    levels[2] = 0;
  }
}

/** Pixels of about zero mean and unit contrast, which keeps sums of their products exact enough in floats. One that is
 * not finite becomes -0, which no other does, and makes levels[2] nonzero. */
OM_KERNEL(OM_GROUP(LineGroupSize))
Standardize(OM_GLOBAL const void * pixels, int type, OM_GLOBAL float * levels, Layout layout, OM_GLOBAL float * frame)
{
  int y = 0;
  int z = 0;
  FindRow(&layout, &y, &z);
  const int         width = layout.size[0];
  const float       mean = levels[0];
  const float       scale = 1 / levels[1];
  OM_GLOBAL float * row = frame + GroupX() * layout.stride[1] + LeftMargin;
  int               invalid = 0;
#define OM_CONVERT(name, Type)                                                                                         \
  if (type == Pixel##name)                                                                                             \
  {                                                                                                                    \
    OM_GLOBAL const Type * __restrict__ source = (OM_GLOBAL const Type *)pixels + (z * layout.size[1] + y) * width;    \
    OM_FOR_ITEMS (x, width)                                                                                            \
    {                                                                                                                  \
      const float value = (float)(source[x] - mean) * scale;                                                           \
      const int   valid = !OM_IS_REAL(Type) || (FloatBits(value) & 0x7fffffff) < FloatBits(1e12f);                     \
      row[x] = valid ? value : -0.0f;                                                                                  \
      invalid |= 1 - valid;                                                                                            \
    }                                                                                                                  \
  }
  OM_PIXEL_TYPES(OM_CONVERT)
#undef OM_CONVERT
  if (invalid)
  {
    AtomicAdd((OM_GLOBAL unsigned *)levels + 2, 1u);
  }
  GlobalBarrier();
  OM_FOR_ITEMS (i, layout.stride[1] - width)
  {
    const int x = i < LeftMargin ? i - LeftMargin : width + i - LeftMargin;
    row[x] = row[Mirror(x, width)];
  }
}

/** Filters a frame and its spline margin along one axis. Along x it reads further, so that axis goes first. */
OM_KERNEL(OM_GROUP(LineGroupSize))
FilterLines(OM_GLOBAL const float * frame, Layout layout, int axis, Taps taps, OM_GLOBAL float * result)
{
  OM_LOCAL_ARRAY(int, offsets, 2 * MostTaps + 1);
  int y = 0;
  int z = 0;
  FindRow(&layout, &y, &z);
  OM_FOR_ITEMS (i, 2 * MostTaps + 1)
  {
    const int k = i - MostTaps;
    offsets[i] = layout.origin + (axis == 0 ? k : 0) +
                 Mirror(axis == 1 ? y + k : y, layout.size[1]) * layout.stride[1] +
                 Mirror(axis == 2 ? z + k : z, layout.size[2]) * layout.stride[2];
  }
  Barrier();
  OM_GLOBAL float * row = result + GroupX() * layout.stride[1] + LeftMargin;
  const int         end = layout.size[0] + SplineMargin;
  // Two sums at a time hide the latency of each.
  for (int x = ItemId() * lanes - SplineMargin; x < end; x += 2 * GroupSize() * lanes)
  {
    const int other = x + GroupSize() * lanes < end ? x + GroupSize() * lanes : x;
    Real      sum = Splat(taps.weights[0]) * LoadReal(frame + offsets[MostTaps] + x);
    Real      otherSum = Splat(taps.weights[0]) * LoadReal(frame + offsets[MostTaps] + other);
    for (int k = 1; k <= taps.radius; ++k)
    {
      OM_GLOBAL const float * ahead = frame + offsets[MostTaps + k];
      OM_GLOBAL const float * behind = frame + offsets[MostTaps - k];
      const Real              weight = Splat(taps.weights[k]);
      sum = sum + weight * (LoadReal(ahead + x) + Splat(taps.sign) * LoadReal(behind + x));
      otherSum = otherSum + weight * (LoadReal(ahead + other) + Splat(taps.sign) * LoadReal(behind + other));
    }
    StoreReal(row + x, sum);
    StoreReal(row + other, otherSum);
  }
}
