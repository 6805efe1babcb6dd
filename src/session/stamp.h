/* A stamp is a hash of what lies at a path: a file's content, a folder's listing, or that nothing
 * does. Equal stamps show that results made at different times or places had the same inputs. */
#pragma once

#include <time.h>

#include "session/session.h"

uint64_t stamp_file(const char *path);

/* Whether the path may have been written, made or removed after `moment`. */
bool stamp_changed_since(const char *path, struct timespec moment);

/* The inputs that are known without running the game. The same in every checkout. */
typedef struct project_stamps {
    uint64_t config;
    uint64_t levels; /* their names */
    uint64_t level_files;
    uint64_t routes; /* those in use */
} project_stamps;

project_stamps stamp_project(const struct session *session);
