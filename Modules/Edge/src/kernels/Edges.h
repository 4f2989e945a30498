// The edge filters on a GPU. An item takes a run of pixels side by side in each of a few rows, and
// loads all that it needs at once.
// OM_VARIANT is the input's pixel type. The last variant works in double, on input of any type.
#include "kernels/EdgeTask.h"

#if OM_VARIANT == OM_PIXEL_TYPE_COUNT - 1
typedef double Scalar;
#  define OM_INPUT_TYPE(task) ((task)->inputType)
#  define Round rint
#else
typedef float Scalar;
#  define OM_INPUT_TYPE(task) OM_VARIANT
// Faster than a conversion, and right below 2^22. Beyond it every integer output saturates, but a threshold comes
// first.
#  define Round(value) (task->threshold ? rint(value) : ((value) + 12582912.0f) - 12582912.0f)
#endif
typedef Scalar Real;

#define Splat(value) ((Real)(value))
#define Sqrt sqrt
#define Abs fabs
#define Min fmin
#define Max fmax
#define IfNaN(test, yes, no) (isnan(test) ? (yes) : (no))
#define AnyAbove(a, b) ((a) > (b))
#define IfAbove(a, b, yes, no) ((a) > (b) ? (yes) : (no))

OM_FUNCTION Real
ExactRoots(const Real * responses, int directions, Real estimate)
{
  unsigned squares = 0;
  OM_UNROLL
  for (int d = 0; d < directions; ++d)
  {
    squares += (unsigned)(int)responses[d] * (unsigned)(int)responses[d];
  }
  return (Real)ExactRoot(squares, (int)estimate);
}

#include "kernels/Gradient.h"

enum
{
  LongestRun = 8
};

typedef struct
{
  Scalar values[ConstantCount];
} Constants;

/** The columns that an item reads beside its run, or -1. */
typedef struct
{
  int first;
  int left;
  int right;
} Columns;

