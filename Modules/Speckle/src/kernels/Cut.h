// Which samples of a subset count: a flag of 0 or 1 for each, in rows of SubsetPitch().

OM_FUNCTION int
MaskIndex(const Layout * layout, int x, int y, int z)
{
  return (z * layout->size[1] + y) * layout->size[0] + x;
}

/** Whether a pixel lies at least `rim` inside the image. */
OM_FUNCTION bool
IsInside(const Layout * layout, int x, int y, int z, int rim)
{
  return x >= rim && y >= rim && x < layout->size[0] - rim && y < layout->size[1] - rim &&
         (layout->dimension == 2 || (z >= rim && z < layout->size[2] - rim));
}

/** `mask` holds 0 and 1, or is null. */
OM_FUNCTION bool
IsInMask(OM_GLOBAL const unsigned char * mask, const Layout * layout, int x, int y, int z)
{
  return !mask || mask[MaskIndex(layout, x, y, z)];
}

/** Whether the mask cuts a subset that lies within the image. */
OM_FUNCTION bool
IsCut(OM_GLOBAL const unsigned char * mask, const Layout * layout, const int * at, int side, OM_LOCAL float * scratch)
{
  if (!mask)
  {
    return false;
  }
  const int depth = SubsetDepth(side, layout->dimension);
  Real      missing = Splat(0.0f);
  for (int z = 0; z < depth; ++z)
  {
    for (int y = 0; y < side; ++y)
    {
      OM_GLOBAL const unsigned char * row =
        mask + MaskIndex(layout, at[0] - side / 2, at[1] - side / 2 + y, at[2] - depth / 2 + z);
      OM_FOR_LANES(x, 0, side)
      {
        missing = missing + IfPositive(Splat((float)(side - x)) - LaneIndex(), Splat(1.0f) - LoadReal(row + x));
      }
    }
  }
  return GroupSum(SumLanes(missing), scratch) > 0;
}

enum
{
  Unreached = 2
};

/** Passes the flag 1 on to unreached neighbours, up and down one line. Returns whether any changed. */
OM_FUNCTION bool
FloodLine(OM_GLOBAL unsigned char * line, int stride, int count)
{
  bool changed = false;
  for (int turn = 0; turn < 2; ++turn)
  {
    int before = 0;
    for (int i = 0; i < count; ++i)
    {
      OM_GLOBAL unsigned char * flag = line + (turn == 0 ? i : count - 1 - i) * stride;
      if (before == 1 && *flag == Unreached)
      {
        *flag = 1;
        changed = true;
      }
      before = *flag;
    }
  }
  return changed;
}

/** Flags the samples in the mask that are connected to the centre, so that a subset does not reach across a gap.
 * The outermost `rim` pixels of the image do not count. */
OM_FUNCTION void
FlagSamples(OM_GLOBAL unsigned char *       flags,
            OM_GLOBAL const unsigned char * mask,
            const Layout *                  layout,
            const int *                     at,
            int                             side,
            int                             rim,
            OM_LOCAL float *                scratch)
{
  const int pitch = SubsetPitch(side);
  const int depth = SubsetDepth(side, layout->dimension);
  GlobalBarrier();
  OM_FOR_ITEMS (row, side * depth)
  {
    const int y = row % side - side / 2;
    const int z = row / side - depth / 2;
    for (int i = 0; i < pitch; ++i)
    {
      const int x = i - side / 2;
      flags[row * pitch + i] = i >= side || !IsInside(layout, at[0] + x, at[1] + y, at[2] + z, rim) ||
                                   !IsInMask(mask, layout, at[0] + x, at[1] + y, at[2] + z)
                                 ? 0
                               : !mask || (x == 0 && y == 0 && z == 0) ? 1
                                                                       : Unreached;
    }
  }
  GlobalBarrier();
  if (!mask)
  {
    return;
  }
  for (bool flooding = true; flooding;)
  {
    bool changed = false;
    for (int axis = 0; axis < layout->dimension; ++axis)
    {
      OM_FOR_ITEMS (line, side * depth)
      {
        const int first = axis == 0 ? line * pitch : line % side + line / side * (axis == 1 ? pitch * side : pitch);
        changed |= FloodLine(flags + first, axis == 0 ? 1 : axis == 1 ? pitch : pitch * side, side);
      }
      GlobalBarrier();
    }
    flooding = GroupSum(changed ? 1.0f : 0.0f, scratch) > 0;
  }
  OM_FOR_ITEMS (i, pitch * side * depth)
  {
    flags[i] &= 1;
  }
  GlobalBarrier();
}

/** Whether this many samples are too little of a subset to measure with. The corner of a mask still has enough. */
OM_FUNCTION bool
IsTooSmall(float samples, int side, int dimension)
{
  return samples * (dimension == 3 ? 10 : 5) < (float)(side * side * SubsetDepth(side, dimension));
}
