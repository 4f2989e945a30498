#ifndef kernels_FusedSchedule_h
#define kernels_FusedSchedule_h

// How the fused passes split lines of 256 x radix elements among work groups, as measured on an H100. One butterfly of
// 16 for each item wins until the registers run out. Long lines gain more from wider strips than from a second group.
#define OM_COLUMNS_PER_GROUP(radix) ((radix) >= 16 && (radix) <= 24 ? 4 : 2)
#define OM_COLUMN_GROUP_SIZE(radix) ((radix) <= 16 ? 16 * (radix) * OM_COLUMNS_PER_GROUP(radix) : 512)
#define OM_COLUMN_GROUPS_RESIDENT(radix) ((radix) < 16 ? 1000 / OM_COLUMN_GROUP_SIZE(radix) : 1)
#define OM_ROWS_PER_GROUP(radix) ((radix) <= 5 ? 4 : 2)
#define OM_ROW_GROUP_SIZE(radix) ((radix) <= 24 ? 16 * (radix) * OM_ROWS_PER_GROUP(radix) : 512)
#define OM_ROW_GROUPS_RESIDENT(radix) ((radix) <= 16 ? 1024 / OM_ROW_GROUP_SIZE(radix) : 1)

// A line in local memory is 16 blocks of 16 x radix elements. The padding keeps every stage free of bank conflicts.
#define OM_BLOCK_PITCH(radix) (16 * (radix) + 1)
#define OM_LINE_PITCH(radix, lines) (16 * OM_BLOCK_PITCH(radix) + 16 / (lines))

#endif
