#ifndef kernels_Votes_h
#define kernels_Votes_h

// Counting levels. On the host no other group touches a group's counts. On a GPU a group counts the levels near its
// first pixel's in local memory, and holds back an item's run of any other, so that a flat area is no queue at one
// count.
#include "kernels/Blocks.h"

OM_BEGIN_KERNELS

enum
{
  NearLevels = TeamSize > 1 ? 8192 : 1
};

typedef struct
{
  OM_GLOBAL unsigned * counts;
  OM_LOCAL unsigned *  nearby;
  int                  firstNear;
  int                  nearCount;
  int                  level; // of the votes that are held back
  unsigned             votes;
} Ballot;

OM_FUNCTION Ballot
OpenBallot(OM_GLOBAL unsigned *   counts,
           OM_LOCAL unsigned *    nearby,
           OM_GLOBAL const void * input,
           Int64                  first,
           const Levels *         levels)
{
  Ballot ballot = { counts, nearby, 0, TeamSize > 1 ? min((int)NearLevels, levels->count) : 0, -1, 0 };
  int    found[PerItem];
  found[0] = 0;
  // Without a stride, all items of a team read the same pixel.
  FindLevels(input, first, 0, TeamSize, levels, found);
  ballot.firstNear = max(0, min(found[0] - NearLevels / 2, levels->count - ballot.nearCount));
  OM_FOR_ITEMS (i, ballot.nearCount)
  {
    nearby[i] = 0;
  }
  Barrier();
  return ballot;
}

/** A negative level is no vote. */
OM_FUNCTION void
Vote(Ballot * ballot, int level, const Levels * levels)
{
#ifdef OM_HOST
  if (level >= 0)
  {
    ++ballot->counts[level];
  }
  static_cast<void>(levels);
#else
  if (HasBytes(levels))
  {
    if (level >= 0)
    {
      AtomicAdd(ballot->nearby + level, 1u);
    }
  }
  else if ((unsigned)(level - ballot->firstNear) < (unsigned)ballot->nearCount)
  {
    AtomicAdd(ballot->nearby + (level - ballot->firstNear), 1u);
  }
  else if (level == ballot->level)
  {
    ++ballot->votes;
  }
  else if (level >= 0)
  {
    if (ballot->level >= 0)
    {
      AtomicAdd(ballot->counts + ballot->level, ballot->votes);
    }
    ballot->level = level;
    ballot->votes = 1;
  }
#endif
}

OM_FUNCTION void
VoteBlock(Ballot *                        ballot,
          OM_GLOBAL const void *          input,
          Int64                           first,
          OM_GLOBAL const unsigned char * mask,
          Int64                           firstInMask,
          int                             masked,
          int                             stride,
          int                             length,
          const Levels *                  levels)
{
  int found[PerItem];
  FindLevels(input, first, stride, length, levels, found);
  if (masked)
  {
    OM_FOR_BLOCK (k, length)
    {
      found[k] |= -(int)(InBlock(k, length) && !mask[firstInMask + (Int64)BlockIndex(k) * stride]);
    }
  }
  // Not OM_FOR_BLOCK: two votes may be for one level.
  OM_UNROLL_ON_GPU
  for (int k = 0; k < (TeamSize > 1 ? PerItem : length); ++k)
  {
    Vote(ballot, InBlock(k, length) ? found[k] : -1, levels);
  }
}

OM_FUNCTION void
CloseBallot(const Ballot * ballot)
{
  if (ballot->level >= 0)
  {
    AtomicAdd(ballot->counts + ballot->level, ballot->votes);
  }
  Barrier();
  OM_FOR_ITEMS (i, ballot->nearCount)
  {
    if (ballot->nearby[i] > 0)
    {
      AtomicAdd(ballot->counts + ballot->firstNear + i, ballot->nearby[i]);
    }
  }
}

OM_END_KERNELS

#endif
