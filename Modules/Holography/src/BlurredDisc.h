#ifndef BlurredDisc_h
#define BlurredDisc_h

// What the particle kernels measure on an opaque disc under a Gaussian blur. Lengths are in standard deviations.
namespace itk::om
{
/** The radius of the disc whose outline at half its own contrast has this radius; 0 if a point would look larger. */
double
DiscRadius(double outlineRadius);

/** The radius of the smallest disc with at least this contrast and this slope on its outline, or infinity. */
double
SmallestDisc(double contrast, double slope);
} // namespace itk::om

#endif