/** The run of one row, with a pixel on either side. It has no branch, so the loads of all rows overlap. */
OM_FUNCTION void
LoadRun(OM_GLOBAL const void * input, const EdgeTask * task, int run, Columns columns, int y, int z, Real * values)
{
  // A row of zeros is loaded from one that is sure to be there.
  const Int64 row =
    task->inputOrigin + (y < 0 ? task->first[1] : y) * task->inputRow + (z < 0 ? task->first[2] : z) * task->inputPlane;
#define OM_LOAD(name, Type)                                                                                            \
  if (OM_INPUT_TYPE(task) == Pixel##name)                                                                              \
  {                                                                                                                    \
    OM_GLOBAL const Type * pixels = (OM_GLOBAL const Type *)input + (row + columns.first);                             \
    OM_RUN(Type, LongestRun) loaded;                                                                                   \
    OM_COPY_RUN(&loaded, , pixels, OM_GLOBAL, run * sizeof(Type));                                                     \
    values[0] = (Real)pixels[columns.left < 0 ? 0 : columns.left - columns.first];                                     \
    values[run + 1] = (Real)pixels[columns.right < 0 ? 0 : columns.right - columns.first];                             \
    OM_FOR_RUN (i)                                                                                                     \
    {                                                                                                                  \
      values[i + 1] = (Real)loaded.pixels[i];                                                                          \
    }                                                                                                                  \
  }
  OM_PIXEL_TYPES(OM_LOAD)
  OM_UNROLL
  for (int i = 0; i < run + 2; ++i)
  {
    const int column = i == 0 ? columns.left : i > run ? columns.right : 0;
    values[i] = task->border == EdgeZero && (y | z | column) < 0 ? 0 : values[i];
  }
}

OM_FUNCTION void
StoreRun(OM_GLOBAL void * output, const EdgeTask * task, int run, Int64 index, const Real * values)
{
#define OM_STORE(name, Type)                                                                                           \
  if (task->outputType == Pixel##name && run * sizeof(Type) <= 16)                                                     \
  {                                                                                                                    \
    OM_RUN(Type, LongestRun) stored;                                                                                   \
    OM_FOR_RUN (i)                                                                                                     \
    {                                                                                                                  \
      stored.pixels[i] = OM_IS_REAL(Type) ? (Type)values[i] : (Type)WholeNumber(values[i]);                            \
    }                                                                                                                  \
    OM_COPY_RUN((OM_GLOBAL Type *)output + index, OM_GLOBAL, &stored, , run * sizeof(Type));                           \
  }
  OM_PIXEL_TYPES(OM_STORE)
}

/** Items are numbered along x, then through the bands of rows, then through the planes. */
OM_FUNCTION void
Detect(OM_GLOBAL const void * input,
       OM_GLOBAL void *       output,
       const EdgeTask *       task,
       const Scalar *         constants,
       int                    run,
       int                    directions)
{
  const unsigned runs = (unsigned)(task->end[0] - task->first[0]) / run;
  const unsigned bands = (unsigned)(task->end[1] - task->first[1] + RowsPerItem - 1) / RowsPerItem;
  const unsigned item = (unsigned)GroupX() * EdgeGroupSize + ItemId();
  const int      x = task->first[0] + item % runs * run;
  const int      top = task->first[1] + (directions == 3 ? item / runs % bands : item / runs) * RowsPerItem;
  const int      z = directions == 3 ? task->first[2] + item / runs / bands : 0;
  if (z >= task->end[2] || top >= task->end[1])
  {
    return;
  }
  const Columns columns = { x,
                            InsideIndex(x - 1, task->size[0], task->border),
                            InsideIndex(x + run, task->size[0], task->border) };

  // In 3D, smoothed along z, and with their differences along z.
  Real rows[RowsPerItem + 2][LongestRun + 2];
  Real differences[RowsPerItem + 2][LongestRun + 2];
  OM_UNROLL
  for (int k = 0; k < RowsPerItem + 2; ++k)
  {
    const int y = InsideIndex(min(top - 1 + k, task->end[1]), task->size[1], task->border);
    LoadRun(input, task, run, columns, y, z, rows[k]);
    if (directions == 3)
    {
      Real before[LongestRun + 2];
      LoadRun(input, task, run, columns, y, InsideIndex(z - 1, task->size[2], task->border), before);
      LoadRun(input, task, run, columns, y, InsideIndex(z + 1, task->size[2], task->border), differences[k]);
      OM_UNROLL
      for (int i = 0; i < run + 2; ++i)
      {
        rows[k][i] = Smooth(constants, before[i], rows[k][i], differences[k][i]);
        differences[k][i] -= before[i];
      }
    }
  }

  const Int64 corner = task->outputOrigin + x + top * task->outputRow + z * task->outputPlane;
  OM_UNROLL
  for (int k = 0; k < RowsPerItem; ++k)
  {
    Real responses[LongestRun][4];
    Real values[LongestRun];
    OM_FOR_RUN (i)
    {
      AlongAxes(constants, rows[k] + i, rows[k + 1] + i, rows[k + 2] + i, responses[i]);
      if (directions == 3)
      {
        responses[i][2] = AlongDepth(constants, differences[k] + i, differences[k + 1] + i, differences[k + 2] + i);
      }
      if (directions == 4)
      {
        AlongDiagonals(constants, rows[k] + i, rows[k + 1] + i, rows[k + 2] + i, responses[i]);
      }
    }
    Combine(task, constants, run, directions, responses, values);
    if (top + k < task->end[1])
    {
      StoreRun(output, task, run, corner + k * task->outputRow, values);
    }
  }
}

// Kernels for the commonest settings overwrite them with constants, so that the compiler drops every other case.
OM_FUNCTION void
FixAny(EdgeTask * task)
{
}

OM_FUNCTION void
FixPlain(EdgeTask * task, int outputType)
{
  task->response = ResponseMagnitude;
  task->threshold = 0;
  task->border = task->border == EdgeMirror ? EdgeMirror : EdgeReplicate;
  task->outputType = outputType;
  task->rounds = task->exact = outputType != PixelFloat;
}

OM_FUNCTION void
FixFloat(EdgeTask * task)
{
  FixPlain(task, PixelFloat);
}

/** Also for unsigned shorts, which have the same bits. */
OM_FUNCTION void
FixShort(EdgeTask * task)
{
  FixPlain(task, PixelInt16);
}

// A run longer than 1 needs rows that start at a multiple of it.
#define OM_EDGE_KERNEL(kind, directions, run)                                                                          \
  OM_KERNEL(EdgeGroupSize)                                                                                             \
  kind##directions##By##run(OM_GLOBAL const void * __restrict__ input,                                                 \
                            OM_GLOBAL void * __restrict__ output,                                                      \
                            EdgeTask  task,                                                                            \
                            Constants constants)                                                                       \
  {                                                                                                                    \
    Fix##kind(&task);                                                                                                  \
    Detect(input, output, &task, constants.values, run, directions);                                                   \
  }

OM_EDGE_KERNEL(Any, 2, 1)
OM_EDGE_KERNEL(Any, 3, 1)
OM_EDGE_KERNEL(Any, 4, 1)
#if OM_VARIANT != OM_PIXEL_TYPE_COUNT - 1
OM_EDGE_KERNEL(Any, 2, 4)
OM_EDGE_KERNEL(Any, 3, 4)
OM_EDGE_KERNEL(Any, 4, 4)
OM_EDGE_KERNEL(Float, 2, 1)
OM_EDGE_KERNEL(Float, 2, 4)
OM_EDGE_KERNEL(Float, 3, 4)
OM_EDGE_KERNEL(Short, 2, 1)
OM_EDGE_KERNEL(Short, 2, 8)
#endif
