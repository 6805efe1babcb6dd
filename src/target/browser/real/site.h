/* Where a game is served, and the programs that visit it. */
#pragma once

#include <sys/types.h>

#include "base/text.h"

/* A port on loopback. Only a browser that has been to `address`, which holds the token, is served.
 */
typedef struct site {
    int listener;
    char token[33];
    char address[64];
} site;

bool site_open(site *out, struct error *error);

/* The path of foothold-serve, or of Chromium, for free(); or NULL. */
char *site_find_server(struct error *error);
char *site_find_chromium(struct error *error);

/* These start a process that ends with this one. The first returns a channel (server/main.c). */
int site_start_server(const site *self, const char *project_folder);
pid_t site_start_chromium(const site *self, const char *scratch_folder);

/* Chromium's fatal error, or else the last line that it printed, for free(). */
char *site_chromium_said(const char *scratch_folder);

/* Whether there is a way to open the user's browser. */
bool site_has_opener(void);

/* Does not wait for the browser, which may outlive this process. */
void site_open_in_browser(const site *self);
