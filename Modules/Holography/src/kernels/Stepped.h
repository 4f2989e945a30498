// A 2D transform of any size, a step for each launch. The first step pads or filters, and the last one crops.
//
// A group holds its butterflies in local memory as [element][lane], so that no radix causes bank conflicts.
#include "kernels/StepEnds.h"

enum
{
  Items = StepGroupSize,
  // Whether butterflies take their elements from the work buffer, and leave them there, as they are.
  ReadsWork = OM_VARIANT != FirstStep && OM_VARIANT != AnyStep,
  WritesWork = OM_VARIANT != LastStep && OM_VARIANT != AnyStep
};

OM_FUNCTION unsigned
Quotient(unsigned number, Divisor divisor)
{
  return (unsigned)((Int64)number * divisor.factor >> divisor.shift);
}

OM_FUNCTION int
PitchOf(const Step * step)
{
  return (1 << step->laneBits) + 1;
}

OM_FUNCTION unsigned
FirstButterfly(const Step * step)
{
  return Quotient(GroupX(), step->transforms) << step->laneBits;
}

/** An item's lane: one butterfly of the step, which takes the elements j + n span of a line. */
typedef struct
{
  bool exists;
  int  index;
  int  line;
  int  column;
  int  j;
  int  k;         // j modulo the earlier radices
  int  firstPart; // the item's first among the lane's small butterflies
} Lane;

/** Neighbouring items take neighbouring lanes, or with `along` neighbouring parts of one. */
OM_FUNCTION Lane
LaneOf(const Step * step, bool along)
{
  Lane lane;
  lane.index = along ? (ItemId() << step->laneBits) / Items : ItemId() & ((1 << step->laneBits) - 1);
  lane.firstPart = along ? ItemId() & ((Items >> step->laneBits) - 1) : ItemId() >> step->laneBits;
  const unsigned wanted = FirstButterfly(step) + lane.index;
  const unsigned row = Quotient(wanted, step->columns);
  lane.exists = wanted < step->butterflies;
  lane.column = wanted - row * step->columns.value;
  lane.line = Quotient(row, step->span);
  lane.j = row - lane.line * step->span.value;
  lane.k = lane.j - Quotient(lane.j, step->done) * step->done.value;
  return lane;
}

/** Lets the compiler drop what this variant does not do. */
OM_FUNCTION void
Specialize(Step * step)
{
  if (OM_VARIANT != AnyStep)
  {
    step->source = OM_VARIANT == FirstStep ? step->source : InWork;
    step->chirpsIn = OM_VARIANT == FirstStep && step->chirpsIn;
    step->convolves = OM_VARIANT == ConvolvingStep;
    step->chirpsOut = OM_VARIANT == LastStep && step->chirpsOut;
    step->sink = OM_VARIANT == LastStep ? step->sink : InWork;
  }
}

/** Whether the group's results follow each other in memory, lane after lane, as in the first step along x. */
OM_FUNCTION bool
Transposes(const Step * step)
{
  return WritesWork && step->columns.value == 1 && (step->convolves || step->done.value == 1) &&
         step->outLength == step->span.value * RadixOf(step);
}

/** Stages 0 and 1 leave result k1 + first k2 in element k1 second + k2. In a convolution, the rest of stage 1 and
 * stage 2 are the first step of the second transform, which leaves its results in order. */
