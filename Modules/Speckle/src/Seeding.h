#ifndef Seeding_h
#define Seeding_h

#include "Guide.h"

namespace itk::om
{
/** Seeds the guide until all of it is solved, or more seeds are unlikely to help. The cheapest kind goes first: a
 * search nearby, then features for any rotation, strain and shift, and last a search of the whole image. */
void
SeedGuide(const Comparer & comparer, Guide & guide);
} // namespace itk::om

#endif
