#ifndef kernels_SpeckleTypes_h
#define kernels_SpeckleTypes_h

// What the host and the speckle kernels exchange. Lengths are pixels, and an image is a volume one slice deep.
#include "kernels/Prelude.h"

OM_BEGIN_KERNELS

enum
{
  LargestSubset = 255,
  WidestVector = 16,
  MostTaps = 12,    ///< on each side of a line filter
  SplineMargin = 4, ///< mirrored pixels around a frame
  LeftMargin = MostTaps + SplineMargin,
  RightMargin = LeftMargin + 2 * WidestVector,
  SpareRows = 24, ///< after a frame, for blocks of rows that overshoot
  MostStarts = 4,
  WarpSize = 12,
  TileWidth = 128, ///< positions of an exhaustive search that one group scores
  TileHeight = 16,
  LineGroupSize = 128,
  ImageGroupSize = 32,
  VolumeGroupSize = 256
};

/** In the order of SpeckleEnums::Status. */
enum
{
  StatusOk,
  StatusMasked,
  StatusOutOfView,
  StatusNoTexture,
  StatusNoMatch,
  StatusAmbiguous,
  StatusPoorFit,
  StatusUncertain
};

/** Where the pixels of a frame lie among its margins. */
typedef struct
{
  int dimension;
  int size[3];
  int stride[3];
  int margin[3]; ///< before the first pixel
  int origin;    ///< the index of the first pixel
} Layout;

/** A line filter that is even (`sign` 1) or odd (-1). */
typedef struct
{
  int   radius;
  float sign;
  float weights[MostTaps + 1];
} Taps;

/** The displacement in a subset as a polynomial of the offset from its centre. Each component has the terms
 * 1, x, y, xx, xy, yy in an image, and 1, x, y, z in a volume. */
typedef struct
{
  float terms[WarpSize];
} Warp;

/** A point to measure: the centre of its subset, and how far the point lies from that pixel. */
typedef struct
{
  int   at[3];
  float offset[3];
  int   plan;
} Site;

typedef struct
{
  float displacement[3];
  float zncc;
  float sigma;
  float residual; ///< the mean square that the match leaves unexplained
  float slope;    ///< the mean square of the gradient along a direction; the harmonic mean over all
  int   status;
} Measurement;

/** What the host needs in order to grow a field from a site. */
typedef struct
{
  Warp  warp;
  float variance;
  float significance;
} Detail;

typedef struct
{
  Warp  warp;
  int   at[3];
  float enough; ///< a correlation that makes further starts needless
} Start;

/** How to solve the sites that name it. */
typedef struct
{
  Start       starts[MostStarts];
  int         count;
  int         repeat[3];    ///< a shift under which the reference resembles itself here, or zeros
  float       significance; ///< that a match needs
  int         solved;       ///< whether `solution` is the result at the first start's own position
  Measurement solution;
} Plan;

typedef struct
{
  int   side;
  float leastCorrelation;
  int   sites;
  int   sitesPerGroup;
} RefineTask;

/** A subset of the reference, and the centres in the other frame to compare it with. */
typedef struct
{
  int at[3];
  int first[3];
  int count[3];
} Window;

typedef struct
{
  int   status;
  int   samples;
  float length;    ///< of the correlation
  float threshold; ///< that the main peak reaches
} Pattern;

typedef struct
{
  int   at[3];
  float zncc;
} Peak;

/** A climber, or an individual. */
typedef struct
{
  Peak peak;
  int  step; ///< 0 once it has stopped
  int  evaluations;
} Probe;

typedef struct
{
  int      population;
  int      elite;
  float    crossover;
  float    mutation;
  unsigned seed;
} Breeding;

OM_FUNCTION int
FrameIndex(const Layout * layout, int x, int y, int z)
{
  return layout->origin + x + y * layout->stride[1] + z * layout->stride[2];
}

OM_FUNCTION int
TermsOf(int dimension)
{
  return dimension == 3 ? WarpSize / 3 : WarpSize / 2;
}

/** The same displacements, described from a centre that lies `offset` further on. */
OM_FUNCTION Warp
MoveWarp(Warp warp, const float * offset, int dimension)
{
  OM_UNROLL
  for (int a = 0; a < dimension; ++a)
  {
    float * p = warp.terms + a * TermsOf(dimension);
    if (dimension == 3)
    {
      p[0] += p[1] * offset[0] + p[2] * offset[1] + p[3] * offset[2];
      continue;
    }
    p[0] += (p[1] + p[3] * offset[0] + p[4] * offset[1]) * offset[0] + (p[2] + p[5] * offset[1]) * offset[1];
    p[1] += 2 * p[3] * offset[0] + p[4] * offset[1];
    p[2] += 2 * p[5] * offset[1] + p[4] * offset[0];
  }
  return warp;
}

/** An element of the deformation gradient at the centre. */
OM_FUNCTION float
Deformation(const Warp * warp, int row, int column, int dimension)
{
  return warp->terms[row * TermsOf(dimension) + 1 + column] + (row == column ? 1.0f : 0.0f);
}

/** The row length of the flags and templates of a subset. */
OM_FUNCTION int
SubsetPitch(int side)
{
  return (side + WidestVector - 1) / WidestVector * WidestVector;
}

OM_FUNCTION int
SubsetDepth(int side, int dimension)
{
  return dimension == 3 ? side : 1;
}

/** The elements of a subset's flags or template. */
OM_FUNCTION int
SubsetElements(int side, int dimension)
{
  return SubsetPitch(side) * side * SubsetDepth(side, dimension);
}

OM_FUNCTION Measurement
Failure(int status)
{
  const Measurement failure = { { NAN, NAN, NAN }, NAN, NAN, 0, 0, status };
  return failure;
}

/** How many times the correlation of two unrelated subsets scatters less than that of two samples. A Gaussian
 * autocorrelation of this `length` leaves one independent sample in (sqrt(pi) length)^dimension. */
OM_FUNCTION float
Independence(float samples, float length, int dimension)
{
  const float spacing = max(1.7724539f * length, 1.0f);
  return sqrt(samples / (spacing * spacing * (dimension == 3 ? spacing : 1.0f)));
}

/** How far the flanks of a peak reach, for a pattern with this correlation length. */
OM_FUNCTION int
PeakRadius(float length)
{
  return 2 + (int)(2 * min(length, 32.0f));
}

/** Whether a second match is too nearly as good as the best to rule it out. */
OM_FUNCTION bool
Rivals(float second, float best)
{
  return 1 - second < 2 * (1 - best) + 0.005f;
}

OM_END_KERNELS

#endif
