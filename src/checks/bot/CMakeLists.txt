target_sources(checker_checks PRIVATE
    bot.c course.c human.c invent.c luck.c plan.c planner.c script.c stance.c summary.c)
