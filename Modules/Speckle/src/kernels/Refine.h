// Subpixel correlation: a group solves one site after another, from the starts in its plan.
// OM_VARIANT / 2 is 0 for images and the first order, 1 for the second order, and 2 for volumes.
#include "kernels/Groups.h"

enum
{
  Dimension = OM_VARIANT / 2 == 2 ? 3 : 2,
  Order = OM_VARIANT / 2 == 1 ? 2 : 1,
  Terms = Order == 2 ? 6 : Dimension + 1,
  SubsetGroupSize = OM_GROUP(Dimension == 3 ? VolumeGroupSize : ImageGroupSize),
  MostIterations = 40
};

// clang-format off
#include "kernels/Cut.h"
#include "kernels/Spline.h"
#include "kernels/SubsetSums.h"
#include "kernels/GaussNewton.h"
#include "kernels/Validity.h"
// clang-format on

/** What the items of a group share. */
typedef struct
{
  float       scratch[SumsAtOnce * (SubsetGroupSize + 1)];
  float       sums[ReferenceSums];
  Normals     normals;
  Measurement best;
  Detail      detail; ///< of the best
  float       rival;  ///< the correlation of the best match elsewhere
} Workspace;

typedef struct
{
  OM_GLOBAL const unsigned char * mask;
  OM_GLOBAL const float *         spline;
  bool                            cutByMask;
  bool                            prepared; ///< whether the normals are those of the subset with no part out of view
} Solver;

/** Forms the normals. With a warp, they leave out the samples that it takes out of view. */
OM_FUNCTION void
Prepare(Solver *             solver,
        Subset *             subset,
        const Warp *         warp,
        bool                 cutByView,
        const Layout *       layout,
        OM_LOCAL Workspace * space)
{
  if (solver->prepared && !cutByView)
  {
    return;
  }
  // The image's outermost pixels have no true gradient, and cameras and editors leave artefacts there.
  const int rim = min(subset->side / 8, 2);
  subset->cut = solver->cutByMask || cutByView ||
                !IsInside(layout, subset->at[0], subset->at[1], subset->at[2], subset->side / 2 + rim);
  if (subset->cut)
  {
    FlagSamples(
      subset->flags, solver->cutByMask ? solver->mask : nullptr, layout, subset->at, subset->side, rim, space->scratch);
  }
  if (cutByView)
  {
    DropSamplesOutOfView(subset, warp, layout);
  }
  SumReference(subset, layout, space->scratch, space->sums);
  if (ItemId() == 0)
  {
    FormNormals(space->sums, subset->side, &space->normals);
  }
  Barrier();
  solver->prepared = !cutByView;
}

/** Iterates until a step is under a thousandth of a pixel. Returns the correlation, or NaN if it does not converge. */
OM_FUNCTION float
Converge(const Solver *       solver,
         const Subset *       subset,
         Warp *               warp,
         const Layout *       layout,
         float                leastCorrelation,
         OM_LOCAL Workspace * space)
{
  const Warp start = *warp;
  Pace       pace = { { 0 }, 1 };
  for (int iteration = 0; iteration < MostIterations; ++iteration)
  {
    SumMatch(subset, warp, solver->spline, layout, space->scratch, space->sums);
    float       moved = 0;
    const float zncc = Step(&space->normals, space->sums, subset->side, &pace, warp, &moved);
    if (HasStrayed(warp, &start, subset->side) || !IsInView(subset, warp, layout, 0, -1) ||
        (iteration >= 3 && zncc < leastCorrelation * (iteration < 8 ? 0.4f : 0.9f)))
    {
      break;
    }
    // Noise slows convergence, and also makes the last hundredth meaningless.
    if (moved < (iteration < MostIterations - 1 ? 1e-6f : 1e-4f))
    {
      return zncc;
    }
  }
  return NAN;
}

