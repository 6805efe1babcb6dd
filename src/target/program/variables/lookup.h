/* The rules by which an adapter's name picks an entry of the index (names.h), and the messages for
 * one that picks none.
 *
 * A name may be qualified as far as it takes to be unique: "speed", "Player::speed",
 * "update::timer" for a function's static, or "player.c:speed". */
#pragma once

#include "target/program/variables/names.h"

/* What `name` means within `scope`: "", a source file, or a qualified name. If it means nothing,
 * or several things, this gives NULL, and lookup_explain says so. */
name_entry *lookup_name(const char *scope, const char *name);

/* `others` are more names that may have been meant. Always false. */
bool lookup_explain(const char *scope, const char *name, const string_list *others,
                    struct error *error);

/* Whether `scope` is a source file, or else a function, class or namespace. */
bool lookup_check_scope(const char *scope, bool *is_function, struct error *error);

/* Whether `path`, such as "Player::jump", is the end of the entry's qualified name. */
bool lookup_matches(const name_entry *entry, const char *path);

/* Whether two entries with one bare name stand for the same thing, or overload one function. */
bool lookup_are_same(name_entry *one, name_entry *other);
