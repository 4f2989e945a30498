// The sums over a subset that Gauss-Newton needs. f is the reference, g the warped image, and J the derivative of f
// by each parameter of the warp.

enum
{
  Parameters = Dimension * Terms,
  Products = Parameters * (Parameters + 1) / 2,
  ReferenceSums = 3 + 2 * Parameters + Products, ///< of 1, f, ff, J, Jf and JJ
  MatchSums = 3 + Parameters,                    ///< of g, gg, fg and Jg
  SumsAtOnce = 16
};

/** The place in a lower triangle, row by row. */
OM_FUNCTION int
Packed(int row, int column)
{
  return row * (row + 1) / 2 + column;
}

typedef struct
{
  OM_GLOBAL const float *   values; ///< these four point at the centre
  OM_GLOBAL const float *   gradients[3];
  OM_GLOBAL unsigned char * flags;
  bool                      cut; ///< whether the flags apply
  int                       side;
  int                       at[3];
  float                     level; ///< is taken from f
} Subset;

/** The sample that an item's first lane is at, counted from the subset's corner. */
typedef struct
{
  int  at[3];
  int  width;
  int  advance[2];
  bool down; ///< whether the lanes lie along y
} Cursor;

OM_FUNCTION void
Carry(Cursor * cursor, int side)
{
  if (cursor->at[0] >= cursor->width)
  {
    cursor->at[0] -= cursor->width;
    ++cursor->at[1];
  }
  while (Dimension == 3 && cursor->at[1] >= side)
  {
    cursor->at[1] -= side;
    ++cursor->at[2];
  }
}

/** The columns that are taken along rows. A few left over would leave most lanes idle, and are taken downward. */
OM_FUNCTION int
RowWidth(int side)
{
  return (side + lanes - 1 - (side > lanes ? lanes / 4 : 0)) / lanes * lanes;
}

OM_FUNCTION Cursor
FirstSample(int side)
{
  const int width = RowWidth(side);
  const int stride = GroupSize() * lanes;
  Cursor    cursor = {
    { ItemId() * lanes % width, ItemId() * lanes / width, 0 }, width, { stride % width, stride / width }, false
  };
  Carry(&cursor, side);
  return cursor;
}

OM_FUNCTION void
Advance(Cursor * cursor, int side)
{
  cursor->at[0] += cursor->advance[0];
  cursor->at[1] += cursor->advance[1];
  Carry(cursor, side);
}

/** Runs the statement for every sample of the subset, with `cursor` at it. */
#define OM_FOR_SAMPLES(side, statement)                                                                                \
  for (Cursor cursor = FirstSample(side); cursor.at[Dimension - 1] < (side); Advance(&cursor, side))                   \
  {                                                                                                                    \
    statement;                                                                                                         \
  }                                                                                                                    \
  for (int x = RowWidth(side); lanes > 1 && x < (side); ++x)                                                           \
    for (int z = 0; z < (Dimension == 3 ? (side) : 1); ++z)                                                            \
      for (int y = 0; y < (side); y += lanes)                                                                          \
      {                                                                                                                \
        const Cursor cursor = { { x, y, z }, 0, { 0, 0 }, true };                                                      \
        statement;                                                                                                     \
      }

#ifdef OM_HOST
/** The cursor's samples in rows that are `pitch` apart. Lanes below the subset are 0. */
template <typename TValue>
OM_FUNCTION Real
LoadSamples(const TValue * first, const Cursor * cursor, int side, int pitch)
{
  if (!cursor->down)
  {
    return LoadReal(first);
  }
  HWY_ALIGN float values[lanes];
  OM_FOR_UNROLLED(lane, lanes)
  {
    values[lane] = first[min(lane, side - 1 - cursor->at[1]) * pitch];
  }
  return IfPositive(Splat((float)(side - cursor->at[1])) - LaneIndex(), LoadReal(values));
}
#else
#  define LoadSamples(first, cursor, side, pitch) LoadReal(first)
#endif

OM_FUNCTION int
FlagIndex(const Cursor * cursor, int side)
{
  return (cursor->at[2] * side + cursor->at[1]) * SubsetPitch(side) + cursor->at[0];
}

