#ifndef Program_h
#define Program_h

namespace itk::om
{
struct CudaBinary
{
  int                   variant;
  const unsigned char * fatBinary;
};

/** A kernel source as om_add_program() embeds it. */
struct Program
{
  const char *          name;
  const unsigned char * source;       ///< OpenCL C, ending in a zero
  const CudaBinary *    cudaBinaries; ///< ending in a null binary
};
} // namespace itk::om

#endif
