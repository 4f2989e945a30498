#ifndef kernels_ScalarReal_h
#define kernels_ScalarReal_h

// The type Real on a GPU. Arithmetic written in Real also compiles for the host's vectors: see VectorReal-inl.h.
#include "kernels/Prelude.h"

typedef float Real;

enum
{
  lanes = 1
};

#define Splat(value) (value)
#define LaneIndex() 0.0f
#define LoadReal(address) ((float)*(address))
#define StoreReal(address, value) (*(address) = (value))
#define SumLanes(value) (value)
#define Floor floor
#define Min fmin
#define Sqrt sqrt
#define Exp exp
#define Round rint
#define Max fmax
#define Atan2 atan2
#define IfPositive(test, value) ((test) > 0 ? (value) : 0.0f)

#endif
