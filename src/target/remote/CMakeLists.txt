target_sources(checker_target PRIVATE client.c server.c)
