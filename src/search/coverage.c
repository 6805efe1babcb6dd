#include "search/coverage.h"

#include "search/core/rollout.h"
#include "search/strategy/scheduler.h"

/* The stages of the exploration, in eighths of the allowance. */
enum { PROOF_EIGHTHS = 2, FIRST_EIGHTHS = 1, FLAGS_EIGHTHS = 1, MAIN_EIGHTHS = 6 };

enum {
    IDLE_RUNS = 4,
    TINY_LEVEL_CELLS = 256,
    PROOF_TICKS_PER_CELL = 600, /* most proofs in the softlock agreement test take fewer */
    REPORT_DIVISOR = 4          /* this part of the payer's budget is kept for its report */
};

/* The stepper's goal, which is never reached. */
static bool notify_observers(void *context, const fh_view *view) {
    coverage_run *run = context;
    run->summary.won |= view->status == FH_WON;
    for (size_t i = 0; i < run->options->client_count; i++)
        run->options->clients[i].observer->tick(run, run->work[i]);
    return false;
}

/* True if every state was visited. */
static bool run_strategies(coverage_run *run, scheduler *strategies) {
    struct explorer *explorer = &run->explorer;
    struct stepper *stepper = &explorer->stepper;
    uint64_t eighth = run->options->allowance / 8;
    explorer_follow(explorer, run->options->route);
    if (scheduler_favor(strategies, &exhaustive_strategy, PROOF_EIGHTHS * eighth) ||
        scheduler_run(strategies, FIRST_EIGHTHS * eighth) == VERDICT_EXHAUSTED)
        return true;

    /* Once the flags are inferred, the route maps to other cells. */
    scheduler_favor(strategies, &flags_strategy, FLAGS_EIGHTHS * eighth);
    explorer_follow(explorer, run->options->route);

    /* Some faults need time to pass, and the strategies seldom stand still. */
    for (unsigned i = 0; i < IDLE_RUNS; i++) {
        uint32_t any = rng_below(&stepper->random, (uint32_t)explorer->archive.elites.count);
        explorer_restore(explorer, i ? &explorer->archive.elites.items[any].at : &stepper->start);
        rollout_idle(explorer, stepper->longest_wait);
    }
    if (scheduler_run(strategies, MAIN_EIGHTHS * eighth) == VERDICT_EXHAUSTED) return true;
    if (!explorer->flags.in_use)
        scheduler_favor(strategies, &flags_strategy, FLAGS_EIGHTHS * eighth);

    /* If the level has turned out to be tiny, a proof that is under way is worth finishing. */
    uint64_t cells = explorer->archive.cells.count, proof = cells * PROOF_TICKS_PER_CELL;
    return cells <= TINY_LEVEL_CELLS &&
           scheduler_favor(strategies, &exhaustive_strategy,
                           proof < run->options->allowance ? proof : run->options->allowance);
}

static void explore(coverage_run *run, string_list *approximated) {
    const coverage_options *options = run->options;
    struct explorer *explorer = &run->explorer;
    coverage_summary *summary = &run->summary;
    scheduler *strategies = scheduler_open(explorer, options->search.memory_bytes);
    explorer->graph = &run->graph;
    run->stage = COVERAGE_EXPLORING;
    summary->exhaustive = run_strategies(run, strategies);
    for (size_t i = 0; i < options->client_count; i++)
        if (options->clients[i].observer->explore)
            options->clients[i].observer->explore(run, run->work[i]);
    summary->cut_short = explorer->stepper.halt == HALT_BUDGET;
    summary->reports_ground = explorer->stepper.reports_ground;
    summary->states = run->graph.numbers.count;
    summary->cells = explorer->archive.cells.count - explorer->archive.duplicates;
    summary->ticks = target_ticks(explorer->stepper.target);
    scheduler_describe(strategies, options->search.unit, approximated);
    scheduler_close(strategies);
}

void coverage_explore(struct target *target, const coverage_options *options, text *out) {
    const coverage_client *clients = options->clients;
    coverage_run run = {.options = options,
                        .work = memory_new(options->client_count, sizeof(void *))};
    for (size_t i = 0; i < options->client_count; i++) {
        run.work[i] = memory_new(1, clients[i].observer->size);
        if (clients[i].observer->open) clients[i].observer->open(&run, run.work[i]);
    }
    stepper_options capped = options->search.stepper;
    capped.goal = (goal_predicate){notify_observers, &run};
    capped.budget = clients[options->payer].budget / REPORT_DIVISOR * (REPORT_DIVISOR - 1);
    bool playing = target_observe(target)->status == FH_PLAYING;
    explorer_open(&run.explorer, target, &capped);
    run.explorer.stepper.options.budget = options->search.stepper.budget;

    string_list approximated = {0};
    if (playing) {
        explore(&run, &approximated);
    } else {
        run.summary.exhaustive = true;
        run.summary.states = 1;
    }
    WIRE_PUT(out, run.summary);
    wire_put_strings(out, &approximated);
    string_list_free(&approximated);

    run.stage = COVERAGE_REPORTING;
    for (size_t i = 0; i < options->client_count; i++) {
        text findings = {0};
        uint64_t began = target_ticks(target);
        stepper_extend(&run.explorer.stepper,
                       clients[i].budget - (i == options->payer ? run.summary.ticks : 0));
        clients[i].observer->report(&run, run.work[i], clients[i].reports ? &findings : NULL);
        uint64_t ticks = target_ticks(target) - began;
        WIRE_PUT(out, ticks);
        WIRE_PUT(out, findings.count);
        if (findings.count) text_add(out, findings.items, findings.count);
        LIST_FREE(&findings);
    }
    for (size_t i = 0; i < options->client_count; i++) free(run.work[i]);
    free(run.work);
    state_graph_free(&run.graph);
    explorer_close(&run.explorer);
}

coverage_report coverage_read(const text *bytes, size_t client) {
    coverage_report report = {0};
    wire in = wire_open(bytes);
    WIRE_GET(&in, report.summary);
    wire_get_strings(&in, &report.approximated);
    uint64_t ticks;
    size_t size;
    for (size_t i = 0; WIRE_GET(&in, ticks) && WIRE_GET(&in, size) && size <= in.left; i++) {
        *(i == client ? &report.own_ticks : &report.others_ticks) += ticks;
        if (i == client) report.findings = (wire){.next = in.next, .left = size};
        in.next += size;
        in.left -= size;
    }
    return report;
}
