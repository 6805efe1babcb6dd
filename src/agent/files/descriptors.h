/* The game's open files. Their numbers are ours alone, and lie above any that the checker uses. */
#pragma once

#include "agent/files/layer.h"
#include "agent/trap.h"

typedef enum open_kind {
    OPEN_FILE,
    OPEN_FOLDER,  /* `listing` is made at the first read */
    OPEN_STREAM,  /* a standard stream or a pipe to a child; `offset` is the real descriptor */
    OPEN_DEVICE,  /* reads the real one, and drops what is written */
    OPEN_ENTROPY, /* /dev/urandom, following the seed */
    OPEN_SILENT,  /* a socket or a watch that nothing ever reaches */
    OPEN_PIPE,
    OPEN_COUNTER /* an eventfd, whose count is `offset` */
} open_kind;

typedef struct open_file {
    open_kind kind;
    int flags;
    uint32_t users;
    bool is_kept; /* see files_are_kept_open */
    size_t offset;
    node *node, *listing;
    char *path; /* of a folder */
} open_file;

void descriptors_open(void);

/* Opens `content`, and returns the new descriptor. `path` may be NULL unless it is a folder. */
long descriptors_add(open_kind kind, int flags, node *content, const char *path);

/* Opens the real stdin, stdout or stderr. */
long descriptors_add_stream(int number);

/* NULL if it is not one of ours. */
open_file *descriptors_find(long descriptor);

/* The node through which a real file is being read, if it is; so that its readers see a write. */
node *descriptors_node_for(const char *real);

/* The calls that take a descriptor and no path. As files_answer. */
bool descriptors_answer(const system_call *call, long *result);

/* poll and select. As files_answer. */
bool readiness_answer(const system_call *call, long *result);

/* Which of POLLIN, POLLOUT, POLLHUP and POLLNVAL hold. */
short descriptors_readiness(int descriptor);

/* Waits until a pipe or a counter changes. False if the deadline came first. */
bool descriptors_wait(int64_t deadline);
