#ifndef kernels_Window_h
#define kernels_Window_h

// What the particle kernels share. Lengths are in units of the longer side of a pixel.
#include "kernels/Prelude.h"

OM_BEGIN_KERNELS

enum
{
  CellSize = 8,     // sharpness is first judged in cells of this many pixels squared
  MostReach = 4,    // planes from a focus to its shoulders
  MostClimb = 2,    // planes from a seed to its particle's focus
  NoiseScale = 1 << 28 // fixed point, so that the order of atomic additions does not matter
};

/** The planes held at one time: plane p is image number p % slots. */
typedef struct
{
  int width;
  int height;
  int cellsX;
  int cellsY;
  int planes;
  int slots;
  float pixelX; // a pixel's sides
  float pixelY;
  float leastContrast;
  float leastOverNoise;
} Window;

typedef struct
{
  float blur;
  int reach;
  float mostShoulder; // the most that a seed's sharpness at the shoulders may be of its peak
} PlaneInfo;

typedef struct
{
  int pixel;
  int plane;
} Seed;

/** A closed outline and what was measured along it. Positions and moments are in pixels. */
typedef struct
{
  Seed seed;
  int plane;
  int cut;      // by the frame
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
  float slopeNear; // at the shoulders
  float slopeFar;
  float curvature;
  float noise;
} Candidate;

typedef struct
{
  unsigned seeds;
  unsigned candidates;
} Counters;

OM_FUNCTION size_t PlaneStart(Window window, int plane)
{
  return (size_t)(plane % window.slots) * window.width * window.height;
}

OM_FUNCTION int ClampPlane(Window window, int plane) { return max(0, min(plane, window.planes - 1)); }

/** The typical steepest slope in a cell, from noise, twin images and fringes. It is read at the shoulders, so that a
 * plane full of particles in focus does not raise its own threshold. */
OM_FUNCTION float NoiseAt(Window window, OM_GLOBAL const unsigned * noise, int plane, int reach)
{
  return (float)min(noise[ClampPlane(window, plane - reach)], noise[ClampPlane(window, plane + reach)]) / NoiseScale;
}

/** The steepest slope of a blurred edge of contrast 1. */
OM_FUNCTION float EdgeSlope(float blur) { return 0.3989f / sqrt(blur * blur + 0.33f); }

OM_END_KERNELS

#endif
