/// Which record each coroutine's parts go into. A coroutine takes that from the one that starts it,
/// and keeps it when that one has ended. Hooks follow the starts and the ends. They are attached
/// only while some coroutine has a record, since they slow every start and end in the runner. A
/// rewindable runner keeps them, because a restore may bring such a coroutine back.
#ifndef FRAMEWISE_LINEAGE_H
#define FRAMEWISE_LINEAGE_H

#include "records.h"

typedef struct fw_lineage {
    fw_part *record; ///< Holds a reference. NULL outside any progress.
    uint64_t run;    ///< Differs each time that the record is entered.
    fw_handle handle, starter;
    bool runs_part; ///< This is the coroutine of that record's part.
} fw_lineage;

/// The calling coroutine's, or NULL if it is outside any progress. It moves at the next start.
fw_lineage *fw__own_lineage(void);

/// Whether a lack of memory has left some coroutine of the active runner without its lineage.
bool fw__lineage_is_incomplete(void);

/// Begins a run of `record`, in place of the one that the coroutine was in.
void fw__begin_run(fw_lineage *lineage, fw_part *record);

#endif
