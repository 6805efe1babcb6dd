/* Every check, and choosing among them. */
#pragma once

#include "session/session.h"

/* By check_id. */
extern const check *const all_checks[CHECK_COUNT];

check_set check_set_default(const struct session *session);

/* Adds the checks in a list of names with commas between them. */
bool check_set_parse(const char *typed, check_set *set, struct error *error);

/* Removes the checks that cannot apply to this game, and appends a skipped result for each. */
check_set check_set_applicable(check_set set, const struct session *session, results *skipped);
