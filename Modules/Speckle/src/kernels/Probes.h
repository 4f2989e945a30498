// The cross and the genetic search. Each item moves one probe; the probes of a window follow one another.

/** A probe's peak has -2 until it is evaluated. At a peak below the threshold it lengthens its step, up to `longest`.
 * arrivals[round * count + window] is nonzero once a climber of that window has reached the main peak. */
OM_KERNEL(OM_GROUP(LineGroupSize))
ClimbRound(OM_COMPARISON_PARAMETERS,
           int                  count,
           int                  climbers,
           int                  longest,
           int                  round,
           OM_GLOBAL unsigned * arrivals,
           OM_GLOBAL Probe *    probes)
{
  const int own = GroupX() * GroupSize() + ItemId();
  const int index = own / climbers;
  if (index >= count)
  {
    return;
  }
  OM_GLOBAL unsigned * arrived = arrivals + round * count + index;
  if (round > 0 && arrived[-count] > 0)
  {
    if (own % climbers == 0)
    {
      AtomicAdd(arrived, 1u);
    }
    return;
  }
  Probe probe = probes[own];
  if (probe.step == 0)
  {
    return;
  }
  const Comparison comparison = OM_COMPARISON(index);
  Peak             best = probe.peak;
  for (int move = probe.peak.zncc < -1 ? -1 : 0; move < 2 * layout.dimension; ++move)
  {
    Peak next = probe.peak;
    bool inside = true;
    OM_FOR_UNROLLED(a, 3)
    {
      next.at[a] += move == 2 * a ? -probe.step : move == 2 * a + 1 ? probe.step : 0;
      inside = inside && (unsigned)(next.at[a] - comparison.window.first[a]) < (unsigned)comparison.window.count[a];
    }
    if (inside)
    {
      next.zncc = Evaluate(&comparison, &layout, next.at);
      ++probe.evaluations;
      best = next.zncc > best.zncc ? next : best;
    }
  }
  const bool moved = best.at[0] != probe.peak.at[0] || best.at[1] != probe.peak.at[1] || best.at[2] != probe.peak.at[2];
  const bool main = !moved && best.zncc >= comparison.pattern.threshold;
  probe.peak = best;
  probe.step = moved ? 1 : main || probe.step >= longest ? 0 : probe.step + 1;
  probes[own] = probe;
  if (main)
  {
    AtomicAdd(arrived, 1u);
  }
}

/** Advances a generator (PCG's RXS-M-XS, O'Neill 2014) and returns a number from 0 to below 1. */
OM_FUNCTION float
Random(unsigned * state)
{
  *state = *state * 747796405u + 2891336453u;
  const unsigned word = ((*state >> ((*state >> 28) + 4)) ^ *state) * 277803737u;
  return (float)(((word >> 22) ^ word) >> 8) / 16777216.0f;
}

OM_FUNCTION int
RandomBelow(unsigned * state, int end)
{
  return min((int)(Random(state) * (float)end), end - 1);
}

OM_FUNCTION void
Stir(unsigned * state, int value)
{
  const unsigned drawn = (unsigned)(Random(state) * 16777216.0f);
  *state ^= drawn * 2654435769u + (unsigned)value;
}

/** The fitter of two. */
OM_FUNCTION Peak
Tournament(OM_GLOBAL const Probe * parents, int population, unsigned * state)
{
  const Peak one = parents[RandomBelow(state, population)].peak;
  const Peak other = parents[RandomBelow(state, population)].peak;
  return other.zncc > one.zncc ? other : one;
}

OM_FUNCTION Peak
Offspring(OM_GLOBAL const Probe * parents, const Window * window, const Breeding * breeding, unsigned * state)
{
  Peak       child = Tournament(parents, breeding->population, state);
  const Peak mate = Tournament(parents, breeding->population, state);
  const bool crosses = Random(state) < breeding->crossover;
  const bool mutates = Random(state) < breeding->mutation;
  // A mutation's reach is the window halved 0 to 9 times, so that some explore and some refine.
  const int halvings = RandomBelow(state, 10);
  OM_FOR_UNROLLED(a, 3)
  {
    const int gap = mate.at[a] - child.at[a];
    const int reach = max(window->count[a] >> halvings, 1);
    int       at = child.at[a] - window->first[a];
    at += crosses ? (int)floor((float)gap * (2 * Random(state) - 0.5f) + 0.5f) : 0;
    at += mutates ? RandomBelow(state, 2 * reach + 1) - reach : 0;
    child.at[a] = window->first[a] + Mirror(at, window->count[a]);
  }
  return child;
}

/** One generation. The first is random; in later ones the elite stay, and children replace the rest. */
OM_KERNEL(OM_GROUP(LineGroupSize))
Breed(OM_COMPARISON_PARAMETERS,
      int                     count,
      Breeding                breeding,
      int                     generation,
      OM_GLOBAL const Probe * allParents,
      OM_GLOBAL Probe *       children)
{
  const int own = GroupX() * GroupSize() + ItemId();
  const int index = own / breeding.population;
  const int member = own % breeding.population;
  if (index >= count)
  {
    return;
  }
  const Comparison        comparison = OM_COMPARISON(index);
  OM_GLOBAL const Probe * parents = allParents + index * breeding.population;
  unsigned                state = breeding.seed;
  OM_FOR_UNROLLED(a, 3)
  {
    Stir(&state, comparison.window.at[a]);
  }
  Stir(&state, generation * breeding.population + member);

  Probe probe = { { { 0, 0, 0 }, -2 }, 1, 0 };
  int   rank = breeding.elite;
  if (generation == 0)
  {
    OM_FOR_UNROLLED(a, 3)
    {
      probe.peak.at[a] = comparison.window.first[a] + RandomBelow(&state, comparison.window.count[a]);
    }
  }
  else
  {
    probe = parents[member];
    rank = 0;
    for (int other = 0; other < breeding.population && rank < breeding.elite; ++other)
    {
      const float zncc = parents[other].peak.zncc;
      rank += zncc > probe.peak.zncc || (zncc == probe.peak.zncc && other < member);
    }
    probe.peak = rank < breeding.elite ? probe.peak : Offspring(parents, &comparison.window, &breeding, &state);
  }
  if (rank >= breeding.elite)
  {
    probe.peak.zncc = Evaluate(&comparison, &layout, probe.peak.at);
    ++probe.evaluations;
  }
  children[own] = probe;
}
