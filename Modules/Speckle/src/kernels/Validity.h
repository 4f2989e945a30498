// When a warp is usable, and when a converged match can be trusted.

/** How far inside the outermost pixels samples must lie: the mirrored spline is wrong beyond. */
#define ViewMargin 0.75f

/** Whether the subset's centre, or with `radius` all of it, lands `margin` inside the other frame. False for NaN. */
OM_FUNCTION bool
IsInView(const Subset * subset, const Warp * warp, const Layout * layout, int radius, float margin)
{
  bool inside = true;
  OM_FOR_UNROLLED(a, Dimension)
  {
    float reach = margin;
    OM_FOR_UNROLLED(b, Dimension)
    {
      reach += (float)radius * fabs(Deformation(warp, a, b, Dimension));
    }
    const float position = (float)subset->at[a] + warp->terms[a * TermsOf(Dimension)];
    inside = inside && position >= reach && position <= (float)(layout->size[a] - 1) - reach;
  }
  return inside;
}

OM_FUNCTION void
DropIfOutOfView(const Subset * subset,
                const Cursor * cursor,
                const Warp *   warp,
                const Anchor * anchor,
                const Layout * layout)
{
  Real terms[Terms];
  Locate(cursor, subset->side, layout, terms);
  Real inside = Splat(1.0f);
  OM_FOR_UNROLLED(a, Dimension)
  {
    const Real position = WarpedPosition(warp, anchor, a, terms) + Splat((float)anchor->pixel[a]);
    inside = Min(inside, Min(position, Splat((float)(layout->size[a] - 1)) - position));
  }
  float margins[lanes];
  StoreReal(margins, inside);
  const int count = cursor->down ? min((int)lanes, subset->side - cursor->at[1]) : lanes;
  const int step = cursor->down ? SubsetPitch(subset->side) : 1;
  for (int lane = 0; lane < count; ++lane)
  {
    subset->flags[FlagIndex(cursor, subset->side) + lane * step] &= margins[lane] >= ViewMargin;
  }
}

OM_FUNCTION void
DropSamplesOutOfView(const Subset * subset, const Warp * warp, const Layout * layout)
{
  const Anchor anchor = AnchorOf(subset, warp);
  OM_FOR_SAMPLES(subset->side, DropIfOutOfView(subset, &cursor, warp, &anchor, layout));
  GlobalBarrier();
}

/** The largest difference of one component between the displacements of two warps at their centre. */
OM_FUNCTION float
Disagreement(const Warp * one, const Warp * other)
{
  float distance = 0;
  OM_FOR_UNROLLED(a, Dimension)
  {
    distance = max(distance, fabs(one->terms[a * TermsOf(Dimension)] - other->terms[a * TermsOf(Dimension)]));
  }
  return distance;
}

/** Whether iterations have left their start so far behind that they are not refining it. True for NaN. */
OM_FUNCTION bool
HasStrayed(const Warp * warp, const Warp * start, int side)
{
  float change = 0;
  OM_FOR_UNROLLED(a, Dimension)
  {
    OM_FOR_UNROLLED(k, Terms)
    {
      const int   i = a * TermsOf(Dimension) + k;
      const float term = (warp->terms[i] - start->terms[i]) * (k == 0           ? 2.0f / (float)side
                                                               : k <= Dimension ? 1.5f
                                                                                : (float)side / 2);
      change += term * term;
    }
  }
  return !(change < 1);
}

/** Fisher's z of the correlation, in standard deviations of what unrelated subsets give. */
OM_FUNCTION float
Significance(OM_LOCAL const Normals * normals, float zncc)
{
  const float length = sqrt(normals->energy / (normals->samples * normals->slope));
  return 0.5f * log((1 + zncc) / max(1 - zncc, 1e-6f)) * Independence(normals->samples, length, Dimension);
}

/** How far the centre lies from the texture that fixes its displacement: the square of the distance to the centroid of
 * a gradient component's energy, over that energy's variance, for the worst component. `noise` is the part of the
 * energy that is spread evenly over a whole subset. */
OM_FUNCTION float
Eccentricity(OM_LOCAL const Normals * normals, float noise, int side)
{
  float worst = 0;
  OM_FOR_UNROLLED(a, Dimension)
  {
    OM_LOCAL const float * moments = normals->moments[a];
    const float            even = min(noise, 0.3f * moments[0]);
    float                  sum = 0;
    OM_FOR_UNROLLED(b, Dimension)
    {
      const float centroid = moments[1 + 2 * b] / (moments[0] - even);
      const float square = (moments[2 + 2 * b] - even * TermWeight(1, side)) / (moments[0] - even);
      sum += centroid * centroid / max(square - centroid * centroid, TermWeight(1, side) / 5);
    }
    worst = max(worst, sum);
  }
  return worst;
}

/** All but the displacement, for a converged match. */
OM_FUNCTION Measurement
Judge(OM_LOCAL const Normals * normals, int side, bool cut, float zncc, float leastCorrelation, float leastSignificance)
{
  Measurement result = Failure(StatusOk);
  result.zncc = zncc;

  result.residual = normals->energy * (1 - zncc * zncc) / (zncc * zncc * (normals->samples - (float)Parameters - 2));
  // White noise adds 0.9 of its variance to the gradient's mean square, but nothing to what the gradient measures.
  const float noise = 0.9f * normals->energy * (1 - zncc);
  result.sigma = sqrt(result.residual * normals->spread);
  // Along stripes only noise has a gradient, and its mean square there is at most about the residual's.
  const bool striped = normals->weakestSlope < 0.12f * normals->slope && normals->weakestSlope < 1.5f * result.residual;
  // A centre on a straight edge of the pattern has 3. Beyond it, a displacement would belong to no material point.
  const bool lopsided =
    Eccentricity(normals, cut ? 0 : noise, side) > (cut ? 15 : 5) ||
    // The same along any direction: how much the shape's freedom adds to the variance, which is 4 times on an edge.
    (float)Dimension * normals->spread * normals->weakestSlope * normals->samples >
      (cut ? 20 : 8) * (Order == 2 ? 6 : 1);
  result.status = !(zncc >= leastCorrelation && Significance(normals, zncc) >= leastSignificance) ? StatusNoMatch
                  : striped                                                                       ? StatusNoTexture
                  : lopsided || result.sigma > 0.12f                                              ? StatusUncertain
                                                                                                  : StatusOk;
  return result;
}
