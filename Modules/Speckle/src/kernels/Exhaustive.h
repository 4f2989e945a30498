// Scores every centre of a window. A group takes a tile of centres, and each lane a column of it.

enum
{
#ifdef OM_HOST
  BlockHeight = 8, // as many sums as the vector registers hold
  BlockTaps = 3,
#else
  BlockHeight = TileHeight,
  BlockTaps = 7,
#endif
  SumsWidth = TileWidth + LargestSubset + 2 * WidestVector
};

/** Adds `taps` rows of one column of a template to a block of sums. Each pixel that is loaded serves them all. */
OM_FUNCTION void
AddTaps(OM_GLOBAL const float * pixels,
        int                     stride,
        OM_GLOBAL const float * values,
        int                     pitch,
        int                     taps,
        Real *                  products)
{
  Real weights[BlockTaps];
  OM_FOR_UNROLLED(k, taps)
  {
    weights[k] = Splat(values[k * pitch]);
  }
  OM_FOR_UNROLLED(row, BlockHeight + taps - 1)
  {
    const Real g = LoadReal(pixels + row * stride);
    OM_FOR_UNROLLED(k, taps)
    {
      if (row - k >= 0 && row - k < BlockHeight)
      {
        products[row - k] = products[row - k] + weights[k] * g;
      }
    }
  }
}

OM_FUNCTION void
CorrelateBlock(const Comparison * comparison, const Layout * layout, OM_GLOBAL const float * corner, Real * products)
{
  const int side = comparison->side;
  const int pitch = SubsetPitch(side);
  const int stride = layout->stride[1];
  OM_FOR_UNROLLED(row, BlockHeight)
  {
    products[row] = Splat(0.0f);
  }
  for (int z = 0; z < SubsetDepth(side, layout->dimension); ++z)
  {
    for (int y = 0; y < side;)
    {
      OM_GLOBAL const float * pixels = corner + y * stride + z * layout->stride[2];
      OM_GLOBAL const float * values = comparison->values + (z * side + y) * pitch;
      if (y + BlockTaps <= side)
      {
        for (int x = 0; x < side; ++x)
        {
          AddTaps(pixels + x, stride, values + x, pitch, BlockTaps, products);
        }
        y += BlockTaps;
        continue;
      }
      for (int x = 0; x < side; ++x)
      {
        AddTaps(pixels + x, stride, values + x, pitch, 1, products);
      }
      ++y;
    }
  }
}

/** Sums g and its square down the subset's height and depth, for one row of centres. */
OM_FUNCTION void
SumColumns(OM_GLOBAL const float * corner, const Layout * layout, int side, int width, OM_LOCAL float * sums)
{
  OM_FOR_LANES(x, 0, width + side - 1)
  {
    Real sum = Splat(0.0f);
    Real squares = Splat(0.0f);
    for (int z = 0; z < SubsetDepth(side, layout->dimension); ++z)
    {
      for (int y = 0; y < side; ++y)
      {
        const Real g = LoadReal(corner + x + y * layout->stride[1] + z * layout->stride[2]);
        sum = sum + g;
        squares = squares + g * g;
      }
    }
    StoreReal(sums + x, sum);
    StoreReal(sums + SumsWidth + x, squares);
  }
}

/** The correlations of a whole template in a tile whose first subset begins at `corner`. */
OM_FUNCTION void
ScoreWhole(const Comparison *      comparison,
           const Layout *          layout,
           OM_GLOBAL const float * corner,
           int                     width,
           int                     height,
           OM_LOCAL float *        sums,
           OM_LOCAL float *        scores)
{
  for (int top = 0; top < height; top += BlockHeight)
  {
    OM_FOR_LANES(x, 0, width)
    {
      Real products[BlockHeight];
      CorrelateBlock(comparison, layout, corner + top * layout->stride[1] + x, products);
      OM_FOR_UNROLLED(row, BlockHeight)
      {
        StoreReal(scores + (top + row) * TileWidth + x, products[row]);
      }
    }
  }
  for (int y = 0; y < height; ++y)
  {
    SumColumns(corner + y * layout->stride[1], layout, comparison->side, width, sums);
    Barrier();
    OM_FOR_LANES(x, 0, width)
    {
      Real sum = Splat(0.0f);
      Real squares = Splat(0.0f);
      for (int i = 0; i < comparison->side; ++i)
      {
        sum = sum + LoadReal(sums + x + i);
        squares = squares + LoadReal(sums + SumsWidth + x + i);
      }
      OM_LOCAL float * score = scores + y * TileWidth + x;
      StoreReal(score, Normalize(LoadReal(score), sum, squares, comparison->pattern.samples));
    }
    Barrier();
  }
}

