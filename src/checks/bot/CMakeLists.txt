target_sources(checker_checks PRIVATE
    bot.c course.c human.c noise.c optimizer.c plan.c planner.c player.c script.c)