/** The terms of a warp at the cursor. Returns the offset of its sample from the centre of a frame's subset. */
OM_FUNCTION int
Locate(const Cursor * cursor, int side, const Layout * layout, Real * terms)
{
  int offset = 0;
  terms[0] = Splat(1.0f);
  OM_FOR_UNROLLED(a, Dimension)
  {
    const int step = cursor->at[a] - side / 2;
    terms[1 + a] = a == (int)cursor->down && lanes > 1 ? Splat((float)step) + LaneIndex() : Splat((float)step);
    offset += step * (a == 0 ? 1 : layout->stride[a]);
  }
  if (Order == 2)
  {
    terms[Terms - 3] = terms[1] * terms[1];
    terms[Terms - 2] = terms[1] * terms[2];
    terms[Terms - 1] = terms[2] * terms[2];
  }
  return offset;
}

/** Positive in the lanes whose samples count. */
OM_FUNCTION Real
Counts(const Subset * subset, const Cursor * cursor, const Real * terms)
{
  return subset->cut
           ? LoadSamples(
               subset->flags + FlagIndex(cursor, subset->side), cursor, subset->side, SubsetPitch(subset->side))
         : lanes > 1 ? Splat((float)subset->side / 2) - terms[cursor->down ? 2 : 1]
                     : Splat(1.0f);
}

/** The root of the samples' weight. The second order is chosen for its resolution, so its outermost
 * samples count half, as in the trapezoidal rule: that shortens the period it resolves by 6%. */
OM_FUNCTION Real
RootOfWeight(const Subset * subset, const Real * terms)
{
  Real value = Splat(1.0f);
  OM_FOR_UNROLLED(a, Order == 2 ? Dimension : 0)
  {
    const float inner = (float)subset->side / 2 - 1;
    value = value - IfPositive(terms[1 + a] * terms[1 + a] - Splat(inner * inner), Splat(0.2928932f) * value);
  }
  return value;
}

/** The pixel of the other frame that a subset's centre comes nearest to. Positions are counted from it, so that
 * floats hold them well however large the image. */
typedef struct
{
  int   pixel[3];
  float rest[3];
} Anchor;

OM_FUNCTION Anchor
AnchorOf(const Subset * subset, const Warp * warp)
{
  Anchor anchor = { { 0, 0, 0 }, { 0, 0, 0 } };
  OM_FOR_UNROLLED(a, Dimension)
  {
    const float shift = warp->terms[a * TermsOf(Dimension)];
    const float whole = floor(shift + 0.5f);
    anchor.pixel[a] = subset->at[a] + (int)whole;
    anchor.rest[a] = shift - whole;
  }
  return anchor;
}

OM_FUNCTION Real
WarpedPosition(const Warp * warp, const Anchor * anchor, int axis, const Real * terms)
{
  Real position = Splat(anchor->rest[axis]);
  OM_FOR_UNROLLED(k, Terms - 1)
  {
    const float factor =
      k < Dimension ? Deformation(warp, axis, k, Dimension) : warp->terms[axis * TermsOf(Dimension) + 1 + k];
    position = position + Splat(factor) * terms[1 + k];
  }
  return position;
}

/** Adds each of `sums` up over the group, in a fixed order. `scratch` has SumsAtOnce x (GroupSize() + 1) floats. */
OM_FUNCTION void
Total(const Real * sums, int count, OM_LOCAL float * scratch, OM_LOCAL float * totals)
{
  OM_FOR_UNROLLED(part, (count + SumsAtOnce - 1) / SumsAtOnce)
  {
    const int first = part * SumsAtOnce;
    const int few = min(count - first, (int)SumsAtOnce);
    OM_FOR_UNROLLED(k, few)
    {
      scratch[k * (SubsetGroupSize + 1) + ItemId()] = SumLanes(sums[first + k]);
    }
    Barrier();
    OM_FOR_ITEMS (k, few)
    {
      float total = 0;
      for (int item = 0; item < SubsetGroupSize; ++item)
      {
        total += scratch[k * (SubsetGroupSize + 1) + item];
      }
      totals[first + k] = total;
    }
    Barrier();
  }
}