OM_FUNCTION int
Gap(int one, int other)
{
  return max(one - other, other - one);
}

/** The index of the highest score that is more than `apart` from `other` on some axis, or -1. Ties go to the lowest
 * column, then row. `tops` has TileWidth floats. */
OM_FUNCTION int
FindHighest(OM_LOCAL const float * scores, int width, int height, int other, int apart, OM_LOCAL float * tops)
{
  OM_FOR_LANES(x, 0, width)
  {
    const Real across = Splat((float)(x - other % TileWidth)) + LaneIndex();
    const Real clear = Max(across, Splat(0.0f) - across) - Splat((float)apart);
    Real       top = Splat(0.0f);
    for (int y = 0; y < height; ++y)
    {
      const Real raised = LoadReal(scores + y * TileWidth + x) + Splat(2.0f);
      top = Max(top, Gap(y, other / TileWidth) > apart ? raised : IfPositive(clear, raised));
    }
    StoreReal(tops + x, top);
  }
  Barrier();
  int   column = 0;
  float top = 0;
  for (int x = 0; x < width; ++x)
  {
    column = tops[x] > top ? x : column;
    top = max(top, tops[x]);
  }
  Barrier();
  for (int y = 0; y < height; ++y)
  {
    const bool clear = max(Gap(y, other / TileWidth), Gap(column, other % TileWidth)) > apart;
    if (clear && scores[y * TileWidth + column] + 2 == top)
    {
      return y * TileWidth + column;
    }
  }
  return -1;
}

/** Each window has tilesX x tilesY x depth groups, and each group gives its two best peaks. A missing one has -2. */
OM_KERNEL(OM_GROUP(LineGroupSize))
SearchTiles(OM_COMPARISON_PARAMETERS, int tilesX, int tilesY, int depth, int firstGroup, OM_GLOBAL Peak * peaks)
{
  OM_LOCAL_ARRAY(float, scores, TileWidth * TileHeight);
  OM_LOCAL_ARRAY(float, sums, 2 * SumsWidth);
  const int        group = firstGroup + GroupX();
  const int        index = group / (tilesX * tilesY * depth);
  const Comparison comparison = OM_COMPARISON(index);
  const int        tile[3] = { group % tilesX * TileWidth,
                               group / tilesX % tilesY * TileHeight,
                               group / (tilesX * tilesY) % depth };
  const int        first[3] = { comparison.window.first[0] + tile[0],
                                comparison.window.first[1] + tile[1],
                                comparison.window.first[2] + tile[2] };
  const int        width = min(comparison.window.count[0] - tile[0], (int)TileWidth);
  const int        height = min(comparison.window.count[1] - tile[1], (int)TileHeight);

  int found[2] = { -1, -1 };
  if (width > 0 && height > 0 && tile[2] < comparison.window.count[2] && comparison.pattern.status == StatusOk)
  {
    if (comparison.pattern.samples == side * side * SubsetDepth(side, layout.dimension))
    {
      ScoreWhole(&comparison, &layout, CornerOf(frame, &layout, first, side), width, height, sums, scores);
    }
    else
    {
      OM_FOR_ITEMS (i, width * height)
      {
        const int at[3] = { first[0] + i % width, first[1] + i / width, first[2] };
        scores[i / width * TileWidth + i % width] = Evaluate(&comparison, &layout, at);
      }
      Barrier();
    }
    found[0] = FindHighest(scores, width, height, 0, -1, sums);
    found[1] = FindHighest(scores, width, height, found[0], PeakRadius(comparison.pattern.length), sums);
  }
  OM_FOR_ITEMS (k, 2)
  {
    const int  i = k == 0 ? found[0] : found[1];
    const Peak peak = { { first[0] + i % TileWidth, first[1] + i / TileWidth, first[2] }, i < 0 ? -2 : scores[i] };
    peaks[2 * group + k] = peak;
  }
}
