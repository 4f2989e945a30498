#ifndef kernels_Measure_h
#define kernels_Measure_h

// From a seed to a candidate: its outline, the plane where that edge is steepest, and the levels on either side.
#include "kernels/Outline.h"

OM_BEGIN_KERNELS

// Variant 1 has groups of one item, for OpenCL on a CPU: there the serial tracing would leave lanes idle, and PoCL does
// not finish compiling these barriers.
#if defined(OM_VARIANT) && OM_VARIANT == 1
#  undef Barrier
#  define Barrier()
enum
{
  MeasureGroupSize = 1
};
#else
enum
{
  MeasureGroupSize = 64
};
#endif

/** A point of an outline, and a step of one blur along its outward normal; both in pixels. */
typedef struct
{
  float x;
  float y;
  float stepX;
  float stepY;
} Probe;

OM_FUNCTION Probe
ProbeAt(Outline outline, OM_LOCAL const float2 * points, int i, Window window, float blur)
{
  const float2 before = points[i > 0 ? i - 1 : outline.count - 1];
  const float2 after = points[i + 1 < outline.count ? i + 1 : 0];
  const float  x = (after.y - before.y) * window.pixelY;
  const float  y = (before.x - after.x) * window.pixelX;
  const float  scale = blur / sqrt(x * x + y * y + 1e-12f);
  const Probe  probe = { points[i].x + (float)outline.originX,
                         points[i].y + (float)outline.originY,
                         x * scale / window.pixelX,
                         y * scale / window.pixelY };
  return probe;
}

OM_FUNCTION float
Along(OM_GLOBAL const float * image, Window window, Probe probe, float steps)
{
  return Sample(image, window.width, window.height, probe.x + steps * probe.stepX, probe.y + steps * probe.stepY);
}

/** Means along an outline. The first five are its slope in five planes, of which the middle one is the outline's. */
enum
{
  MeanSlope = 2,
  MeanFine = 5, // for the middle three planes: the slope less its slowly varying part
  MeanInterior = 8,
  MeanSurround,
  MeanSquaredSlope,
  MeanDrift,
  MeanCount
};

OM_FUNCTION void
Survey(OM_GLOBAL const float * images,
       Window                  window,
       const int *             planes,
       float                   blur,
       Outline                 outline,
       OM_LOCAL const float2 * points,
       OM_LOCAL float *        scratch,
       bool                    fine,
       float *                 means)
{
  OM_GLOBAL const float * starts[5];
  OM_UNROLL
  for (int k = 0; k < 5; ++k)
  {
    starts[k] = images + PlaneStart(window, ClampPlane(window, planes[k]));
  }
  OM_UNROLL
  for (int k = 0; k < MeanCount; ++k)
  {
    means[k] = 0;
  }
  OM_FOR_ITEMS (i, outline.count)
  {
    const Probe probe = ProbeAt(outline, points, i, window, blur);
    OM_UNROLL
    for (int k = 0; k < 5; ++k)
    {
      const float outer = Along(starts[k], window, probe, 0.5f);
      const float inner = Along(starts[k], window, probe, -0.5f);
      const float slope = (outer - inner) / blur;
      means[k] += slope;
      if (k == 0 || k == 4)
      {
        means[MeanDrift] += (outer + inner) * (k == 0 ? -0.5f : 0.5f);
      }
      else if (fine)
      {
        // Twin images are strongest at low frequencies, which also say least about depth.
        const float wide =
          (Along(starts[k], window, probe, 1.5f) - Along(starts[k], window, probe, -1.5f)) / (3 * blur);
        means[MeanFine + k - 1] += slope - 0.6f * wide;
        means[MeanSquaredSlope] += k == MeanSlope ? slope * slope : 0;
      }
    }
    // The darkest of several steps inward serves narrow and wide particles alike.
    float interior = Along(starts[2], window, probe, -1.2f);
    interior = min(interior, Along(starts[2], window, probe, -2.0f));
    interior = min(interior, Along(starts[2], window, probe, -2.8f));
    means[MeanInterior] += interior;
    means[MeanSurround] += Along(starts[2], window, probe, 2.8f);
  }

  OM_UNROLL
  for (int k = 0; k < MeanCount; ++k)
  {
    scratch[ItemId() * MeanCount + k] = means[k];
  }
  Barrier();
  OM_FOR_ITEMS (k, MeanCount)
  {
    float sum = 0;
    for (int item = 0; item < GroupSize(); ++item)
    {
      sum += scratch[item * MeanCount + k];
    }
    scratch[k] = sum / (float)max(outline.count, 1);
  }
  Barrier();
  OM_UNROLL
  for (int k = 0; k < MeanCount; ++k)
  {
    means[k] = scratch[k];
  }
  Barrier();
}

OM_FUNCTION Candidate
Describe(Seed seed, int plane, float level, Outline outline, const float * means)
{
  Candidate     candidate;
  const float   x = outline.x / outline.area;
  const float   y = outline.y / outline.area;
  const float * fine = means + MeanFine;
  const float   fineCurvature = 2 * fine[1] - fine[0] - fine[2];
  candidate.seed = seed;
  candidate.plane = plane;
  candidate.cut = outline.cut;
  candidate.offset = fineCurvature > 0 ? (fine[2] - fine[0]) / (2 * fineCurvature) : 1e30f;
  candidate.x = x + (float)outline.originX;
  candidate.y = y + (float)outline.originY;
  candidate.area = outline.area;
  candidate.xx = outline.xx / outline.area - x * x;
  candidate.xy = outline.xy / outline.area - x * y;
  candidate.yy = outline.yy / outline.area - y * y;
  candidate.perimeter = outline.perimeter;
  candidate.level = level;
  candidate.interior = means[MeanInterior];
  candidate.surround = means[MeanSurround];
  candidate.slope = means[MeanSlope];
  candidate.spread = sqrt(max(0.0f, means[MeanSquaredSlope] - candidate.slope * candidate.slope));
  candidate.curvature = 2 * means[2] - means[1] - means[3];
  candidate.shoulders = (means[0] + means[4]) / 2;
  candidate.drift = means[MeanDrift];
  candidate.noise = 0;
  return candidate;
}

