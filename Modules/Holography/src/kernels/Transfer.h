// The arithmetic around the transforms. No include guard: it is compiled once for each type Real.

/** The normalised hologram less 1. A missing pixel, NaN, counts as the mean. */
OM_FUNCTION Real
Contrast(Real value, Real inverseMean)
{
  const Real contrast = value * inverseMean - Splat(1.0f);
  return IfPositive(contrast * contrast, contrast);
}

/** All transforms have the inverse's sign, which on real input gives the conjugate of the spectrum. */
OM_FUNCTION void
ToSpectrum(Frame frame, Real * re, Real * im)
{
  const float scale = 1.0f / ((float)frame.paddedWidth * (float)frame.paddedHeight);
  *re = *re * Splat(scale);
  *im = *im * Splat(-scale);
}

/** The wavelet is a sum of three separable terms, and so is its spectrum. */
OM_FUNCTION Real
WaveletTransfer(Real x0, Real x1, Real x2, Real y0, Real y1, Real y2)
{
  return x0 * y0 + x1 * y1 + x2 * y2;
}

/** exp(2 pi i waves (1 - sqrt(1 - t)) - decay t), where t = (wavelength f)^2 and waves = depth / wavelength.
 * The paraxial part of the phase, thousands of turns, is separable and comes reduced from tables made in double. */
OM_FUNCTION void
AngularTransfer(Real turnsX, Real tX, Real waves, Real turnsY, Real tY, Real decay, Real * re, Real * im)
{
  const Real t = tX + tY;
  const Real lag = t / (Splat(1.0f) + Sqrt(Max(Splat(1.0f) - t, Splat(0.0f))));
  const Real turns = turnsX + turnsY + Splat(0.5f) * waves * lag * lag;
  const Real gain = IfPositive(Splat(1.0f) - t, Exp(Splat(-1.0f) * decay * t));
  CosSin(turns - Round(turns), re, im);
  *re = *re * gain;
  *im = *im * gain;
}

/** The transfer function from the table entries of both axes. Entries 0 to 2 serve the first plane, 3 to 5 the second.
 */
OM_FUNCTION void
Transfer(int transfer, const Real * x, const Real * y, Real * re, Real * im)
{
  if (transfer == WaveletPair)
  {
    *re = WaveletTransfer(x[0], x[1], x[2], y[0], y[1], y[2]);
    *im = WaveletTransfer(x[3], x[4], x[5], y[3], y[4], y[5]);
    return;
  }
  AngularTransfer(x[0], x[1], x[2], y[0], y[1], y[2], re, im);
  if (transfer == AngularPair)
  {
    Real unused;
    AngularTransfer(x[3], x[4], x[5], y[3], y[4], y[5], im, &unused);
  }
}

/** Turns a transform's result into what is stored: the background of 1 is added back here. */
OM_FUNCTION void
Finish(int store, Real * re, Real * im)
{
  *re = *re + Splat(1.0f);
  if (store == StorePair)
  {
    *im = *im + Splat(1.0f);
  }
  else if (store == StoreAmplitude)
  {
    *re = Sqrt(*re * *re + *im * *im);
  }
  else if (store == StorePhase)
  {
    *re = Atan2(*im, *re);
  }
}
