/* foothold merge */
#include "cli/command.h"
#include "report/shards.h"

static int run(command_options *options, struct session *session, struct error *error) {
    (void)session;
    int status;
    return shards_merge(&options->operands, options->folder, options->verbose, &status, error)
               ? status
               : REFUSED;
}

const command merge_command = {
    .name = "merge",
    .operands = "DIR...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Join the output folders of a sharded run.",
    .flags = (const flag *const[]){&out_flag, &verbose_flag, NULL},
    .examples =
        (const char *const[]){"After foothold check --shard I/4 --out shard-I, for I from 1 to 4",
                              "foothold merge shard-*", NULL},
    .run = run};