/** Refines one start. Without `started` it only examines the subset. */
OM_FUNCTION Measurement
Attempt(Solver *             solver,
        Subset *             subset,
        Warp *               warp,
        bool                 started,
        const Layout *       layout,
        float                leastCorrelation,
        float                leastSignificance,
        OM_LOCAL Workspace * space)
{
  float zncc = NAN;
  // What is in view follows from the warp, so a subset at the border is solved again from its own result.
  for (int pass = 0; pass < 2; ++pass)
  {
    if (started && !IsInView(subset, warp, layout, 0, ViewMargin))
    {
      return Failure(StatusOutOfView);
    }
    const bool cutByView = started && !IsInView(subset, warp, layout, subset->side / 2, ViewMargin);
    Prepare(solver, subset, warp, cutByView, layout, space);
    const int status = space->normals.status;
    if (status != StatusOk || !started)
    {
      return Failure(status == StatusOk                    ? StatusNoMatch
                     : status == StatusMasked && cutByView ? StatusOutOfView
                                                           : status);
    }
    const Warp start = *warp;
    zncc = Converge(solver, subset, warp, layout, leastCorrelation, space);
    if (!isfinite(zncc))
    {
      return Failure(StatusNoMatch);
    }
    const bool whole = IsInView(subset, warp, layout, subset->side / 2, ViewMargin);
    if (cutByView ? !whole && Disagreement(warp, &start) < 0.02f : whole)
    {
      break;
    }
  }
  return Judge(
    &space->normals, subset->side, solver->cutByMask || !solver->prepared, zncc, leastCorrelation, leastSignificance);
}

/** Keeps the best of the attempts, and the best that lies elsewhere. */
OM_FUNCTION void
Record(const Measurement * result, const Warp * warp, bool first, bool repeated, OM_LOCAL Workspace * space)
{
  const bool ok = result->status == StatusOk;
  const bool hadOk = !first && space->best.status == StatusOk;
  if (ok && hadOk)
  {
    const Warp best = space->detail.warp;
    // A repeat that does better may itself be outdone by the next one.
    const float lesser = repeated ? result->zncc : min(result->zncc, space->best.zncc);
    space->rival = Disagreement(warp, &best) > 1.5f ? max(space->rival, lesser) : space->rival;
  }
  if (first || (ok && (!hadOk || result->zncc > space->best.zncc)))
  {
    const bool examined = result->status != StatusOutOfView;
    space->best = *result;
    space->best.slope = examined ? (float)Dimension * space->normals.weakestSlope : 0;
    space->detail.warp = *warp;
    space->detail.variance = examined ? space->normals.energy / space->normals.samples : 0;
    space->detail.significance = ok ? Significance(&space->normals, result->zncc) : 0;
  }
}

OM_FUNCTION Warp
StartAt(OM_GLOBAL const Start * start, const int * at)
{
  const float offset[3] = { (float)(at[0] - start->at[0]),
                            (float)(at[1] - start->at[1]),
                            (float)(at[2] - start->at[2]) };
  return MoveWarp(start->warp, offset, Dimension);
}

/** The warp that finds, instead of the subset itself, what lies `sign` times the plan's repeat from it. */
OM_FUNCTION Warp
Repeated(Warp warp, OM_GLOBAL const Plan * plan, int sign)
{
  OM_FOR_UNROLLED(a, Dimension)
  {
    OM_FOR_UNROLLED(b, Dimension)
    {
      warp.terms[a * TermsOf(Dimension)] += Deformation(&warp, a, b, Dimension) * (float)(sign * plan->repeat[b]);
    }
  }
  return warp;
}

