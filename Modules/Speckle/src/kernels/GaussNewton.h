// Inverse-compositional Gauss-Newton (Baker and Matthews, doi:10.1023/B:VISI.0000011205.11775.fd). Brightness and
// contrast are projected out of J, so its fixed point is the peak of the zero-normalised cross-correlation.

/** What a subset of the reference gives once, for every iteration. */
typedef struct
{
  float samples;
  float mean;
  float energy;       ///< of f about its mean
  float slope;        ///< the mean square of one component of the gradient
  float weakestSlope; ///< the same along the direction in which it is least
  float meanJ[Parameters];
  float alongF[Parameters]; ///< J's component along f
  float factor[Products];   ///< Cholesky's, of the Hessian, with reciprocals on its diagonal
  float spread;             ///< the variance of one component of the displacement, for a residual variance of 1
  float moments[Dimension]
               [1 + 2 * Dimension]; ///< of each gradient component's square: by 1, by each offset and its square
  int   status;
} Normals;

/** Solves L x = b in place. */
OM_FUNCTION void
SubstituteForward(OM_LOCAL const float * factor, float * x)
{
  OM_FOR_UNROLLED(i, Parameters)
  {
    OM_FOR_UNROLLED(j, i)
    {
      x[i] -= factor[Packed(i, j)] * x[j];
    }
    x[i] *= factor[Packed(i, i)];
  }
}

/** Solves L' x = b in place. */
OM_FUNCTION void
SubstituteBack(OM_LOCAL const float * factor, float * x)
{
  OM_FOR_UNROLLED(k, Parameters)
  {
    const int i = Parameters - 1 - k;
    x[i] *= factor[Packed(i, i)];
    OM_FOR_UNROLLED(j, i)
    {
      x[j] -= factor[Packed(i, j)] * x[i];
    }
  }
}

/** False if the Hessian is singular. */
OM_FUNCTION bool
Factorize(OM_LOCAL const float * products, OM_LOCAL Normals * normals)
{
  OM_LOCAL float * factor = normals->factor;
  bool             regular = true;
  OM_FOR_UNROLLED(i, Parameters)
  {
    OM_FOR_UNROLLED(j, i + 1)
    {
      float value = products[Packed(i, j)] - normals->samples * normals->meanJ[i] * normals->meanJ[j] -
                    normals->energy * normals->alongF[i] * normals->alongF[j];
      OM_FOR_UNROLLED(k, j)
      {
        value -= factor[Packed(i, k)] * factor[Packed(j, k)];
      }
      regular = regular && (j < i || value > 1e-5f * products[Packed(i, i)]);
      factor[Packed(i, j)] = j < i ? value * factor[Packed(j, j)] : 1 / sqrt(value);
    }
  }
  return regular;
}

/** The trace of the inverse of the structure tensor. Its reciprocal is close to the least eigenvalue where that is
 * small. */
OM_FUNCTION float
InverseTrace(OM_LOCAL const float * products)
{
  const int   last = (Dimension - 1) * Terms;
  const float xx = products[0];
  const float yx = products[Packed(Terms, 0)] / xx;
  const float yy = products[Packed(Terms, Terms)] - yx * yx * xx;
  float       trace = 1 / xx + (1 + yx * yx) / yy;
  if (Dimension == 3)
  {
    const float zx = products[Packed(last, 0)] / xx;
    const float zy = (products[Packed(last, Terms)] - zx * yx * xx) / yy;
    const float zz = products[Packed(last, last)] - zx * zx * xx - zy * zy * yy;
    trace += (1 + zy * zy + (zx - zy * yx) * (zx - zy * yx)) / zz;
  }
  return trace;
}

