#ifndef kernels_FusedSchedule_h
#define kernels_FusedSchedule_h

// How the fused passes split lines of 256 x radix elements among work groups.
#ifndef OM_COLUMNS_PER_GROUP
#  define OM_COLUMNS_PER_GROUP(radix) ((radix) <= 12 ? 4 : 2)
#  define OM_COLUMN_GROUP_SIZE(radix) 256
#  define OM_COLUMN_GROUPS_RESIDENT(radix) 2
#  define OM_ROWS_PER_GROUP(radix) 2
#  define OM_ROW_GROUP_SIZE(radix) 256
#  define OM_ROW_GROUPS_RESIDENT(radix) 2
#endif

// A line in local memory is 16 blocks of 16 x radix elements. The padding keeps every stage free of bank conflicts.
#define OM_BLOCK_PITCH(radix) (16 * (radix) + 1)
#define OM_LINE_PITCH(radix, lines) (16 * OM_BLOCK_PITCH(radix) + 16 / (lines))

#endif
