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
DropSamplesOutOfView(const Subset * subset, const Warp * warp, const Layout * layout)
{
  const Anchor anchor = AnchorOf(subset, warp);
  OM_FOR_SAMPLES(cursor, subset->side)
  {
    Real terms[Terms];
    Locate(&cursor, subset->side, layout, terms);
    Real inside = Splat(1.0f);
    OM_FOR_UNROLLED(a, Dimension)
    {
      const Real position = WarpedPosition(warp, &anchor, a, terms) + Splat((float)anchor.pixel[a]);
      inside = Min(inside, Min(position, Splat((float)(layout->size[a] - 1)) - position));
    }
    float margins[lanes];
    StoreReal(margins, inside);
    for (int lane = 0; lane < lanes; ++lane)
    {
      subset->flags[FlagIndex(&cursor, subset->side) + lane] &= margins[lane] >= ViewMargin;
    }
  }
  GlobalBarrier();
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
      const float term = (warp->terms[i] - start->terms[i]) * (k == 0 ? 2.0f / (float)side : k <= Dimension ? 1.5f : (float)side / 2);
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

/** All but the displacement, for a converged match. */
OM_FUNCTION Measurement
Judge(OM_LOCAL const Normals * normals, bool cut, float zncc, float leastCorrelation, float leastSignificance)
{
  Measurement result = Failure(StatusOk);
  result.zncc = zncc;
  result.slope = normals->slope;
  result.residual = normals->energy * (1 - zncc * zncc) / (zncc * zncc * (normals->samples - Parameters - 2));
  result.sigma = sqrt(result.residual * normals->spread);
  // Along stripes only noise has a gradient, and its mean square there is at most about the residual's.
  const bool striped = normals->weakestSlope < 0.12f * normals->slope && normals->weakestSlope < 1.5f * result.residual;
  // A centre on a straight edge of the pattern has 3. Beyond it, a displacement would belong to no material point.
  const bool lopsided = normals->eccentricity > (cut ? 20 : 5);
  result.status = !(zncc >= leastCorrelation && Significance(normals, zncc) >= leastSignificance) ? StatusNoMatch
                  : striped                                                                       ? StatusNoTexture
                  : lopsided || result.sigma > 0.12f                                              ? StatusUncertain
                                                                                                  : StatusOk;
  return result;
}