OM_FUNCTION void
AddReference(const Subset * subset, const Cursor * cursor, const Layout * layout, Real * sums)
{
  Real       terms[Terms];
  const int  offset = Locate(cursor, subset->side, layout, terms);
  const Real counts = Counts(subset, cursor, terms);
  const Real root = RootOfWeight(subset, terms);
  const Real f = root * IfPositive(counts,
                                   LoadSamples(subset->values + offset, cursor, subset->side, layout->stride[1]) -
                                     Splat(subset->level));
  Real       jacobian[Parameters];
  OM_FOR_UNROLLED(a, Dimension)
  {
    const Real gradient =
      root * IfPositive(counts, LoadSamples(subset->gradients[a] + offset, cursor, subset->side, layout->stride[1]));
    OM_FOR_UNROLLED(k, Terms)
    {
      jacobian[a * Terms + k] = gradient * terms[k];
    }
  }
  sums[0] = sums[0] + IfPositive(counts, root * root);
  sums[1] = sums[1] + root * f;
  sums[2] = sums[2] + f * f;
  OM_FOR_UNROLLED(i, Parameters)
  {
    Real * products = sums + 3 + 2 * Parameters + Packed(i, 0);
    sums[3 + i] = sums[3 + i] + root * jacobian[i];
    sums[3 + Parameters + i] = sums[3 + Parameters + i] + jacobian[i] * f;
    OM_FOR_UNROLLED(j, i + 1)
    {
      products[j] = products[j] + jacobian[i] * jacobian[j];
    }
  }
}

OM_FUNCTION void
SumReference(const Subset * subset, const Layout * layout, OM_LOCAL float * scratch, OM_LOCAL float * totals)
{
  Real sums[ReferenceSums];
  OM_FOR_UNROLLED(k, ReferenceSums)
  {
    sums[k] = Splat(0.0f);
  }
  OM_FOR_SAMPLES(subset->side, AddReference(subset, &cursor, layout, sums));
  Total(sums, ReferenceSums, scratch, totals);
}

OM_FUNCTION void
AddMatch(const Subset *          subset,
         const Cursor *          cursor,
         const Warp *            warp,
         const Anchor *          anchor,
         OM_GLOBAL const float * centre,
         float                   level,
         const Layout *          layout,
         Real *                  sums)
{
  Real      terms[Terms];
  Real      at[Dimension];
  const int offset = Locate(cursor, subset->side, layout, terms);
  OM_FOR_UNROLLED(a, Dimension)
  {
    at[a] = Min(Max(WarpedPosition(warp, anchor, a, terms), Splat((float)(-1 - anchor->pixel[a]))),
                Splat((float)(layout->size[a] - anchor->pixel[a])));
  }
  const Real value = Interpolate(centre, layout, at);
  const Real counts = Counts(subset, cursor, terms);
  const Real root = RootOfWeight(subset, terms);
  const Real plain = IfPositive(counts, value - Splat(level));
  const Real g = root * root * plain;
  sums[0] = sums[0] + g;
  sums[1] = sums[1] + g * plain;
  sums[2] = sums[2] +
            g * (LoadSamples(subset->values + offset, cursor, subset->side, layout->stride[1]) - Splat(subset->level));
  OM_FOR_UNROLLED(a, Dimension)
  {
    const Real product =
      IfPositive(counts, g * LoadSamples(subset->gradients[a] + offset, cursor, subset->side, layout->stride[1]));
    OM_FOR_UNROLLED(k, Terms)
    {
      sums[3 + a * Terms + k] = sums[3 + a * Terms + k] + product * terms[k];
    }
  }
}

/** The warp must keep the centre within a pixel of the image. */
OM_FUNCTION void
SumMatch(const Subset *          subset,
         const Warp *            warp,
         OM_GLOBAL const float * spline,
         const Layout *          layout,
         OM_LOCAL float *        scratch,
         OM_LOCAL float *        totals)
{
  const Anchor            anchor = AnchorOf(subset, warp);
  OM_GLOBAL const float * centre = spline + FrameIndex(layout, anchor.pixel[0], anchor.pixel[1], anchor.pixel[2]);
  const float             level = *centre;
  Real                    sums[MatchSums];
  OM_FOR_UNROLLED(k, MatchSums)
  {
    sums[k] = Splat(0.0f);
  }
  OM_FOR_SAMPLES(subset->side, AddMatch(subset, &cursor, warp, &anchor, centre, level, layout, sums));
  Total(sums, MatchSums, scratch, totals);
}
