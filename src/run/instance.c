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
    uint64_t hash = hash_add(hash_bytes(level, strlen(level)), options->seed);
    hash = hash_add(hash, hash_bytes(&options->conditions, sizeof options->conditions));
    for (size_t i = 0; options->settings && i < options->settings->count; i++) {
        const setting *one = &options->settings->items[i];
        hash =
            hash_add_double(hash_add(hash, hash_bytes(one->name, strlen(one->name))), one->value);
    }
    return hash;
}

void instance_start(const target_options *options, instance *out) {
    *out = (instance){.status = process_share(sizeof *out->status),
                      .identity = instance_identity(options)};
    out->process = process_fork_with_channel(&out->output, &out->channel);
    if (out->process) return;
    process_prepare_for_game(out->output, true);
    stop_reports_to(out->status);
    const target_kind *kind = target_kind_of(options->project);
    if (kind->serve) kind->serve(options, out->status, out->channel);
    remote_serve(kind->open(options, out->status), options->level != NULL, out->channel);
}

int instance_stop(instance *self) {
    pid_t process = self->process;
    self->process = 0;
    return process ? process_stop(process) : 0;
}

void instance_close(instance *self) {
    if (!self->status) return;
    instance_stop(self);
    close(self->channel);
    close(self->output);
    munmap(self->status, sizeof *self->status);
    *self = (instance){0};
}
