// The arithmetic of the edge filters. No include guard: it is compiled once for each type Real, whose includer also
// defines Scalar, the operations on Real, and ExactRoots().
//
// Sums of 16-bit pixels stay below 2^24, so in float they are exact, in any order.

OM_FUNCTION Real
Smooth(const Scalar * constants, Real before, Real middle, Real after)
{
  return Splat(constants[ConstantSide]) * (before + after) + Splat(constants[ConstantMiddle]) * middle;
}

/** The responses along x and y. Each argument points to the left one of three pixels in a row. In 3D they are already
 * smoothed along z. */
OM_FUNCTION void
AlongAxes(const Scalar * constants, const Real * above, const Real * row, const Real * below, Real * responses)
{
  responses[0] = Smooth(constants, above[2] - above[0], row[2] - row[0], below[2] - below[0]);
  responses[1] = Smooth(constants, below[0] - above[0], below[1] - above[1], below[2] - above[2]);
}

/** The same weights, turned by 45 degrees. */
OM_FUNCTION void
AlongDiagonals(const Scalar * constants, const Real * above, const Real * row, const Real * below, Real * responses)
{
  responses[2] = Smooth(constants, row[2] - above[1], below[2] - above[0], below[1] - row[0]);
  responses[3] = Smooth(constants, row[0] - above[1], below[0] - above[2], below[1] - row[2]);
}

/** The response along z, from the differences along z. */
OM_FUNCTION Real
AlongDepth(const Scalar * constants, const Real * above, const Real * row, const Real * below)
{
  return Smooth(constants,
                Smooth(constants, above[0], row[0], below[0]),
                Smooth(constants, above[1], row[1], below[1]),
                Smooth(constants, above[2], row[2], below[2]));
}

// The pixels of a run share each branch on the settings.
#define OM_FOR_RUN(i)                                                                                                  \
  OM_UNROLL                                                                                                            \
  for (int i = 0; i < run; ++i)
#define OM_FOR_DIRECTIONS(d)                                                                                           \
  OM_UNROLL                                                                                                            \
  for (int d = 1; d < directions; ++d)

OM_FUNCTION void
Magnitude(const EdgeTask * task, int run, int directions, Real (*responses)[4], Real * values)
{
  OM_FOR_RUN (i)
  {
    Real squares = responses[i][0] * responses[i][0];
    OM_FOR_DIRECTIONS (d)
    {
      squares = squares + responses[i][d] * responses[i][d];
    }
    values[i] = Sqrt(squares);
  }
#ifndef OM_HOST
  if (task->exact && directions == 2 && (OM_VARIANT == PixelUInt8 || OM_VARIANT == PixelInt8))
  {
    // The estimate is right or one too low. Each square is below 2^24, so in this order the excess is exact.
    OM_FOR_RUN (i)
    {
      const Real estimate = Round(values[i] * 0.99999f);
      const Real excess =
        fma(responses[i][1], responses[i][1], fma(-estimate, estimate, responses[i][0] * responses[i][0]));
      values[i] = estimate + (excess > estimate ? 1.0f : 0.0f);
    }
    return;
  }
#endif
  if (task->exact)
  {
    // Only a root within a few ulp of a half can round the wrong way.
    OM_FOR_RUN (i)
    {
      const Real rounded = Round(values[i]);
      const bool doubtful = AnyAbove(Abs(values[i] - rounded) + values[i] * Splat(6e-7f), Splat(0.5f));
      values[i] = doubtful ? ExactRoots(responses[i], directions, rounded) : rounded;
    }
  }
}

/** From the raw responses of a run of pixels to their output values. */
OM_FUNCTION void
Combine(const EdgeTask * task, const Scalar * constants, int run, int directions, Real (*responses)[4], Real * values)
{
  OM_FOR_RUN (i)
  {
    OM_UNROLL
    for (int d = 0; d < directions && !task->exact; ++d)
    {
      responses[i][d] = responses[i][d] * Splat(constants[ConstantScale + d]);
    }
  }
  if (task->response == ResponseMagnitude)
  {
    Magnitude(task, run, directions, responses, values);
  }
  else if (task->response == ResponseComponent)
  {
    OM_FOR_RUN (i)
    {
      values[i] = responses[i][0];
      OM_FOR_DIRECTIONS (d)
      {
        values[i] = d == task->component ? responses[i][d] : values[i];
      }
    }
  }
  else
  {
    OM_FOR_RUN (i)
    {
      Real sum = Abs(responses[i][0]);
      Real most = sum;
      OM_FOR_DIRECTIONS (d)
      {
        sum = sum + Abs(responses[i][d]);
        most = Max(most, Abs(responses[i][d]));
      }
      // Max() drops a NaN on some back ends; the sum keeps it.
      values[i] = task->response == ResponseSum ? sum : IfNaN(sum, sum, most);
    }
  }

  if (task->rounds && !(task->exact && task->response == ResponseMagnitude))
  {
    OM_FOR_RUN (i)
    {
      values[i] = IfNaN(values[i], Splat(0), Round(values[i]));
    }
  }
  if (task->threshold)
  {
    OM_FOR_RUN (i)
    {
      const Real below = task->keepBelow ? values[i] : Splat(0);
      values[i] =
        IfAbove(Abs(values[i]), Splat(constants[ConstantThreshold]), Splat(constants[ConstantEdgeValue]), below);
    }
  }
  if (task->rounds)
  {
    const bool signs = task->response == ResponseComponent;
    OM_FOR_RUN (i)
    {
      values[i] =
        Min(signs ? Max(values[i], Splat(constants[ConstantLowest])) : values[i], Splat(constants[ConstantHighest]));
    }
  }
}