OM_FUNCTION void
RunStage(int               stage,
         const Step *      step,
         Frame             frame,
         Target            target,
         int               plane,
         const Memory *    memory,
         OM_LOCAL float2 * tile)
{
  const unsigned columns = step->columns.value;
  const int      span = step->span.value;
  const bool     inner = stage == 1;
  const bool     last = stage == 1 + step->convolves;
  const int      parts = inner ? step->first : step->second;
  const int      done = stage < 2 ? step->done.value : 1;
  const Lane     lane = LaneOf(step, columns == 1 && (stage == 0 ? span < 8 : last && !WritesWork && done < 8));
  const int      k = stage < 2 ? lane.k : 0;
  OM_GLOBAL const float2 * from = memory->from + (size_t)lane.line * step->inLength * columns + lane.column;
  OM_GLOBAL float2 *       to = memory->to + (size_t)lane.line * step->outLength * columns + lane.column;
  _Pragma("unroll 1") for (int t = lane.firstPart; t < parts && lane.exists; t += Items >> step->laneBits)
  {
    const Part   part = { tile + t * (inner ? step->second : 1) * PitchOf(step) + lane.index,
                          inner ? step->second : step->first,
                          (inner ? 1 : step->second) * PitchOf(step),
                          lane.j + t * span,
                          parts * span,
                          (lane.j - k) * RadixOf(step) + k + t * done - step->outStart,
                          parts * done };
    const Direct direct = { stage == 0 && ReadsWork,
                            last && WritesWork && !Transposes(step),
                            from + (size_t)part.in * columns,
                            to + (Int64)part.out * columns,
                            part.inStep * columns,
                            part.outStep * columns,
                            (unsigned)step->outLength };
    if (stage == 0 && !ReadsWork)
    {
      Load(&part, step, frame, lane.column, from, memory);
    }
    const float turns =
      stage == 0 ? (float)k / (float)(done * part.radix) : (float)(k + t * done) / (float)(done * RadixOf(step));
    Transform(&part, &direct, stage > 0 || done > 1, turns, inner && step->convolves, memory->chirpSpectrum);
    if (last && !WritesWork)
    {
      Rows rows = { memory->image, memory->image, false, false };
      if (step->sink == InImage)
      {
        rows = RowsOf(memory->image, target, plane, lane.line);
      }
      Store(&part, step, frame, target.store, memory->chirp, to, rows);
    }
  }
}

/** Teams of 32 items copy a lane each, so that their stores are neighbours. */
OM_FUNCTION void
StoreTransposed(const Step * step, OM_LOCAL const float2 * tile, OM_GLOBAL float2 * to)
{
  const unsigned first = FirstButterfly(step);
  const int      count = min(1u << step->laneBits, step->butterflies - first);
  to += (size_t)first * RadixOf(step);
  for (int m = ItemId() % 32; m < RadixOf(step); m += 32)
  {
    const int element = step->convolves ? m : m % step->first * step->second + m / step->first;
    for (int index = ItemId() / 32; index < count; index += Items / 32)
    {
      to[index * RadixOf(step) + m] = tile[element * PitchOf(step) + index];
    }
  }
}

/** The groups of a batch's transforms alternate, so that they read the spectrum from memory once. */
OM_KERNEL_RESIDENT(Items, OM_VARIANT == AnyStep ? 4 : 6)
RunStep(OM_GLOBAL float2 * work,
        OM_GLOBAL float2 * spectrum,
        OM_GLOBAL float *  image,
        OM_GLOBAL const float4 * __restrict__ level,
        OM_GLOBAL const float4 * __restrict__ heads,
        OM_GLOBAL const float2 * __restrict__ tails,
        OM_GLOBAL const float2 * __restrict__ chirp,
        OM_GLOBAL const float2 * __restrict__ chirpSpectrum,
        Step   step,
        Frame  frame,
        Batch  batch,
        Target target)
{
  OM_LOCAL_ARRAY(float2, tile, StepTile);
  Specialize(&step);

  const int    transform = GroupX() - Quotient(GroupX(), step.transforms) * batch.count;
  const int    plane = PlaneOf(target, batch, transform);
  const size_t table = TableStart(frame, batch.table + transform);
  work += transform * step.share;
  const Memory memory = { work + step.from,
                          step.sink == InSpectrum ? spectrum : work + step.to,
                          spectrum,
                          image,
                          level,
                          heads + table,
                          tails + table,
                          chirp,
                          chirpSpectrum };
  // Each copy of a stage holds every radix, so the variant with the most has only one.
  _Pragma("unroll 1") for (int stage = 0; stage < (OM_VARIANT == AnyStep ? 2 + step.convolves : 1); ++stage)
  {
    RunStage(stage, &step, frame, target, plane, &memory, tile);
    Barrier();
  }
  if (OM_VARIANT != AnyStep)
  {
    RunStage(1, &step, frame, target, plane, &memory, tile);
  }
  if (OM_VARIANT == ConvolvingStep)
  {
    Barrier();
    RunStage(2, &step, frame, target, plane, &memory, tile);
  }
  if (Transposes(&step))
  {
    Barrier();
    StoreTransposed(&step, tile, memory.to);
  }
}
