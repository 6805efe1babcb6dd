/* The names by which a run's output is told from a game's own files. See report/folder.h. */
#pragma once

#define DEFAULT_FOLDER "foothold-out"

/* Each line is a hash of a file's content, a space, and its name. */
#define MANIFEST_FILE ".foothold-files"

/* Its files are named by a hash, a hyphen and a number. See session/journal.h. */
#define JOURNAL_FOLDER "unfinished"

enum { HASH_DIGITS = 16 };
