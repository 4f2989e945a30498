#ifndef kernels_FusedSchedule_h
#define kernels_FusedSchedule_h

// How the fused passes split lines of 256 x radix elements among work groups, as measured on an H100. One butterfly of
// 16 for each item wins until the registers run out. Long lines gain more from wider strips than from a second group.
#define OM_COLUMNS_PER_GROUP(radix, bytes) OM_LINES_THAT_FIT(radix, (radix) >= 16 && (radix) <= 24 ? 4 : 2, bytes)
#define OM_COLUMN_GROUP_SIZE(radix, lines) ((radix) <= 16 || (lines) == 1 ? 16 * (radix) * (lines) : 512)
#define OM_COLUMN_GROUPS_RESIDENT(radix, items) ((radix) < 16 ? 1000 / (items) : 1)
#define OM_ROWS_PER_GROUP(radix, bytes) OM_LINES_THAT_FIT(radix, (radix) <= 5 ? 4 : 2, bytes)
#define OM_ROW_GROUP_SIZE(radix, lines) ((radix) <= 24 ? 16 * (radix) * (lines) : 512)
#define OM_ROW_GROUPS_RESIDENT(radix, items) ((radix) <= 16 ? 1024 / (items) : 1)

// An OpenCL program is compiled for its device's local memory. CUDA's is built ahead, with the schedule unchanged.
#ifndef OM_LOCAL_BYTES
#  define OM_LOCAL_BYTES (1 << 20)
#endif
#define OM_LINES_THAT_FIT(radix, wanted, bytes)                                                                        \
  (OM_GROUP_BYTES(radix, wanted) <= (bytes) ? (wanted) : OM_GROUP_BYTES(radix, 2) <= (bytes) ? 2 : 1)
#define OM_GROUP_BYTES(radix, lines) (8 * (lines) * OM_LINE_PITCH(radix, lines))

// A line in local memory is 16 blocks of 16 x radix elements. The padding keeps every stage free of bank conflicts.
#define OM_BLOCK_PITCH(radix) (16 * (radix) + 1)
#define OM_LINE_PITCH(radix, lines) (16 * OM_BLOCK_PITCH(radix) + 16 / (lines))

#endif