/** Leaves the outcome in the workspace. */
OM_FUNCTION void
Solve(Solver *               solver,
      Subset *               subset,
      OM_GLOBAL const Plan * plan,
      const Layout *         layout,
      float                  leastCorrelation,
      OM_LOCAL Workspace *   space)
{
  const int  starts = max(plan->count, 1);
  const bool repeats = plan->repeat[0] != 0 || plan->repeat[1] != 0 || plan->repeat[2] != 0;
  if (ItemId() == 0)
  {
    space->rival = -1;
  }
  for (int attempt = 0; attempt < starts + (repeats ? 2 : 0); ++attempt)
  {
    const bool matched = attempt > 0 && space->best.status == StatusOk;
    if (attempt < starts ? matched && space->best.zncc >= plan->starts[attempt - 1].enough : !matched)
    {
      continue;
    }
    Warp              warp = attempt < starts ? StartAt(plan->starts + attempt, subset->at)
                                              : Repeated(space->detail.warp, plan, attempt == starts ? 1 : -1);
    const Measurement result =
      Attempt(solver, subset, &warp, plan->count > 0, layout, leastCorrelation, plan->significance, space);
    Barrier();
    if (ItemId() == 0)
    {
      Record(&result, &warp, attempt == 0, attempt >= starts, space);
    }
    Barrier();
  }
}

OM_FUNCTION Measurement
Conclude(const Site * site, OM_LOCAL const Workspace * space)
{
  Measurement result = space->best;
  if (result.status == StatusOk && Rivals(space->rival, result.zncc))
  {
    result.status = StatusAmbiguous;
  }
  const Warp warp = MoveWarp(space->detail.warp, site->offset, Dimension);
  OM_FOR_UNROLLED(a, 3)
  {
    result.displacement[a] = a < Dimension ? warp.terms[a * TermsOf(Dimension) % WarpSize] : 0;
  }
  return result;
}

/** Each site's subset lies within the image. `mask` and `details` may be null; `flags` has a subset for each group. */
OM_KERNEL_RESIDENT(SubsetGroupSize, Dimension == 3 ? 1 : Order == 1 ? 16 : 8)
RefineSites(OM_GLOBAL const float * __restrict__ reference,
            OM_GLOBAL const float * __restrict__ gradientX,
            OM_GLOBAL const float * __restrict__ gradientY,
            OM_GLOBAL const float * __restrict__ gradientZ,
            OM_GLOBAL const unsigned char * __restrict__ mask,
            OM_GLOBAL const float * __restrict__ spline,
            Layout                    layout,
            RefineTask                task,
            OM_GLOBAL const Site *    sites,
            OM_GLOBAL const Plan *    plans,
            OM_GLOBAL unsigned char * flags,
            OM_GLOBAL Measurement *   measurements,
            OM_GLOBAL Detail *        details)
{
  OM_LOCAL_ARRAY(Workspace, space, 1);
  const int first = GroupX() * task.sitesPerGroup;
  for (int index = first; index < min(first + task.sitesPerGroup, task.sites); ++index)
  {
    const Site             site = sites[index];
    OM_GLOBAL const Plan * plan = plans + site.plan;
    bool                   solved = plan->solved;
    OM_FOR_UNROLLED(a, Dimension)
    {
      solved = solved && site.at[a] == plan->starts[0].at[a] && site.offset[a] == 0;
    }
    if (solved || !IsInMask(mask, &layout, site.at[0], site.at[1], site.at[2]))
    {
      if (ItemId() == 0)
      {
        measurements[index] = solved ? plan->solution : Failure(StatusMasked);
      }
      continue;
    }

    const int centre = FrameIndex(&layout, site.at[0], site.at[1], site.at[2]);
    Subset    subset = { reference + centre,
                         { gradientX + centre, gradientY + centre, Dimension == 3 ? gradientZ + centre : nullptr },
                         flags + GroupX() * SubsetElements(task.side, Dimension),
                         false,
                         task.side,
                         { site.at[0], site.at[1], site.at[2] },
                         reference[centre] };
    Solver    solver = { mask, spline, IsCut(mask, &layout, site.at, task.side, space->scratch), false };
    Solve(&solver, &subset, plan, &layout, task.leastCorrelation, space);
    if (ItemId() == 0)
    {
      measurements[index] = Conclude(&site, space);
      if (details)
      {
        details[index] = space->detail;
      }
    }
    Barrier();
  }
}
