/* foothold-serve FOLDER: serves one run of a game to a browser (../real.h). It is a program of its
 * own, so that the checker has no threads and needs no HTTP library.
 *
 * Standard output is the listening socket. Standard input is a channel to the worker, whose first
 * message has the edited files. After that, messages only pass between the worker and the page.
 * A visit to /$FOOTHOLD_TOKEN sets a cookie, and nothing is served without it. */
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/channel.h"
#include "base/path.h"
#include "base/wire.h"
#include "target/browser/real/server/files.h"

enum { MOST_ANSWER_BYTES = 1 << 20, COOKIE_NAME_DIGITS = 8 };

/* The page may reach this server, and nothing else. */
static const char policy[] = "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; "
                             "form-action 'none'; frame-ancestors 'self'";

static served_files files;
static const char *token;
static char *cookie_name; /* cookies are shared between ports, so each site has its own */
static char *run_path;    /* where the page of this run, and of no earlier one, sends its answers */
static atomic_bool claimed;
static pthread_mutex_t sending = PTHREAD_MUTEX_INITIALIZER;

static enum MHD_Result respond(struct MHD_Connection *connection, unsigned status,
                               struct MHD_Response *response) {
    MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    MHD_add_response_header(response, "Content-Security-Policy", policy);
    enum MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result say(struct MHD_Connection *connection, unsigned status, const char *words) {
    return respond(connection, status, files_respond_with(words, "text/plain; charset=utf-8"));
}

/* Takes as long however much of it is right. */
static bool is_token(const char *given) {
    if (!given || strlen(given) != strlen(token)) return false;
    int difference = 0;
    for (size_t i = 0; token[i]; i++) difference |= given[i] ^ token[i];
    return !difference;
}

static enum MHD_Result let_in(struct MHD_Connection *connection) {
    struct MHD_Response *response = files_respond(&files, OWN_FOLDER "enter.html");
    char *cookie = string_format("%s=%s; Path=/; HttpOnly; SameSite=Strict", cookie_name, token);
    MHD_add_response_header(response, MHD_HTTP_HEADER_SET_COOKIE, cookie);
    free(cookie);
    return respond(connection, MHD_HTTP_OK, response);
}

/* Passes the page's answer on, and responds with the worker's next command. */
static enum MHD_Result relay(struct MHD_Connection *connection, text *answer) {
    bool is_last = answer->count && strcmp(answer->items, "closed") == 0;
    pthread_mutex_lock(&sending);
    channel_send(STDIN_FILENO, answer);
    pthread_mutex_unlock(&sending);
    text command = {0};
    bool goes_on = !is_last && channel_receive(STDIN_FILENO, &command) && command.count;
    enum MHD_Result result = goes_on ? say(connection, MHD_HTTP_OK, command.items) : MHD_NO;
    LIST_FREE(&command);
    return result;
}

static enum MHD_Result handle_post(struct MHD_Connection *connection, const char *url, text *body) {
    if (strcmp(url, run_path) == 0) return relay(connection, body);
    if (strcmp(url, "/" OWN_FOLDER "claim") == 0 && !atomic_exchange(&claimed, true))
        return say(connection, MHD_HTTP_OK, run_path);
    return say(connection, MHD_HTTP_CONFLICT, "This game is open in another tab.");
}

static enum MHD_Result handle(void *unused, struct MHD_Connection *connection, const char *url,
                              const char *method, const char *version, const char *upload,
                              size_t *upload_size, void **state) {
    (void)unused, (void)version;
    text *body = *state;
    if (!body) {
        *state = memory_new(1, sizeof *body);
        return MHD_YES;
    }
    if (*upload_size) {
        text_add(body, upload, *upload_size);
        *upload_size = 0;
        return body->count <= MOST_ANSWER_BYTES ? MHD_YES : MHD_NO;
    }
    const char *path = url + strspn(url, "/");
    if (is_token(path)) return let_in(connection);
    if (!is_token(MHD_lookup_connection_value(connection, MHD_COOKIE_KIND, cookie_name)))
        return say(connection, MHD_HTTP_FORBIDDEN, "Open the address that foothold printed.");
    if (strcmp(method, MHD_HTTP_METHOD_POST) == 0) return handle_post(connection, url, body);
    struct MHD_Response *found = files_respond(&files, path);
    return found ? respond(connection, MHD_HTTP_OK, found)
                 : say(connection, MHD_HTTP_NOT_FOUND, "There is no such file.");
}

static void forget(void *unused, struct MHD_Connection *connection, void **state,
                   enum MHD_RequestTerminationCode why) {
    (void)unused, (void)connection, (void)why;
    text *body = *state;
    if (body) LIST_FREE(body);
    free(body);
}

int main(int count, char **arguments) {
    token = getenv("FOOTHOLD_TOKEN");
    text message = {0};
    if (count != 2 || !token || !channel_receive(STDIN_FILENO, &message)) {
        fputs("foothold-serve is for foothold to run\n", stderr);
        return 2;
    }
    signal(SIGPIPE, SIG_IGN);
    files.folder = path_absolute(arguments[1]);
    wire in = wire_open(&message);
    files.base = wire_get_string(&in);
    files.root = wire_get_string(&in);
    while (in.left && !in.cut_short) LIST_PUSH(&files.edited, wire_get_string(&in));
    LIST_FREE(&message);
    cookie_name = string_format("foothold-%.*s", COOKIE_NAME_DIGITS, token);
    run_path = string_format("/" OWN_FOLDER "run-%d", (int)getpid());
    if (!MHD_start_daemon(MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD, 0, NULL,
                          NULL, handle, NULL, MHD_OPTION_LISTEN_SOCKET, STDOUT_FILENO,
                          MHD_OPTION_NOTIFY_COMPLETED, forget, NULL, MHD_OPTION_END))
        return 1;
    for (;;) pause(); /* until the worker ends, which kills it */
}