/** A seed is the steepest point of its cell; the mean along an outline may be less. */
OM_FUNCTION float
LeastOutlineSlope(Window window, PlaneInfo info, float noise)
{
  return max(0.85f * info.leastSlope, 0.75f * window.leastOverNoise * noise);
}

/** Brings the pixels around a seed into the cache side by side, which the serial tracing would do one at a time. */
OM_FUNCTION float
Prefetch(OM_GLOBAL const float * image, Window window, int x, int y)
{
  float sum = 0;
  OM_UNROLL
  for (int dx = 4; dx <= 20 && GroupSize() > 1; dx += 8)
  {
    sum += PixelOrBright(image, window, ItemId() % 2 ? x + dx : x - dx, y + ItemId() / 2 - MeasureGroupSize / 4);
  }
  return sum;
}

/** Whether the host has to look at it. */
OM_FUNCTION bool
IsPlausible(Candidate candidate, Window window, PlaneInfo info)
{
  return fabs(candidate.offset) < 1 && candidate.surround - candidate.interior > window.leastContrast &&
         candidate.slope > LeastOutlineSlope(window, info, candidate.noise) &&
         candidate.shoulders < info.mostShoulder * candidate.slope;
}

/** Group g measures the seeds g, g + groups, ... Candidates beyond `capacity` are counted but not stored.
 *
 * Each seed takes two rounds. The first finds the plane and the level; the second measures there. A seed that fails
 * goes on with an empty outline, so that all barriers stay outside conditions. */
OM_KERNEL_RESIDENT(MeasureGroupSize, 12)
MeasureSeeds(OM_GLOBAL const float *     planes,
             OM_GLOBAL const float *     tiles,
             OM_GLOBAL const PlaneInfo * infos,
             OM_GLOBAL const Seed *      seeds,
             OM_GLOBAL Counters *        counters,
             OM_GLOBAL Candidate *       candidates,
             Window                      window,
             int                         groups,
             int                         capacity)
{
  OM_LOCAL_ARRAY(float2, points, MostPoints);
  OM_LOCAL_ARRAY(Outline, traced, 1);
  OM_LOCAL_ARRAY(float, scratch, MeasureGroupSize *(int)MeanCount);
  const int count = (int)counters->seeds;
  for (int index = GroupX(); index < count; index += groups)
  {
    const Seed  seed = seeds[index];
    const float darkest = planes[PlaneStart(window, seed.plane) + seed.pixel];
    const int   x = seed.pixel % window.width;
    const int   y = seed.pixel / window.width;
    const float leastSlope = LeastOutlineSlope(
      window, infos[seed.plane], NoiseAt(window, tiles, seed.plane, infos[seed.plane].reach, (float)x, (float)y));
    int   plane = seed.plane;
    float level = (1 + darkest) / 2;
    bool  alive = true;
    for (int round = 0; round < 2; ++round)
    {
      const PlaneInfo         info = infos[plane];
      OM_GLOBAL const float * image = planes + PlaneStart(window, plane);
      scratch[ItemId()] = alive ? Prefetch(image, window, x, y) : 0;
      if (ItemId() == 0)
      {
        // Along a curve the step between neighbours is pi / 4 of the slope on average.
        const float leastStep =
          0.7f * max(leastSlope, 0.4f * (1 - darkest) * EdgeSlope(info.blur)) * min(window.pixelX, window.pixelY);
        traced[0] = Trace(image, window, seed.pixel, alive ? level : -1e30f, leastStep, points);
      }
      Barrier();
      const Outline outline = traced[0];
      const int     reach = round == 0 ? MostClimb : info.reach;
      const int     around[5] = { plane - reach, plane - 1, plane, plane + 1, plane + reach };
      float         means[MeanCount];
      Survey(planes, window, around, info.blur, outline, points, scratch, round == 1, means);
      alive = outline.count > 2;

      if (round == 0)
      {
        float steepest = means[2];
        OM_UNROLL
        for (int k = 0; k < 5; ++k)
        {
          plane = means[k] > steepest ? around[k] : plane;
          steepest = max(steepest, means[k]);
        }
        alive = alive && steepest > 0.9f * leastSlope;
        plane = max(1, min(plane, window.planes - 2));
        level = (means[MeanInterior] + means[MeanSurround]) / 2;
      }
      else if (alive && ItemId() == 0)
      {
        Candidate candidate = Describe(seed, plane, level, outline, means);
        candidate.noise = NoiseAt(window, tiles, plane, info.reach, candidate.x, candidate.y);
        if (IsPlausible(candidate, window, info))
        {
          const unsigned slot = AtomicAdd(&counters->candidates, 1u);
          if (slot < (unsigned)capacity)
          {
            candidates[slot] = candidate;
          }
        }
      }
    }
  }
}

OM_END_KERNELS

#endif
