#ifndef kernels_Outline_h
#define kernels_Outline_h

// Follows a level curve by marching squares. It needs no memory for labels, so a particle may have any size or shape.
#include "kernels/Window.h"

OM_BEGIN_KERNELS

enum
{
  MostPoints = 128
};

/** A closed curve, with its area and moments by Green's theorem, relative to the pixel where it was entered. */
typedef struct
{
  int   count; // of points kept; 0 if there is no curve
  int   cut;
  int   originX;
  int   originY;
  float perimeter;
  float area;
  float x;
  float y;
  float xx;
  float xy;
  float yy;
} Outline;

/** Outside the frame everything is bright, which closes curves along it. */
OM_FUNCTION float
PixelOrBright(OM_GLOBAL const float * image, Window window, int x, int y)
{
  const bool inside = (unsigned)x < (unsigned)window.width && (unsigned)y < (unsigned)window.height;
  return inside ? image[y * window.width + x] : 1e30f;
}

OM_FUNCTION void
AddSegment(Outline * outline, Window window, float2 a, float2 b)
{
  const float cross = a.x * b.y - b.x * a.y;
  const float dx = (b.x - a.x) * window.pixelX;
  const float dy = (b.y - a.y) * window.pixelY;
  outline->perimeter += sqrt(dx * dx + dy * dy);
  outline->area += cross * (1.0f / 2);
  outline->x += cross * (a.x + b.x) * (1.0f / 6);
  outline->y += cross * (a.y + b.y) * (1.0f / 6);
  outline->xx += cross * (a.x * a.x + a.x * b.x + b.x * b.x) * (1.0f / 12);
  outline->yy += cross * (a.y * a.y + a.y * b.y + b.y * b.y) * (1.0f / 12);
  outline->xy += cross * (2 * a.x * a.y + a.x * b.y + b.x * a.y + 2 * b.x * b.y) * (1.0f / 24);
}

/** Follows the curve that passes to the right of the dark pixel (x, y). It keeps up to MostPoints evenly spaced points
 * that are not on the frame, and gives up on a long curve whose mean step across is below `leastStep`. */
OM_FUNCTION Outline
Follow(OM_GLOBAL const float * image,
       Window                  window,
       int                     x,
       int                     y,
       float                   level,
       float                   leastStep,
       OM_LOCAL float2 *       points)
{
  Outline outline = { 0, 0, x, y, 0, 0, 0, 0, 0, 0, 0 };
  int     dx = 1; // from the dark pixel to the bright one
  int     dy = 0;
  float   dark = PixelOrBright(image, window, x, y);
  float   bright = PixelOrBright(image, window, x + 1, y);
  float2  previous = Float2((level - dark) / (bright - dark), 0);
  float   credit = 8 * leastStep;
  int     stride = 1;
  int     passed = 0;
  do
  {
    // Ahead is a quarter turn from (dx, dy). Dark pixels that only touch at a corner stay apart.
    const int   aheadX = -dy;
    const int   aheadY = dx;
    const float darkAhead = PixelOrBright(image, window, x + aheadX, y + aheadY);
    const float brightAhead = PixelOrBright(image, window, x + dx + aheadX, y + dy + aheadY);
    if (!(darkAhead < level))
    {
      bright = darkAhead;
      dx = aheadX;
      dy = aheadY;
    }
    else if (!(brightAhead < level))
    {
      dark = darkAhead;
      bright = brightAhead;
      x += aheadX;
      y += aheadY;
    }
    else
    {
      dark = brightAhead;
      x += dx + aheadX;
      y += dy + aheadY;
      dx = -aheadX;
      dy = -aheadY;
    }

    const float  fraction = (level - dark) / (bright - dark);
    const float2 point =
      Float2((float)(x - outline.originX) + fraction * (float)dx, (float)(y - outline.originY) + fraction * (float)dy);
    AddSegment(&outline, window, previous, point);
    previous = point;
    if (bright >= 1e30f)
    {
      outline.cut = 1;
      continue;
    }
    credit += bright - dark - leastStep;
    if ((passed++ & (stride - 1)) == 0)
    {
      if (outline.count == MostPoints)
      {
        for (outline.count = 0; outline.count < MostPoints / 2; ++outline.count)
        {
          points[outline.count] = points[outline.count + outline.count];
        }
        stride *= 2;
      }
      points[outline.count++] = point;
    }
  } while (credit > 0 && (x != outline.originX || y != outline.originY || dx != 1));
  outline.count = credit > 0 ? outline.count : 0;
  return outline;
}

/** The outer outline of the dark region around a pixel. Bright holes, as in a clear drop, count as inside. */
OM_FUNCTION Outline
Trace(OM_GLOBAL const float * image, Window window, int pixel, float level, float leastStep, OM_LOCAL float2 * points)
{
  Outline   outline = { 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 };
  const int y = pixel / window.width;
  bool      searching = image[pixel] < level;
  for (int x = pixel % window.width; searching && x < window.width; ++x)
  {
    if (image[y * window.width + x] < level && !(PixelOrBright(image, window, x + 1, y) < level))
    {
      outline = Follow(image, window, x, y, level, leastStep, points);
      searching = outline.count > 0 && outline.area < 0;
    }
  }
  outline.count = outline.area > 0 ? outline.count : 0;
  return outline;
}

OM_END_KERNELS

#endif
