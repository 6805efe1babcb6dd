#include "run/instance.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/hash.h"
#include "run/process.h"
#include "target/remote/remote.h"

uint64_t instance_identity(const target_options *options) {
    const char *level = options->level ? options->level : "";
    uint64_t hash = hash_add(hash_string(level), options->seed);
    hash = hash_add(hash, hash_bytes(&options->conditions, sizeof options->conditions));
    if (options->skipped) hash = hash_add(hash, options->skipped->count);
    for (size_t i = 0; options->settings && i < options->settings->count; i++) {
        const setting *one = &options->settings->items[i];
        hash = hash_add_double(hash_add(hash, hash_string(one->name)), one->value);
    }
    return hash;
}

void instance_start(const target_options *options, instance *out) {
    const target_kind *kind = target_kind_of(options->project);
    int file = -1;
    instance_memory *shared =
        kind->serve ? process_share_file(sizeof *shared, &file) : process_share(sizeof *shared);
    *out = (instance){.status = &shared->status,
                      .mailbox = &shared->mailbox,
                      .identity = instance_identity(options)};
    out->process = process_fork_with_channel(&out->output, &out->lifeline);
    if (out->process && kind->serve) close(file);
    if (out->process) return;
    process_prepare_for_game(out->output, true);
    stop_reports_to(out->status);
    if (kind->serve)
        kind->serve(options, (instance_link){out->status, out->mailbox, file, out->lifeline});
    remote_serve(kind->open(options, out->status), options->level != NULL, out->mailbox,
                 out->lifeline);
}

pid_t instance_game_process(const instance *self) {
    return self->process && self->status->process > 0 ? self->status->process : self->process;
}

int instance_stop(instance *self) {
    pid_t process = self->process;
    self->process = 0;
    return process ? process_stop(process) : 0;
}

void instance_close(instance *self) {
    if (!self->status) return;
    instance_stop(self);
    close(self->lifeline);
    close(self->output);
    munmap(self->status, sizeof(instance_memory));
    *self = (instance){0};
}