OM_FUNCTION void
FormNormals(OM_LOCAL const float * sums, int side, OM_LOCAL Normals * normals)
{
  OM_LOCAL const float * products = sums + 3 + 2 * Parameters;
  const float            samples = max(sums[0], 1.0f);
  normals->samples = samples;
  normals->mean = sums[1] / samples;
  normals->energy = sums[2] - sums[1] * normals->mean;
  OM_FOR_UNROLLED(i, Parameters)
  {
    normals->meanJ[i] = sums[3 + i] / samples;
    normals->alongF[i] = (sums[3 + Parameters + i] - normals->mean * sums[3 + i]) / normals->energy;
  }
  const bool regular = Factorize(products, normals);

  float slopes = 0;
  float spreads = 0;
  OM_FOR_UNROLLED(a, Dimension)
  {
    float column[Parameters];
    OM_FOR_UNROLLED(i, Parameters)
    {
      column[i] = i == a * Terms ? 1.0f : 0.0f;
    }
    SubstituteForward(normals->factor, column);
    OM_FOR_UNROLLED(i, Parameters)
    {
      spreads += column[i] * column[i];
    }
    slopes += normals->moments[a][0] = products[Packed(a * Terms, a * Terms)];
    OM_FOR_UNROLLED(b, Dimension)
    {
      const int term = a * Terms + 1 + b;
      normals->moments[a][1 + 2 * b] = products[Packed(term, a * Terms)];
      normals->moments[a][2 + 2 * b] = products[Packed(term, term)];
    }
  }

  normals->slope = slopes / ((float)Dimension * samples);
  normals->weakestSlope = 1 / (InverseTrace(products) * samples);
  normals->spread = spreads / (float)Dimension;

  normals->status = IsTooSmall(samples, side, Dimension) || samples < 2 * Parameters ? StatusMasked
                    : regular && normals->energy > 1e-10f * samples && normals->weakestSlope > 0.01f * normals->slope
                      ? StatusOk
                      : StatusNoTexture;
}

/** The Hessian is too small for fine speckle, whose gradient the differences understate, and too large for noisy. The
 * last two steps show by how much (Barzilai and Borwein, doi:10.1093/imanum/8.1.141). */
typedef struct
{
  float last[Parameters]; ///< the last step before scaling
  float scale;
} Pace;

/** About the mean square of a parameter's term over the subset. */
OM_FUNCTION float
TermWeight(int parameter, int side)
{
  const float square = (float)(side * side) / 12;
  const int   term = parameter % Terms;
  return term == 0 ? 1 : term <= Dimension ? square : square * square;
}

OM_FUNCTION void
Adjust(Pace * pace, const float * step, int side)
{
  float gained = 0;
  float change = 0;
  float length = 0;
  OM_FOR_UNROLLED(i, Parameters)
  {
    const float difference = pace->last[i] - step[i];
    gained += TermWeight(i, side) * difference * pace->last[i];
    change += TermWeight(i, side) * difference * difference;
    length += TermWeight(i, side) * pace->last[i] * pace->last[i];
    pace->last[i] = step[i];
  }
  // Steps of more than a fraction of a pixel say little about the peak.
  if (gained > 0 && length < 0.1f)
  {
    pace->scale = min(max(pace->scale * gained / change, 0.4f), 2.5f);
  }
}

/** Moves the warp one step. Returns the correlation before it, and sets `moved` to about the step's mean square over
 * the subset. */
OM_FUNCTION float
Step(OM_LOCAL const Normals * normals, OM_LOCAL const float * sums, int side, Pace * pace, Warp * warp, float * moved)
{
  const float energy = sums[1] - sums[0] * sums[0] / normals->samples;
  const float covariance = sums[2] - normals->mean * sums[0];
  const float zncc = energy > 1e-6f * sums[1] ? min(covariance / (sqrt(normals->energy) * sqrt(energy)), 1.0f) : 0;
  // The gain that makes g the reference plus a residual; bounded, as it is unreliable far from the peak.
  const float gain = sqrt(normals->energy / energy) / max(zncc, 0.5f);

  float step[Parameters];
  OM_FOR_UNROLLED(i, Parameters)
  {
    step[i] = gain * (sums[3 + i] - normals->meanJ[i] * sums[0] - normals->alongF[i] * covariance);
  }
  SubstituteForward(normals->factor, step);
  SubstituteBack(normals->factor, step);
  Adjust(pace, step, side);

  // Composing with the inverse to first order has the same fixed point as the exact inverse.
  const Warp before = *warp;

  *moved = 0;
  OM_FOR_UNROLLED(b, Dimension)
  {
    OM_FOR_UNROLLED(k, Terms)
    {
      const float change = pace->scale * step[b * Terms + k];
      *moved += change * change * TermWeight(k, side);
      OM_FOR_UNROLLED(a, Dimension)
      {
        warp->terms[a * TermsOf(Dimension) + k] -= Deformation(&before, a, b, Dimension) * change;
      }
    }
  }
  return zncc;
}
