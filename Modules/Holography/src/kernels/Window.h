#ifndef kernels_Window_h
#define kernels_Window_h

// What the particle kernels share. Lengths are in units of the longer side of a pixel.
#include "kernels/Prelude.h"

OM_BEGIN_KERNELS

enum
{
  CellSize = 8,  // sharpness is first judged in cells of this many pixels squared
  TileSize = 8,  // and noise in tiles of this many cells squared
  MostReach = 4, // planes from a focus to its shoulders
  MostClimb = 2  // planes from a seed to its particle's focus
};

/** The planes held at one time: plane p is image number p % slots. */
typedef struct
{
  int   width;
  int   height;
  int   cellsX;
  int   cellsY;
  int   tilesX;
  int   tilesY;
  int   planes;
  int   slots;
  float pixelX; // a pixel's sides
  float pixelY;
  float leastContrast;
  float leastOverNoise; // for a seed
} Window;

typedef struct
{
  float blur;
  float fringeWidth; // the standard deviation of the window on the sensor
  int   reach;
  float leastSlope;   // of a seed, whatever the noise
  float mostShoulder; // the most that the sharpness at the shoulders may be of its peak
} PlaneInfo;

typedef struct
{
  int pixel;
  int plane;
} Seed;

/** A closed outline and what was measured along it. Positions and moments are in pixels. */
typedef struct
{
  Seed  seed;
  int   plane;
  int   cut;    // by the frame
  float offset; // of the focus from the plane, in planes
  float x;
  float y;
  float area;
  float xx; // central second moments
  float xy;
  float yy;
  float perimeter;
  float level;
  float interior;
  float surround;
  float slope;     // across the edge, the mean along the outline
  float spread;    // its standard deviation
  float curvature; // of the slope against the plane, negated
  float shoulders; // the mean of the slopes there
  float drift;     // the change of the value on the outline from one shoulder to the other
  float noise;
} Candidate;

typedef struct
{
  unsigned seeds;
  unsigned candidates;
} Counters;

OM_FUNCTION size_t
PlaneStart(Window window, int plane)
{
  return (size_t)(plane % window.slots) * window.width * window.height;
}

OM_FUNCTION int
ClampPlane(Window window, int plane)
{
  return max(0, min(plane, window.planes - 1));
}

OM_FUNCTION size_t
TilesStart(Window window, int plane)
{
  return (size_t)(plane % window.slots) * window.tilesX * window.tilesY;
}

/** Bilinear, with the border replicated. */
OM_FUNCTION float
Sample(OM_GLOBAL const float * image, int width, int height, float x, float y)
{
  x = max(0.0f, min(x, (float)(width - 1)));
  y = max(0.0f, min(y, (float)(height - 1)));
  const int               left = (int)x;
  const int               top = (int)y;
  const int               right = left + 1 < width;
  const int               down = top + 1 < height ? width : 0;
  OM_GLOBAL const float * at = image + (top * width + left);
  const float             upper = at[0] + (at[right] - at[0]) * (x - (float)left);
  const float             lower = at[down] + (at[down + right] - at[down]) * (x - (float)left);
  return upper + (lower - upper) * (y - (float)top);
}

/** The noise around a pixel: the typical steepest slope in a cell, from the camera, twin images and fringes. It is read
 * at the shoulders, so that a plane full of particles in focus does not raise its own threshold. */
OM_FUNCTION float
NoiseAt(Window window, OM_GLOBAL const float * tiles, int plane, int reach, float x, float y)
{
  x = x * (1.0f / (CellSize * TileSize)) - 0.5f;
  y = y * (1.0f / (CellSize * TileSize)) - 0.5f;
  const float nearer =
    Sample(tiles + TilesStart(window, ClampPlane(window, plane - reach)), window.tilesX, window.tilesY, x, y);
  const float farther =
    Sample(tiles + TilesStart(window, ClampPlane(window, plane + reach)), window.tilesX, window.tilesY, x, y);
  return (nearer + farther) / 2;
}

/** What the pixels' area, interpolation and finite differences add to the variance of the blur. */
OM_FUNCTION float
SamplingVariance()
{
  return 0.33f;
}

/** The steepest slope of a blurred edge of contrast 1. */
OM_FUNCTION float
EdgeSlope(float blur)
{
  return 0.3989f / sqrt(blur * blur + SamplingVariance());
}

OM_END_KERNELS

#endif
