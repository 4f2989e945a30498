// Whole-pixel correlation. A template is a subset with zero mean and unit energy, and zeros where it is cut.

/** A group for each window. Its subset lies within the image. A main peak has at least `threshold`, and at least
 * `significance`. */
OM_KERNEL(OM_GROUP(LineGroupSize))
MakeTemplates(OM_GLOBAL const float *         reference,
              OM_GLOBAL const unsigned char * mask,
              Layout                          layout,
              OM_GLOBAL const Window *        windows,
              int                             side,
              float                           threshold,
              float                           significance,
              OM_GLOBAL unsigned char *       allFlags,
              OM_GLOBAL float *               templates,
              OM_GLOBAL Pattern *             patterns)
{
  OM_LOCAL_ARRAY(float, scratch, OM_GROUP(LineGroupSize));
  const Window              window = windows[GroupX()];
  const int                 pitch = SubsetPitch(side);
  const int                 depth = SubsetDepth(side, layout.dimension);
  const int                 elements = SubsetElements(side, layout.dimension);
  OM_GLOBAL unsigned char * flags = allFlags + GroupX() * elements;
  OM_GLOBAL float *         values = templates + GroupX() * elements;
  OM_GLOBAL const float *   centre = reference + FrameIndex(&layout, window.at[0], window.at[1], window.at[2]);
  FlagSamples(
    flags, IsCut(mask, &layout, window.at, side, scratch) ? mask : nullptr, &layout, window.at, side, 0, scratch);

  float samples = 0;
  float sum = 0;
  float slopes = 0;
  OM_FOR_ITEMS (row, side * depth)
  {
    OM_GLOBAL const float * pixels =
      centre + (row % side - side / 2) * layout.stride[1] + (row / side - depth / 2) * layout.stride[2] - side / 2;
    for (int x = 0; x < pitch; ++x)
    {
      const float flag = flags[row * pitch + x];
      values[row * pitch + x] = flag * (pixels[x] - *centre);
      samples += flag;
      sum += values[row * pitch + x];
      for (int a = 0; a < layout.dimension; ++a)
      {
        const float difference = pixels[x + layout.stride[a]] - pixels[x];
        slopes += flag * difference * difference;
      }
    }
  }
  samples = GroupSum(samples, scratch);
  slopes = GroupSum(slopes, scratch);
  const float mean = GroupSum(sum, scratch) / max(samples, 1.0f);
  GlobalBarrier();
  float energy = 0;
  OM_FOR_ITEMS (i, elements)
  {
    values[i] -= flags[i] * mean;
    energy += values[i] * values[i];
  }
  energy = GroupSum(energy, scratch);
  const bool  textured = energy > 1e-10f * samples && slopes > 0;
  const float scale = textured ? 1 / sqrt(energy) : 0;
  OM_FOR_ITEMS (i, elements)
  {
    values[i] *= scale;
  }
  if (ItemId() == 0)
  {
    const float   length = textured ? sqrt(energy * layout.dimension / slopes) : 1;
    const float   odds = exp(-2 * significance / Independence(samples, length, layout.dimension));
    const Pattern pattern = { IsTooSmall(samples, side, layout.dimension) ? StatusMasked
                              : textured                                  ? StatusOk
                                                                          : StatusNoTexture,
                              (int)samples,
                              length,
                              max(threshold, min((1 - odds) / (1 + odds), 0.999f)) };
    patterns[GroupX()] = pattern;
  }
}

/** From the sums over a subset of the template times g, of g and of its square. A flat subset gives 0. */
OM_FUNCTION Real
Normalize(Real product, Real sum, Real squares, int samples)
{
  const Real energy = squares - sum * sum * Splat(1.0f / (float)samples);
  return IfPositive(energy - Splat(4e-6f) * squares - Splat(1e-12f),
                    Min(product / Sqrt(Max(energy, Splat(1e-12f))), Splat(1.0f)));
}

/** The first pixel of the subset with this centre. */
OM_FUNCTION OM_GLOBAL const float *
CornerOf(OM_GLOBAL const float * frame, const Layout * layout, const int * at, int side)
{
  return frame +
         FrameIndex(layout, at[0] - side / 2, at[1] - side / 2, at[2] - SubsetDepth(side, layout->dimension) / 2);
}

/** One window's template against a frame. */
typedef struct
{
  OM_GLOBAL const float *         frame;
  OM_GLOBAL const float *         values;
  OM_GLOBAL const unsigned char * flags;
  int                             side;
  Window                          window;
  Pattern                         pattern;
} Comparison;

// What every search kernel takes first.
#define OM_COMPARISON_PARAMETERS                                                                                       \
  OM_GLOBAL const float *__restrict__ frame, Layout layout, OM_GLOBAL const Window *windows, int side,                 \
    OM_GLOBAL const unsigned char *flags, OM_GLOBAL const float *__restrict__ templates,                               \
    OM_GLOBAL const Pattern *      patterns

#define OM_COMPARISON(index)                                                                                           \
  { frame,                                                                                                             \
    templates + (index) * SubsetElements(side, layout.dimension),                                                      \
    flags + (index) * SubsetElements(side, layout.dimension),                                                          \
    side,                                                                                                              \
    windows[index],                                                                                                    \
    patterns[index] }

/** The correlation at one centre, by one item. */
OM_FUNCTION float
Evaluate(const Comparison * comparison, const Layout * layout, const int * at)
{
  const int               side = comparison->side;
  OM_GLOBAL const float * corner = CornerOf(comparison->frame, layout, at, side);
  Real                    product = Splat(0.0f);
  Real                    sum = Splat(0.0f);
  Real                    squares = Splat(0.0f);
  for (int z = 0, first = 0; z < SubsetDepth(side, layout->dimension); ++z)
  {
    for (int y = 0; y < side; ++y, first += SubsetPitch(side))
    {
      OM_GLOBAL const float * pixels = corner + y * layout->stride[1] + z * layout->stride[2];
      for (int x = 0; x < side; x += lanes)
      {
        const Real g = LoadReal(pixels + x) * LoadReal(comparison->flags + first + x);
        product = product + g * LoadReal(comparison->values + first + x);
        sum = sum + g;
        squares = squares + g * g;
      }
    }
  }
  float zncc[lanes];
  StoreReal(
    zncc,
    Normalize(Splat(SumLanes(product)), Splat(SumLanes(sum)), Splat(SumLanes(squares)), comparison->pattern.samples));
  return zncc[0];
}
