#ifndef kernels_Seeds_h
#define kernels_Seeds_h

// The passes over whole planes: where edges come into focus, and the extended-focus image.
#include "kernels/Window.h"

OM_BEGIN_KERNELS

enum
{
  SeedsGroupSize = 128,
  TilesGroupSize = 32,
  BandWidth = 256
};

OM_FUNCTION size_t
CellsStart(Window window, int plane)
{
  return (size_t)(plane % window.slots) * window.cellsX * window.cellsY;
}

/** The steepest slope in each cell. A group does BandWidth columns of one row of cells. */
OM_KERNEL(SeedsGroupSize)
MeasureCells(OM_GLOBAL const float * __restrict__ planes,
             OM_GLOBAL float * __restrict__ cells,
             Window window,
             int    firstPlane)
{
  OM_LOCAL_ARRAY(float, steepest, BandWidth);

  const int   plane = firstPlane + GroupY();
  const int   cellY = GroupX() % window.cellsY;
  const int   left = GroupX() / window.cellsY * BandWidth;
  const int   columns = min(window.width - left, (int)BandWidth);
  const float scaleX = 0.5f / window.pixelX;
  const float scaleY = 0.5f / window.pixelY;

  // Central differences, moved inward at the frame.
  const int               top = max(1, min(cellY * CellSize, window.height - 1 - CellSize));
  const int               first = max(left, 1);
  const int               count = min(left + columns, window.width - 1) - first;
  OM_GLOBAL const float * corner = planes + PlaneStart(window, plane) + (size_t)top * window.width + first;
  const long              stride = window.width;
  OM_FOR_ITEMS (i, count)
  {
    float most = 0;
    OM_UNROLL
    for (int row = 0; row < CellSize; ++row)
    {
      OM_GLOBAL const float * at = corner + row * stride + i;
      const float             x = (at[1] - at[-1]) * scaleX;
      const float             y = (at[stride] - at[-stride]) * scaleY;
      most = max(most, x * x + y * y);
    }
    steepest[first - left + i] = most;
  }
  Barrier();

  OM_FOR_ITEMS (cell, (columns + CellSize - 1) / CellSize)
  {
    float most = 0;
    for (int i = max(cell * CellSize, first - left); i < min((cell + 1) * CellSize, first - left + count); ++i)
    {
      most = max(most, steepest[i]);
    }

    cells[CellsStart(window, plane) + (size_t)cellY * window.cellsX + left / CellSize + cell] = sqrt(most);
  }
}

/** The mean of the cells in each tile of plane firstPlane + GroupY(). */
OM_KERNEL(TilesGroupSize)
AverageTiles(OM_GLOBAL const float * cells, OM_GLOBAL float * tiles, Window window, int firstPlane)
{
  const int plane = firstPlane + GroupY();
  const int columns = min((int)TileSize, window.cellsX);
  const int rows = min((int)TileSize, window.cellsY);
  OM_FOR_ITEMS (tileX, window.tilesX)
  {
    // Tiles at the frame move inward, so that all are whole.
    const int corner =
      min(GroupX() * TileSize, window.cellsY - rows) * window.cellsX + min(tileX * TileSize, window.cellsX - columns);
    OM_GLOBAL const float * tile = cells + CellsStart(window, plane) + corner;
    float                   sum = 0;
    OM_UNROLL
    for (int i = 0; i < TileSize * TileSize; ++i)
    {
      sum += i / TileSize < rows && i % TileSize < columns ? tile[i / TileSize * window.cellsX + i % TileSize] : 0.0f;
    }
    tiles[TilesStart(window, plane) + (size_t)GroupX() * window.tilesX + tileX] = sum / (float)(rows * columns);
  }
}

/** The cell's darkest pixel, if it is dark enough and lies at the bottom of a slope; otherwise -1. */
OM_FUNCTION int
FindBottom(OM_GLOBAL const float * image, Window window, int cell, float blur)
{
  const int left = cell % window.cellsX * CellSize;
  const int top = cell / window.cellsX * CellSize;
  float     darkest = 1 - window.leastContrast;
  int       pixel = -1;
  for (int y = top; y < min(top + CellSize, window.height); ++y)
  {
    OM_UNROLL
    for (int i = 0; i < CellSize; ++i)
    {
      const int   at = y * window.width + min(left + i, window.width - 1);
      const float value = image[at];
      pixel = value < darkest ? at : pixel;
      darkest = min(darkest, value);
    }
  }
  if (pixel < 0)
  {
    return -1;
  }
  const int   x = pixel % window.width;
  const int   y = pixel / window.width;
  const float dropX = darkest - min(image[pixel - (x > 0)], image[pixel + (x + 1 < window.width)]);
  const float dropY =
    darkest - min(image[pixel - (y > 0) * window.width], image[pixel + (y + 1 < window.height) * window.width]);
  return max(dropX / window.pixelX, dropY / window.pixelY) < 0.3f * (1 - darkest) * EdgeSlope(blur) ? pixel : -1;
}

