#ifndef PointSearch_h
#define PointSearch_h

#include "Comparer.h"

namespace itk::om
{
/** Measures each site from a whole-pixel search of its own. */
void
SearchEachSite(const Comparer & comparer, const Sites & sites, Measurement * measurements);

/** Starts from the peaks that a search found for the subset at `at`. */
Plan
PlanFromPeaks(const Searcher::Found & found, const Int3 & at, int dimension, float significance);
} // namespace itk::om

#endif
