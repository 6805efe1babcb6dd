/* The output folders of a run that was split over machines, and how they become one. */
#pragma once

#include "report/report.h"
#include "session/jobs.h"

enum { MOST_SHARDS = 100000 };

/* What a shard adds to its results.json, and to each of its results. */
void shard_describe(report *out, size_t index, size_t count, uint64_t plan);
void shard_mark(struct result *result, size_t job_number);

/* Once the jobs are done: adds hashes of the files that the game read, for a merge to compare. */
void shard_note_files(report *out, const job_list *jobs);

/* Writes to `folder` what the unsharded run would have, and sets its exit status. Each path is an
 * output folder or its results.json. Refuses anything but every shard of one run, once and
 * finished. */
bool shards_merge(const string_list *paths, output_folder *folder, bool verbose, int *status,
                  struct error *error);