/** Whether the cell's sharpness peaks in this plane, above the thresholds. */
OM_FUNCTION bool
Peaks(OM_GLOBAL const float * cells,
      OM_GLOBAL const float * tiles,
      Window                  window,
      PlaneInfo               info,
      int                     plane,
      int                     cellX,
      int                     cellY)
{
  cells += cellY * window.cellsX + cellX;
  const float peak = cells[CellsStart(window, plane)];
  if (peak <= info.leastSlope)
  {
    return false;
  }
  const float before = cells[CellsStart(window, plane - 1)];
  const float after = cells[CellsStart(window, plane + 1)];
  const float nearer = cells[CellsStart(window, ClampPlane(window, plane - info.reach))];
  const float farther = cells[CellsStart(window, ClampPlane(window, plane + info.reach))];
  if (peak <= before || peak < after)
  {
    return false;
  }
  const float x = ((float)cellX + 0.5f) * (float)CellSize;
  const float y = ((float)cellY + 0.5f) * (float)CellSize;
  const float least = window.leastOverNoise * NoiseAt(window, tiles, plane, info.reach, x, y);
  // Near the frame fringes are lost on one side. Out of focus an edge then moves more than it fades, so only its whole
  // outline shows the fall.
  const float inside =
    min(min(x, (float)window.width - x) * window.pixelX, min(y, (float)window.height - y) * window.pixelY);
  return peak > least &&
         (nearer + farther < 2 * info.mostShoulder * peak || (inside < info.fringeWidth && peak > 2.5f * least));
}

/** Whether two dark pixels of neighbouring cells are alike, and the line between them stays well below half their
 * contrast: they then lead to the same outline. */
OM_FUNCTION bool
AreJoined(OM_GLOBAL const float * image, Window window, int a, int b)
{
  const int x = a % window.width;
  const int y = a / window.width;
  const int dx = b % window.width - x;
  const int dy = b / window.width - y;
  float     brightest = max(image[a], image[b]);
  OM_UNROLL
  for (int i = 1; i < 8; ++i)
  {
    brightest = max(brightest, image[(y + dy * i / 8) * window.width + x + dx * i / 8]);
  }
  const float darkest = min(image[a], image[b]);
  return brightest - darkest < 0.25f * (1 - darkest);
}

/** Seeds the cells whose sharpness peaks in plane firstPlane + GroupY(), unless an earlier neighbour seeds the same
 * region. A group does one row of cells. */
OM_KERNEL(SeedsGroupSize)
FindSeeds(OM_GLOBAL const float *     planes,
          OM_GLOBAL const float *     cells,
          OM_GLOBAL const float *     tiles,
          OM_GLOBAL const PlaneInfo * infos,
          OM_GLOBAL Seed *            seeds,
          OM_GLOBAL Counters *        counters,
          Window                      window,
          int                         firstPlane)
{
  const int               plane = firstPlane + GroupY();
  const PlaneInfo         info = infos[plane];
  OM_GLOBAL const float * image = planes + PlaneStart(window, plane);
  OM_FOR_ITEMS (cellX, window.cellsX)
  {
    Seed seed = { -1, plane };
    // The cell itself, then the one to its left and the three above.
    for (int turn = 0; turn < 5 && (turn == 0 || seed.pixel >= 0); ++turn)
    {
      const int x = cellX + (turn < 2 ? -turn : turn - 3);
      const int y = GroupX() - (turn >= 2);
      if (x >= 0 && x < window.cellsX && y >= 0 && Peaks(cells, tiles, window, info, plane, x, y))
      {
        const int bottom = FindBottom(image, window, y * window.cellsX + x, info.blur);
        if (turn == 0)
        {
          seed.pixel = bottom;
        }
        else if (bottom >= 0 && AreJoined(image, window, seed.pixel, bottom))
        {
          seed.pixel = -1;
        }
      }
    }
    if (seed.pixel >= 0)
    {
      seeds[AtomicAdd(&counters->seeds, 1u)] = seed;
    }
  }
}

/** Keeps, for each cell, the sharpness of its neighbourhood in its sharpest plane so far (x), and that plane (y). */
OM_KERNEL(SeedsGroupSize)
TrackSharpest(OM_GLOBAL const float * cells, OM_GLOBAL float2 * sharpest, Window window, int firstPlane, int endPlane)
{
  OM_FOR_ITEMS (cellX, window.cellsX)
  {
    float2 best = sharpest[GroupX() * window.cellsX + cellX];
    for (int plane = firstPlane; plane < endPlane; ++plane)
    {
      OM_GLOBAL const float * here = cells + CellsStart(window, plane);
      float                   sum = 1e-30f; // beats the initial 0 even where all is flat
      for (int y = max(GroupX() - 1, 0); y < min(GroupX() + 2, window.cellsY); ++y)
      {
        for (int x = max(cellX - 1, 0); x < min(cellX + 2, window.cellsX); ++x)
        {
          const float square = here[y * window.cellsX + x] * here[y * window.cellsX + x];
          sum += square * square;
        }
      }
      best = sum > best.x ? Float2(sum, (float)plane) : best;
    }
    sharpest[GroupX() * window.cellsX + cellX] = best;
  }
}

/** Copies the pixels of row GroupX() whose chosen plane is among those given. */
OM_KERNEL(SeedsGroupSize)
GatherFocus(OM_GLOBAL const float * planes,
            OM_GLOBAL const int *   choice,
            OM_GLOBAL float *       focus,
            Window                  window,
            int                     firstPlane,
            int                     endPlane)
{
  OM_FOR_ITEMS (x, window.width)
  {
    const int pixel = GroupX() * window.width + x;
    const int plane = choice[pixel];
    if (plane >= firstPlane && plane < endPlane)
    {
      focus[pixel] = planes[PlaneStart(window, plane) + pixel];
    }
  }
}

OM_END_KERNELS

#endif
