/* The output folders of a run that was split over machines, and how they become one. */
#pragma once

#include "report/report.h"

/* What a shard adds to its results.json, and to each of its results. */
void shard_describe(report *out, size_t index, size_t count, uint64_t plan);
void shard_mark(struct result *result, size_t job_number);

typedef struct shard_folder {
    char *folder;
    json_t *document;
    results results; /* with their replays read */
} shard_folder;

typedef LIST(shard_folder) shard_list;

/* Each path is an output folder or its results.json. Refuses anything but every shard of one run,
 * once and finished. Release `*out` with shards_free either way. */
bool shards_read(const string_list *paths, shard_list *out, struct error *error);

/* Whether `folder` is one of theirs. */
bool shards_include(const string_list *paths, const char *folder);

/* Moves everything into `out`, as the unsharded run would have had it. */
void shards_join(shard_list *shards, report *out);

void shards_free(shard_list *shards);
